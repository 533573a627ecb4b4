// Chooses rows, columns and texture sizes.
#include "compile/layout.h"

#include <algorithm>
#include <array>
#include <bit>

namespace hg {
namespace {

/// A data set's lines hold a power of two of whole rows, or a row takes several whole lines.
int growableWidth(int groups, const Target& target) {
  const int limit = target.maxTextureSize;
  if (groups <= limit) return groups * static_cast<int>(std::bit_floor(static_cast<unsigned>(limit / groups)));
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(limit)));
}

/// Lines that end where an axis does make texture coordinates linear in a kernel's loop counters. Of those cuts, this
/// takes the squarest; with none, whole rows to a line; with rows too long for that, a power of two.
int textureWidth(const Shape& shape, const Layout& layout, const Target& target) {
  const int limit = target.maxTextureSize;
  int64_t best = 0;
  const auto side = [&](int64_t width) { return std::max(width, ceilDiv(layout.groups(), width)); };
  int64_t width = layout.groupsPerRow();
  for (int axis = sizeOf(shape) - 1; axis >= 0; axis--) {
    if (side(width) <= limit && (best == 0 || side(width) < side(best))) best = width;
    if (axis > 0) width *= shape[axis - 1];
  }
  if (best != 0) return static_cast<int>(best);
  for (width = layout.groupsPerRow(); width <= limit; width *= 2) {
    if (side(width) <= limit) return static_cast<int>(width);
  }
  const int power = static_cast<int>(std::bit_floor(static_cast<unsigned>(limit)));
  return side(power) <= limit ? power : limit;
}

}  // namespace

Shape squeezed(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

Shape storedShape(const Shape& shape, const Target& target) {
  Shape stored = squeezed(shape);
  if (stored.empty() || !target.packing) stored.push_back(1);
  return stored;
}

const char* typeName(ElementType type) {
  static constexpr std::array kNames = {"float32", "uint8", "float16"};
  return kNames[static_cast<size_t>(type)];
}

Result<Layout> layoutOf(const Source& source, const Target& target) {
  const auto tooLarge = [&](const auto&... limit) {
    return fail("tooLarge", source.name, " of shape ", source.shape, " does not fit this device's ", limit...,
                "; use a smaller batch or layer, or another back end");
  };
  const int64_t count = elementCount(source.shape);
  if (count > target.maxBufferBytes) return tooLarge("buffers of ", target.maxBufferBytes, " bytes");
  const Shape shape = source.growable ? source.shape : storedShape(source.shape, target);
  Layout layout{.type = source.type, .columns = shape.back(), .growable = source.growable};
  layout.rows = static_cast<int>(count / layout.columns);
  if (layout.bytes() > target.maxBufferBytes) return tooLarge("buffers of ", target.maxBufferBytes, " bytes");
  if (!target.usesTextures()) return layout;

  if (target.backend == Backend::webgl1 && !source.growable && layout.groups() * kLanes > kExactFloats) {
    return tooLarge("addresses, which WebGL 1 keeps exact up to ", kExactFloats);
  }
  layout.width = source.growable ? growableWidth(layout.groupsPerRow(), target) : textureWidth(shape, layout, target);
  layout.height = static_cast<int>(ceilDiv(layout.groups(), int64_t{layout.width}));
  if (layout.height > target.maxTextureSize) return tooLarge("textures of side ", target.maxTextureSize);
  return layout;
}

int growableCapacity(int columns, ElementType type, const Target& target) {
  const Layout row{.type = type, .columns = columns};
  int64_t rows = std::min(kExactFloats, target.maxBufferBytes / row.bytes());
  if (target.usesTextures()) {
    const int width = growableWidth(row.groupsPerRow(), target);
    int64_t groups = int64_t{width} * target.maxTextureSize;
    if (target.backend == Backend::webgl1 && width % row.groupsPerRow() != 0) groups = std::min(groups, kExactFloats);
    rows = std::min(rows, groups / row.groupsPerRow());
  }
  return static_cast<int>(rows);
}

Json toJson(const Layout& layout) {
  return Json::object({{"type", typeName(layout.type)},
                       {"rows", layout.rows},
                       {"columns", layout.columns},
                       {"width", layout.width},
                       {"height", layout.height},
                       {"growable", layout.growable}});
}

}  // namespace hg
