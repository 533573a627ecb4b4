// Chooses rows, columns and texture sizes.
#include "compile/layout.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace hg {
namespace {

/// The lines of a data set, or of a tensor in shards, hold a power of two of whole rows if a row fits a line.
int wideWidth(int groups, const Target& target) {
  const int limit = target.maxTextureSize;
  if (groups <= limit) return groups * static_cast<int>(std::bit_floor(static_cast<unsigned>(limit / groups)));
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(limit)));
}

/// Lines that end where an axis does make texture coordinates linear in a kernel's loop counters. Of those cuts, this
/// takes the squarest; with none, whole rows to a line; with rows too long for that, a power of two.
int textureWidth(const Shape& shape, const BufferLayout& layout, const Target& target) {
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

std::unexpected<Error> aboveLimit(const std::string& name, const Shape& shape, int64_t bytes) {
  return fail("tooLarge", name, " of shape ", shape, " is above the limit of ", bytes,
              " bytes for one tensor; use a smaller batch or layer");
}

/// On WebGL the steps' rectangles fill a texture line by line, in as few columns as its height allows.
Result<BufferLayout> stackLayout(const Shape& shape, ElementType type, const Target& target) {
  const int steps = shape[0];
  const Source source{"one step of a recurrence", {shape.begin() + 1, shape.end()}, type};
  const BufferLayout step = HG_TRY(layoutOf(source, target));
  if (step.shards > 1) return aboveLimit(source.name, source.shape, step.shard().bytes());
  if (step.bytes() * steps > kLargestTensorBytes) {
    return aboveLimit("what a recurrence keeps of its steps", shape, kLargestTensorBytes);
  }
  BufferLayout stack{type, steps * step.rows, step.columns};
  stack.steps = {steps, step.rows, step.width, step.height};
  if (target.backend == Backend::wasm) return stack;
  const int mostDown = target.maxTextureSize / std::max(step.height, 1);
  const int64_t capacity = target.usesTextures() ? int64_t{mostDown} * (target.maxTextureSize / step.width)
                                                 : target.maxBufferBytes / 16 / step.groups();
  stack.shards = static_cast<int>(ceilDiv(int64_t{steps}, capacity));
  stack.steps.perShard = ceilDiv(steps, stack.shards);
  if (target.usesTextures()) {
    const int across = ceilDiv(stack.steps.perShard, mostDown);
    const int down = ceilDiv(stack.steps.perShard, across);
    stack.width = across * step.width;
    stack.height = down * step.height;
    stack.steps.perShard = std::min(steps, across * down);
  }
  stack.shards = ceilDiv(steps, stack.steps.perShard);
  return stack;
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

int64_t BufferLayout::shardGroups() const {
  if (shards > 1 && width > 0) return int64_t{width} * height;
  return isStack() ? oneShard().groups() : ceilDiv(groups(), int64_t{shards});
}

BufferLayout BufferLayout::shard() const {
  return shards == 1 ? *this : BufferLayout{type, static_cast<int>(shardGroups()), kLanes, width, height};
}

Result<BufferLayout> layoutOf(const Source& source, const Target& target) {
  const bool isWhole = source.growable || target.backend == Backend::wasm;
  const int64_t most = isWhole ? target.maxBufferBytes : kLargestTensorBytes;
  const int64_t count = elementCount(source.shape);
  const Shape shape = source.growable ? source.shape : storedShape(source.shape, target);
  BufferLayout layout{.type = source.type, .columns = shape.back(), .growable = source.growable};
  if (count <= most) layout.rows = static_cast<int>(count / layout.columns);
  if (count > most || layout.bytes() > most) return aboveLimit(source.name, source.shape, most);
  if (!target.usesTextures()) {
    // Tensors of one shape are cut alike, whatever their types.
    if (!isWhole) layout.shards = static_cast<int>(ceilDiv(layout.groups(), target.maxBufferBytes / 16));
    return layout;
  }
  const int64_t limit = target.maxTextureSize;
  const bool fitsOne = !source.growable && layout.groups() <= limit * limit;
  layout.width = fitsOne ? textureWidth(shape, layout, target) : wideWidth(layout.groupsPerRow(), target);
  const int64_t lines = ceilDiv(layout.groups(), int64_t{layout.width});
  layout.shards = source.growable ? 1 : static_cast<int>(ceilDiv(lines, limit));
  layout.height = static_cast<int>(ceilDiv(lines, int64_t{layout.shards}));
  return layout;
}

Result<BufferLayout> layoutOf(const Graph& graph, NodeId id, ElementType type, const Target& target, std::string name) {
  const Node& node = graph[id];
  if (node.op == Op::input) return layoutOf(graph.sources()[node.ints[0]], target);
  if (node.op == Op::scanOutput) return stackLayout(node.shape, type, target);
  return layoutOf({name.empty() ? "an intermediate result" : std::move(name), node.shape, type}, target);
}

int shardsOf(const Graph& graph, NodeId id, const Target& target) {
  const Node& node = graph[id];
  const int64_t side = target.usesTextures() ? target.maxTextureSize : 1 << 16;
  const bool isSmall = elementCount(node.shape) <= std::min(side * side, target.maxBufferBytes / 16);
  if (isSmall && node.op != Op::scanOutput) return 1;
  const Result<BufferLayout> layout = layoutOf(graph, id, ElementType::float32, target);
  return layout ? layout->shards : 1;
}

int growableCapacity(int columns, ElementType type, const Target& target) {
  const BufferLayout row{.type = type, .columns = columns};
  int64_t rows = std::min(kExactFloats, target.maxBufferBytes / row.bytes());
  if (target.usesTextures()) {
    const int width = wideWidth(row.groupsPerRow(), target);
    int64_t groups = int64_t{width} * target.maxTextureSize;
    if (target.backend == Backend::webgl1 && width % row.groupsPerRow() != 0) groups = std::min(groups, kExactFloats);
    rows = std::min(rows, groups / row.groupsPerRow());
  }
  return static_cast<int>(rows);
}

}  // namespace hg
