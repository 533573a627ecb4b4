// How a tensor lies in a buffer. It is rows of `columns` elements, each row padded with zeros to whole groups of four,
// on every back end: a group is one SIMD vector, one RGBA texel or one vec4.
#pragma once

#include <cstdint>

#include "base/result.h"
#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

constexpr int kLanes = 4;
/// Whole numbers are exact in float32 up to here. Row numbers are floats everywhere, and so are WebGL 1's addresses.
constexpr int64_t kExactFloats = 1 << 24;

/// How the steps of a scan lie in their stack. Each has its own run of rows, and on WebGL its own rectangle.
struct StepLayout {
  /// Zero if the tensor is not a stack.
  int perShard = 0;
  int rows = 0;
  int width = 0;
  int height = 0;
  auto operator<=>(const StepLayout&) const = default;
};

struct BufferLayout {
  ElementType type = ElementType::float32;
  int rows = 1;
  int columns = 1;
  /// WebGL: groups fill textures of this size, line by line.
  int width = 0;
  int height = 0;
  bool growable = false;
  /// A tensor above a GPU's limit lies in several equal buffers, one after another.
  int shards = 1;
  StepLayout steps = {};

  int groupsPerRow() const { return ceilDiv(columns, kLanes); }
  int64_t groups() const { return int64_t{rows} * groupsPerRow(); }
  int elementBytes() const { return type == ElementType::float32 ? 4 : (type == ElementType::float16 ? 2 : 1); }
  int64_t bytes() const { return groups() * kLanes * elementBytes(); }
  int64_t shardGroups() const;
  /// The layout of each shard's buffer.
  BufferLayout shard() const;
  bool isStack() const { return steps.perShard > 0; }
  /// One step of a stack, as a tensor of its own. For any other tensor, the whole.
  BufferLayout oneStep() const {
    return isStack() ? BufferLayout{type, steps.rows, columns, steps.width, steps.height} : *this;
  }
  /// One shard of a stack, as a stack of its own.
  BufferLayout oneShard() const { return {type, steps.perShard * steps.rows, columns, width, height, false, 1, steps}; }
  auto operator<=>(const BufferLayout&) const = default;
};

/// A shape without its axes of size 1. Tensors that agree in this have the same layout.
Shape squeezed(Shape shape);

/// The axes of a tensor as it is laid out. There is at least one, and the last is the columns.
Shape storedShape(const Shape& shape, const Target& target);

const char* typeName(ElementType type);

/// The layout of a buffer, which depends on its source and the target alone, so programs can share it. Fails with
/// `tooLarge`, naming the source, when it is above what any buffer may be.
Result<BufferLayout> layoutOf(const Source& source, const Target& target);

/// The same for a node of a prepared graph. A shard of a stack holds whole steps.
Result<BufferLayout> layoutOf(const Graph& graph, NodeId id, ElementType type, const Target& target,
                              std::string name = {});

/// The shards that a node takes if it is stored.
int shardsOf(const Graph& graph, NodeId id, const Target& target);

/// The most rows that one growable buffer can hold; zero if not even one fits. A larger data set takes several.
int growableCapacity(int columns, ElementType type, const Target& target);

}  // namespace hg
