#include "data/image/resize.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace hg::image {
namespace {

constexpr int kMaxResultSide = 1024;

/// Red, green and blue side by side, with room for a byte times a weight, so that one product weighs all three.
using Packed = uint64_t;
constexpr int kWeightBits = 13;
constexpr int kLaneBits = 8 + kWeightBits;
constexpr Packed kEachLane = 1 | (Packed{1} << kLaneBits) | (Packed{1} << (2 * kLaneBits));

[[gnu::always_inline]] inline Packed pack(const uint8_t* rgb) {
  return rgb[0] | (Packed{rgb[1]} << kLaneBits) | (Packed{rgb[2]} << (2 * kLaneBits));
}

Packed packOnWhite(const uint8_t* rgba) {
  Packed packed = 0;
  for (int c = 0; c < 3; ++c) packed |= Packed{255U - ((((255U - rgba[c]) * rgba[3]) + 127) / 255)} << (c * kLaneBits);
  return packed;
}

/// For each cell of the result, the weights of the source's cells from its `first` on. They add up to exactly one.
struct Taps {
  /// Of every cell, with zeros where it has fewer. It is even, so that a filter takes two at a time.
  int count = 0;
  std::vector<int> firsts;
  /// [cells, count]
  std::vector<uint32_t> weights;
};

[[gnu::flatten]] Taps tapsOf(const Axis& axis) {
  const double step = (axis.to - axis.from) / axis.cells;
  const double reach = std::max(step, 1.0);
  const auto centreOf = [&](int cell) { return axis.from + ((cell + 0.5) * step); };
  const auto endOf = [&](int cell) {
    return std::min(static_cast<int>(std::round(centreOf(cell) + reach)), axis.size);
  };
  Taps taps{.firsts = std::vector<int>(axis.cells)};
  for (int cell = 0; cell < axis.cells; ++cell) {
    taps.firsts[cell] = std::max(static_cast<int>(std::round(centreOf(cell) - reach)), 0);
    taps.count = std::max(taps.count, (endOf(cell) - taps.firsts[cell] + 1) & ~1);
  }
  taps.weights.resize(size_t{1} * axis.cells * taps.count);
  for (int cell = 0; cell < axis.cells; ++cell) {
    const auto height = [&](int i) { return std::max(1 - (std::abs(i + 0.5 - centreOf(cell)) / reach), 0.0); };
    const int first = taps.firsts[cell];
    const int end = endOf(cell);
    double total = 0;
    for (int i = first; i < end; ++i) total += height(i);
    double sum = 0;
    uint32_t given = 0;
    for (int i = first; i < end; ++i) {
      sum += height(i);
      const auto reached = static_cast<uint32_t>(std::round(sum / total * (1 << kWeightBits)));
      taps.weights[(cell * taps.count) + i - first] = reached - std::exchange(given, reached);
    }
  }
  return taps;
}

/// Writes each cell's RGB, `apart` bytes after the last. The line must go on for `taps.count` past the source's end.
[[gnu::flatten]] void filter(const Taps& taps, const Packed* line, uint8_t* rgb, ptrdiff_t apart) {
  const uint32_t* weight = taps.weights.data();
  const int count = taps.count;
  for (ptrdiff_t at = 0; const int first : taps.firsts) {
    Packed sum = kEachLane << (kWeightBits - 1);
    const Packed* source = line + first;
    for (const uint32_t* end = weight + count; weight != end; weight += 2, source += 2) {
      sum += (source[0] * weight[0]) + (source[1] * weight[1]);
    }
    rgb[at] = static_cast<uint8_t>(sum >> kWeightBits);
    rgb[at + 1] = static_cast<uint8_t>(sum >> (kLaneBits + kWeightBits));
    rgb[at + 2] = static_cast<uint8_t>(sum >> ((2 * kLaneBits) + kWeightBits));
    at += apart;
  }
}

Axis planAxis(Fit fit, int size, int cells, double scale) {
  Axis axis{.size = size, .to = static_cast<double>(size), .cells = cells};
  if (fit == Fit::cover) {
    axis.from = std::max((size - (cells / scale)) / 2, 0.0);
    axis.to = size - axis.from;
  } else if (fit == Fit::contain) {
    axis.cells = std::clamp(static_cast<int>(std::round(size * scale)), 1, cells);
    axis.margin = (cells - axis.cells) / 2;
  }
  return axis;
}

/// The cell of the result for a cell of the stored image, once that has been resized.
int uprightCell(const Resizing& resizing, int column, int row) {
  const int orientation = resizing.orientation;
  int x = resizing.isTransposed() ? row : column;
  int y = resizing.isTransposed() ? column : row;
  if (orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7) x = resizing.x.cells - 1 - x;
  if (orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8) y = resizing.y.cells - 1 - y;
  return ((y + resizing.y.margin) * resizing.rule.width) + x + resizing.x.margin;
}

}  // namespace

void Rule::declare(Fields& f) {
  f.title("ResizeRule",
          "How an image of any size becomes a model's input. It is stored in models, so its meaning never changes.");
  f.place = {"the resize rule", "invalidOption"};
  f.add("width", width).range(1, kMaxResultSide).required().help("Of the result, in pixels.");
  f.add("height", height).range(1, kMaxResultSide).required().help("Of the result, in pixels.");
  f.add("fit", fit)
      .oneOf(kFits)
      .required()
      .help("`'cover'` crops the middle, `'contain'` adds black bars, and `'stretch'` changes the proportions.");
  f.add("channels", channels)
      .range(1, 3)
      .typeScript("1 | 3")
      .help("1 for grey, or 3 for red, green and blue. Default: 3.");
  f.add("autoLevels", autoLevels)
      .help("Whether 16-bit images that use few of their levels are given more. Default: false.");
  f.add("draft", draft)
      .help("Whether a large JPEG file is decoded at a reduced size, which is far faster. Default: false.");
}

Result<> Rule::check(const Place& place) const {
  if (channels == 2) return place.mustBe("channels", "1 or 3", 2);
  return {};
}

Resizing planResizing(const Rule& rule, int width, int height, int orientation) {
  if (orientation > 4) std::swap(width, height);
  const double byWidth = static_cast<double>(rule.width) / width;
  const double byHeight = static_cast<double>(rule.height) / height;
  const double scale = rule.fit == Fit::cover ? std::max(byWidth, byHeight) : std::min(byWidth, byHeight);
  return {.rule = rule,
          .orientation = orientation,
          .x = planAxis(rule.fit, width, rule.width, scale),
          .y = planAxis(rule.fit, height, rule.height, scale)};
}

std::vector<uint8_t> narrowRows(const Resizing& resizing, std::span<const uint8_t> rgba) {
  const Axis& axis = resizing.along();
  const Taps taps = tapsOf(axis);
  const size_t stride = static_cast<size_t>(axis.size) * 4;
  const size_t first = taps.firsts.front();
  const size_t end = std::min(taps.firsts.back() + taps.count, axis.size);
  const size_t rows = rgba.size() / stride;
  std::vector<uint8_t> narrow(rows * axis.cells * 3);
  std::vector<Packed> line(axis.size + taps.count);
  Packed* packed = line.data();
  for (size_t row = 0; row < rows; ++row) {
    const uint8_t* pixel = rgba.data() + (row * stride) + (first * 4);
    for (size_t i = first; i < end; ++i, pixel += 4) packed[i] = pixel[3] == 255 ? pack(pixel) : packOnWhite(pixel);
    filter(taps, packed, &narrow[row * axis.cells * 3], 3);
  }
  return narrow;
}

std::vector<uint8_t> finishResizing(const Resizing& resizing, std::span<const uint8_t> narrow) {
  const Rule& rule = resizing.rule;
  const int columns = resizing.along().cells;
  const int rows = resizing.across().size;
  const Taps taps = tapsOf(resizing.across());
  require(narrow.size() == size_t{3} * rows * columns, "every row has been narrowed");
  std::vector<Packed> line(rows + taps.count);
  Packed* packed = line.data();
  std::vector<uint8_t> rgb(static_cast<size_t>(rule.width) * rule.height * 3);
  for (int column = 0; column < columns; ++column) {
    const uint8_t* pixel = &narrow[size_t{3} * column];
    for (int row = 0; row < rows; ++row) packed[row] = pack(pixel + (size_t{3} * row * columns));
    const int first = uprightCell(resizing, column, 0);
    filter(taps, packed, &rgb[size_t{3} * first], ptrdiff_t{3} * (uprightCell(resizing, column, 1) - first));
  }
  if (rule.channels != 1) return rgb;
  std::vector<uint8_t> grey(rgb.size() / 3);
  for (size_t i = 0; i < grey.size(); ++i) {
    // The luma of ITU-R BT.601.
    grey[i] =
        static_cast<uint8_t>(((299 * rgb[3 * i]) + (587 * rgb[(3 * i) + 1]) + (114 * rgb[(3 * i) + 2]) + 500) / 1000);
  }
  return grey;
}

std::vector<uint8_t> shrink(std::span<const uint8_t> pixels, int width, int height, int side) {
  const size_t area = static_cast<size_t>(width) * height;
  require(pixels.size() == 3 * area || pixels.size() == 4 * area, "a picture has three or four bytes for each pixel");
  const Resizing resizing = planResizing({side, side, Fit::stretch}, width, height, 1);
  if (pixels.size() == 4 * area) return finishResizing(resizing, narrowRows(resizing, pixels));
  std::vector<uint8_t> rgba(4 * area, 255);
  for (size_t i = 0; i < area; ++i) {
    for (size_t c = 0; c < 3; ++c) rgba[(4 * i) + c] = pixels[(3 * i) + c];
  }
  return finishResizing(resizing, narrowRows(resizing, rgba));
}

}  // namespace hg::image
