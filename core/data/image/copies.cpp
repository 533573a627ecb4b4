#include "data/image/copies.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/shape.h"

namespace hg::image {
namespace {

constexpr int kBands = 16;
/// No value of a copy is off by more than a picture's contrast over this.
constexpr int kContrastPerTolerance = 16;
/// The errors of compression cancel, so the mean of a band is this many times nearer than that.
constexpr int kCancelling = 4;

struct Picture {
  std::span<const uint8_t> pixels;
  int tolerance = 0;
  /// The sums of horizontal bands, which rule most pairs out at a glance.
  std::array<int, kBands> bands{};
};

Picture pictureOf(std::span<const uint8_t> pixels) {
  const auto [darkest, lightest] = std::ranges::minmax(pixels);
  Picture picture{pixels, (lightest - darkest) / kContrastPerTolerance};
  for (int i = 0; i < sizeOf(pixels); ++i) picture.bands[i * kBands / sizeOf(pixels)] += pixels[i];
  return picture;
}

bool areAlike(const Picture& a, const Picture& b, int tolerance) {
  const auto within = [](int limit) { return [limit](int x, int y) { return std::abs(x - y) <= limit; }; };
  return std::ranges::equal(a.bands, b.bands, within(tolerance * sizeOf(a.pixels) / (kBands * kCancelling))) &&
         std::ranges::equal(a.pixels, b.pixels, within(tolerance));
}

}  // namespace

std::vector<int> findOriginals(std::span<const uint8_t> pixels, std::span<const int> classes) {
  std::vector<Picture> pictures;
  std::vector<int> originals;
  for (int i = 0; i < sizeOf(classes); ++i) {
    const size_t size = pixels.size() / classes.size();
    pictures.push_back(pictureOf(pixels.subspan(i * size, size)));
    // Only an original has near copies, or a slow video would be one long chain of them.
    const auto toleranceOf = [&](int j) {
      return originals[j] == j && classes[j] == classes[i] ? pictures[j].tolerance : 0;
    };
    int first = 0;
    while (first < i && !areAlike(pictures[first], pictures[i], toleranceOf(first))) ++first;
    originals.push_back(first < i ? originals[first] : i);
  }
  return originals;
}

}  // namespace hg::image
