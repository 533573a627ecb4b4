#include "data/image/bursts.h"

#include <cstdlib>

#include "base/shape.h"

namespace hg::image {
namespace {

/// Neighbours in a burst are at least this many times nearer than is usual in their class.
constexpr int kNearer = 3;
constexpr int kStretches = 5;

/// Takes the positions of one class's pictures.
void markBursts(std::span<const uint8_t> pixels, size_t size, std::span<const int> rows, std::vector<int>& firsts) {
  const int count = sizeOf(rows);
  const auto distance = [&](int a, int b) {
    double sum = 0;
    for (size_t i = 0; i < size; ++i) sum += std::abs(pixels[(rows[a] * size) + i] - pixels[(rows[b] * size) + i]);
    return sum;
  };
  double usual = 0;
  for (int i = 0; i < count; ++i) usual += distance(i, (i + (count / 2)) % count) / count;
  for (int start = 0, end = 1; start < count; start = end++) {
    while (end < count && kNearer * distance(end - 1, end) < usual) ++end;
    const int stretch = 2 * (end - start) > count ? ceilDiv(end - start, kStretches) : count;
    for (int i = start; i < end; ++i) firsts[rows[i]] = rows[i - ((i - start) % stretch)];
  }
}

}  // namespace

std::vector<int> findBursts(std::span<const uint8_t> pixels, std::span<const int> classes) {
  std::vector<int> firsts;
  std::vector<std::vector<int>> byClass;
  for (int row = 0; row < sizeOf(classes); ++row) {
    firsts.push_back(row);
    if (classes[row] >= sizeOf(byClass)) byClass.resize(classes[row] + 1);
    if (classes[row] >= 0) byClass[classes[row]].push_back(row);
  }
  for (const std::vector<int>& rows : byClass) markBursts(pixels, pixels.size() / classes.size(), rows, firsts);
  return firsts;
}

}  // namespace hg::image
