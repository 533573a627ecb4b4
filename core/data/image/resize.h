// The one rule by which an image becomes a model's input. Saved models name it, so its results must never change.
//
// Transparent pixels go on white. The filter is a triangle as wide as the reduction, across and then down, with a
// rounding to bytes after each: Pillow's BILINEAR. Filtering is in whole numbers, so every platform agrees.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/schema.h"

namespace hg::image {

enum class Fit : uint8_t { cover, contain, stretch };
inline constexpr std::array kFits{"cover", "contain", "stretch"};

struct Rule {
  int width = 1;
  int height = 1;
  Fit fit = Fit::cover;
  std::optional<int> channels = {};
  /// Whether data/image/levels.h applies to a 16-bit image, before it is resized.
  std::optional<bool> autoLevels = {};
  /// Whether data/image/draft.h applies to a JPEG file.
  std::optional<bool> draft = {};

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// Along one axis, the part of the source from `from` to `to` becomes `cells` cells of the result, after `margin`.
struct Axis {
  int size = 1;
  double from = 0;
  double to = 1;
  int cells = 1;
  int margin = 0;

  double scale() const { return cells / (to - from); }
  double offset() const { return margin - (from * scale()); }
};

/// A rule, applied to an image of some size. `x` and `y` are the axes of the upright image.
struct Resizing {
  Rule rule;
  int orientation = 1;
  Axis x;
  Axis y;

  bool isTransposed() const { return orientation > 4; }
  /// The axes along and across the stored rows.
  const Axis& along() const { return isTransposed() ? y : x; }
  const Axis& across() const { return isTransposed() ? x : y; }
};

/// The size is that of the stored pixels, and the orientation is EXIF's.
Resizing planResizing(const Rule& rule, int width, int height, int orientation);

/// The first pass, on any band of stored RGBA rows. Gives narrow rows of RGB.
std::vector<uint8_t> narrowRows(const Resizing& resizing, std::span<const uint8_t> rgba);

/// The second pass, on all the narrow rows. Gives the upright result, [height, width, channels].
std::vector<uint8_t> finishResizing(const Resizing& resizing, std::span<const uint8_t> narrow);

/// Stretches whole RGB or RGBA pixels to a square of RGB.
std::vector<uint8_t> shrink(std::span<const uint8_t> pixels, int width, int height, int side);

}  // namespace hg::image
