#include "data/arrays/sketch.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace hg::arrays {
namespace {

constexpr int kMostSums = 32;
constexpr int kLeastSums = 4;
/// Very many examples get fewer sums, so that there are about this many in all.
constexpr int kMostCells = 1 << 23;
/// The values of each slice that are searched for a fraction.
constexpr size_t kLooked = 1000;

}  // namespace

Sketch::Sketch(int examples, int width)
    : columns(std::min(width, std::clamp(kMostCells / std::max(examples, 1), kLeastSums, kMostSums)),
              std::vector<double>(examples)),
      hasher(examples),
      signs_(width, 1) {
  Random random(0, RandomUse::split, 3);
  for (size_t i = columns.size(); i < signs_.size(); ++i) signs_[i] = random.below(2) == 0 ? 1 : -1;
}

void Sketch::add(std::span<const float> slice) {
  const size_t width = signs_.size();
  const size_t sums = columns.size();
  hasher.addBytes({reinterpret_cast<const uint8_t*>(slice.data()), slice.size_bytes()}, width * sizeof(float), added_);
  for (const float value : slice.first(std::min(kLooked, slice.size()))) hasFractions_ |= value > std::floor(value);
  const float* signs = signs_.data();
  for (const float* example = slice.data(); example < slice.data() + slice.size(); example += width, ++added_) {
    for (size_t column = 0; column < sums; ++column) {
      double sum = 0;
      for (size_t i = column; i < width; i += sums) sum += signs[i] * example[i];
      columns[column][added_] = std::isfinite(sum) ? sum : NAN;
    }
  }
}

bool Sketch::isTelling() const { return hasFractions_ || signs_.size() >= kMostSums; }

}  // namespace hg::arrays
