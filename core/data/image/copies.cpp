#include "data/image/copies.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/shape.h"
#include "data/image/paths.h"
#include "data/split/rows.h"

namespace hg::image {
namespace {

/// A picture is first compared by the means of this many blocks a side.
constexpr int kBlocks = 8;
/// No value of a copy is off by more than a picture's contrast over this.
constexpr float kContrastPerTolerance = 16;
/// The errors of compression cancel, so the mean of a row of blocks is this many times nearer than that.
constexpr float kCancelling = 4;
/// With a flip and a light to choose, smooth pictures match by chance, so the mean error must be this much smaller.
constexpr float kCloser = 6;
constexpr float kStrongLight = 1.12F;
/// Beyond these, a change of light may have clipped some of the pixels that a value is the mean of.
constexpr float kShadow = 24;
constexpr float kHighlight = 200;
/// A picture looks this far each way among those of its class in the order of their outlines, and is compared in full
/// with the nearest few. So the time is linear.
constexpr int kWindow = 1024;
constexpr size_t kCandidates = 12;
/// Roboflow makes at most this many from one source. More only share a name, as the frames of a webcam do.
constexpr size_t kMostAugmented = 50;

/// Bit 0 mirrors left and right, and bit 1 top and bottom.
using Flip = int;

int flipped(int row, int column, int side, Flip flip) {
  return 3 * ((((flip & 2) != 0 ? side - 1 - row : row) * side) + ((flip & 1) != 0 ? side - 1 - column : column));
}

/// Where a picture is light and dark, in numbers that no flip and no change of light alters.
using Outline = std::array<float, 16>;

struct Picture {
  const uint8_t* pixels = nullptr;
  float contrast = 0;
  std::array<float, 3> colour{};
  std::array<float, size_t{3} * kBlocks * kBlocks> blocks{};
  Outline outline{};
  /// Whether it is a drawing in two tones, which a gain and an offset would turn into any other two.
  bool isPlain = false;
  /// Whether it has so little detail that another could fit it by chance.
  bool isSmooth = false;

  float light() const { return colour[0] + colour[1] + colour[2]; }
};

Outline outlineOf(const Picture& picture) {
  std::array<std::array<float, 4>, 4> grey{};
  float squares = 0;
  for (size_t block = 0; 3 * block < picture.blocks.size(); ++block) {
    const float* rgb = &picture.blocks[3 * block];
    const float value = rgb[0] + rgb[1] + rgb[2] - picture.light();
    grey[block / kBlocks / 2][block % kBlocks / 2] += value;
    squares += value * value;
  }
  const float scale = 1 / (std::sqrt(squares) + 64);
  Outline outline;
  for (size_t i = 0; i < 4; ++i) {
    const size_t y = i / 2;
    const size_t x = i % 2;
    const auto [a, b, c, d] = std::array{grey[y][x], grey[y][3 - x], grey[3 - y][x], grey[3 - y][3 - x]};
    outline[4 * i] = scale * (a + b + c + d);
    outline[(4 * i) + 1] = scale * std::abs(a - b + c - d);
    outline[(4 * i) + 2] = scale * std::abs(a + b - c - d);
    outline[(4 * i) + 3] = scale * std::abs(a - b - c + d);
  }
  return outline;
}

Picture pictureOf(std::span<const uint8_t> pixels, int side) {
  const auto [darkest, lightest] = std::ranges::minmax(pixels);
  Picture picture{pixels.data(), static_cast<float>(lightest - darkest)};
  const int step = side / kBlocks;
  std::array<int, 16> tones{};
  const uint8_t* rgb = pixels.data();
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column, rgb += 3) {
      float* block = &picture.blocks[flipped(row / step, column / step, kBlocks, 0)];
      for (int c = 0; c < 3; ++c) block[c] += static_cast<float>(rgb[c]);
      ++tones[(rgb[0] + rgb[1] + rgb[2] - (3 * darkest)) * sizeOf(tones) / ((3 * (lightest - darkest)) + 1)];
    }
  }
  for (size_t i = 0; i < picture.blocks.size(); ++i) {
    picture.blocks[i] /= static_cast<float>(step * step);
    picture.colour[i % 3] += picture.blocks[i] / (kBlocks * kBlocks);
  }
  const int commonest = std::exchange(*std::ranges::max_element(tones), 0);
  picture.isPlain = 4 * (commonest + std::ranges::max(tones)) > 3 * side * side;
  int bends = 0;
  for (size_t i = 3; i + 3 < pixels.size(); ++i) bends += std::abs(pixels[i - 3] - (2 * pixels[i]) + pixels[i + 3]);
  picture.isSmooth = 50 * bends < (lightest - darkest) * sizeOf(pixels);
  picture.outline = outlineOf(picture);
  return picture;
}

/// From the values of a picture to those of a lighter copy.
struct Light {
  float gain = 1;
  float offset = 0;

  bool isChanged() const { return gain != 1 || offset != 0; }

  /// How far a pair of values is from this light, beyond what clipping explains.
  float error(float dark, float light) const {
    const float expected = (gain * dark) + offset;
    const float error = std::min(expected, 255.0F) - light;
    if (error <= 0 || !isChanged()) return error;
    const float clipped = std::max(expected - kHighlight, 0.0F) + (offset > 0 ? std::max(kShadow - dark, 0.0F) : 0);
    return dark < 1 ? 0 : std::max(error - (clipped / 2), 0.0F);
  }
};

/// The least-squares line through the blocks that are not clipped, if it is a change that an editor would make.
std::optional<Light> fitLight(const Picture& dark, const Picture& light, Flip flip) {
  double count = 0, x = 0, y = 0, xx = 0, xy = 0;
  for (int block = 0; block < kBlocks * kBlocks; ++block) {
    for (int c = 0; c < 3; ++c) {
      const double a = dark.blocks[(3 * block) + c];
      const double b = light.blocks[flipped(block / kBlocks, block % kBlocks, kBlocks, flip) + c];
      const double weight = a < kShadow || b > kHighlight ? 0.02 : 1;
      count += weight, x += weight * a, y += weight * b, xx += weight * a * a, xy += weight * a * b;
    }
  }
  const double gain = (xy - (x * y / count)) / (xx - (x * x / count) + 1e-6);
  const Light fitted{static_cast<float>(gain), static_cast<float>((y - (gain * x)) / count)};
  const bool isOneKnob = std::abs(fitted.gain - 1) < 0.02 || std::abs(fitted.offset) < 2;
  if (fitted.gain < 0.7 || fitted.gain > 2.2 || (dark.isPlain && !isOneKnob)) return {};
  return fitted;
}

float toleranceOf(const Picture& dark, const Picture& light, Flip flip, Light change) {
  const float usual = std::floor(std::max(dark.contrast, light.contrast) / kContrastPerTolerance);
  // A drawing has few ways to differ from another.
  if (dark.isPlain) return flip != 0 || change.isChanged() ? usual / 2 : usual;
  // A strong change of light clips fine detail, which pictures of this size do not show.
  const bool isStrong = change.isChanged() && !dark.isSmooth && light.light() > kStrongLight * dark.light();
  return isStrong ? 2.5F * usual : usual;
}

bool areAlike(const Picture& dark, const Picture& light, int side, Flip flip, Light change) {
  const float tolerance = toleranceOf(dark, light, flip, change);
  for (int row = 0; row < kBlocks; ++row) {
    float sum = 0;
    for (int column = 0; column < kBlocks; ++column) {
      const float* a = &dark.blocks[flipped(row, column, kBlocks, 0)];
      const float* b = &light.blocks[flipped(row, column, kBlocks, flip)];
      for (int c = 0; c < 3; ++c) sum += change.error(a[c], b[c]);
    }
    if (std::abs(sum) > 3 * kBlocks * tolerance / kCancelling) return false;
  }
  const uint8_t* a = dark.pixels;
  float total = 0;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column, a += 3) {
      const uint8_t* b = light.pixels + flipped(row, column, side, flip);
      for (int c = 0; c < 3; ++c) {
        const float error = std::abs(change.error(a[c], b[c]));
        if (error > tolerance) return false;
        total += error;
      }
    }
  }
  return (flip == 0 && !change.isChanged()) || kCloser * total <= tolerance * static_cast<float>(3 * side * side);
}

bool isCopy(const Picture& a, const Picture& b, int side) {
  const auto& [dark, light] = a.light() <= b.light() ? std::tie(a, b) : std::tie(b, a);
  for (Flip flip = 0; flip < 4; ++flip) {
    if (areAlike(dark, light, side, flip, {})) return true;
    const std::optional<Light> change = fitLight(dark, light, flip);
    if (change && areAlike(dark, light, side, flip, *change)) return true;
  }
  return false;
}

/// It stops counting past `limit`. Colour tells apart drawings of one shape.
float distance(const Picture& a, const Picture& b, float limit) {
  float sum = 0;
  for (size_t i = 0; i < a.outline.size() && sum <= limit; ++i) sum += std::abs(a.outline[i] - b.outline[i]);
  for (size_t c = 0; c < 3; ++c) sum += std::abs(a.colour[c] - b.colour[c]) / 2048;
  return sum;
}

}  // namespace

std::vector<int> findOriginals(std::span<const uint8_t> pixels, int side, std::span<const int> classes) {
  constexpr float kFarthest = 2;
  const size_t size = size_t{3} * side * side;
  const int count = sizeOf(classes);
  std::vector<Picture> pictures;
  pictures.reserve(count);
  std::multimap<std::pair<int, float>, int> sorted;
  for (int i = 0; i < count; ++i) {
    const Outline& outline = pictures.emplace_back(pictureOf(pixels.subspan(i * size, size), side)).outline;
    sorted.emplace(std::pair(classes[i], outline[1] + outline[2] + outline[6] + outline[9] + outline[12]), i);
  }
  std::vector<int> order;
  std::vector<int> ranks(count);
  for (const auto& [key, i] : sorted) {
    ranks[i] = sizeOf(order);
    order.push_back(i);
  }

  std::vector<int> originals;
  std::unordered_map<std::string_view, int> exact;
  for (int i = 0; i < count; ++i) {
    const int same = exact.try_emplace({reinterpret_cast<const char*>(pictures[i].pixels), size}, i).first->second;
    originals.push_back(same < i ? originals[same] : i);
    std::multimap<float, int> nearest;
    for (int rank = std::max(ranks[i] - kWindow, 0); same == i && rank < std::min(ranks[i] + kWindow, count); ++rank) {
      const int j = order[rank];
      // Only an original has near copies, or a slow video would be one long chain of them.
      if (j >= i || originals[j] != j || classes[j] != classes[i]) continue;
      const float limit = nearest.size() < kCandidates ? kFarthest : nearest.rbegin()->first;
      const float apart = distance(pictures[i], pictures[j], limit);
      if (apart < limit) nearest.emplace(apart, j);
      if (nearest.size() > kCandidates) nearest.erase(std::prev(nearest.end()));
    }
    const auto found =
        std::ranges::find_if(nearest, [&](auto near) { return isCopy(pictures[near.second], pictures[i], side); });
    if (found != nearest.end()) originals[i] = found->second;
  }
  return originals;
}

std::vector<int> joinAugmented(std::span<const int> originals, std::span<const std::string> names,
                               std::span<const int> classes) {
  std::map<std::pair<int, std::string_view>, std::vector<int>> bySource;
  for (int i = 0; i < sizeOf(names); ++i) {
    const std::string_view source = roboflowSourceOf(names[i]);
    if (!source.empty()) bySource[{classes[i], source}].push_back(i);
  }
  std::vector<int> sources(names.size(), -1);
  for (const auto& [source, rows] : bySource) {
    for (const int row : rows) sources[row] = rows.size() <= kMostAugmented ? rows[0] : -1;
  }
  data::RowSets sets({originals.begin(), originals.end()});
  sets.joinBy(sources);
  return std::move(sets).firsts();
}

}  // namespace hg::image
