// The description of a kernel that every back end starts from: for one position of the outputs, a scalar expression
// over loads, which may use the totals of one loop nest. It says nothing of vectors, tiles or threads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "compile/fuse.h"
#include "compile/index.h"
#include "compile/layout.h"

namespace hg {

/// multiplyAdd(a, b, c) is a * b + c, and only wasm has it. selectLess(a, b, x, y) is a < b ? x : y, and selectEqual
/// likewise.
enum class Math : uint8_t { add, sub, mul, div, max, floor, exp, log, sqrt, multiplyAdd, selectLess, selectEqual };

const char* mathName(Math math);

enum class ExpressionKind : uint8_t { number, position, load, total, math };

struct Expression {
  ExpressionKind kind = ExpressionKind::number;
  Math math = Math::add;
  std::vector<int> operands = {};
  float number = 0;
  /// load: the input. total: the reduction.
  int source = 0;
  /// position: the value. load: the element's place in its buffer, padding included.
  Index index = {};
  auto operator<=>(const Expression&) const = default;
};

struct Reduction {
  /// add or max.
  Math math = Math::add;
  /// One expression, or the two factors of a product.
  std::vector<int> factors;
  /// In a scatter, the expression for the one row of the outputs that a term is added to. Otherwise -1.
  int row = -1;
};

/// A variable with its number of values.
struct Axis {
  Index variable;
  int size = 1;
};

struct Kernel {
  std::vector<BufferLayout> inputs;
  /// For each input, the output that overwrites it, or -1.
  std::vector<int> overwrittenBy;
  /// For each input, whether it is in shards and read only where the outputs are written. A call then binds one shard.
  std::vector<bool> followsOutput;
  /// Of what a call writes to each output.
  BufferLayout output;
  /// Of each output's buffer: `output`, or a stack of which a call writes one step.
  std::vector<BufferLayout> destinations;
  Indices indices;
  /// The axes of the outputs. There is at least one, and the last is the columns.
  std::vector<Axis> axes;
  std::vector<Axis> reducedAxes;
  /// The step of the run, and the position that a scan has reached. One that is not used is a constant.
  Index step;
  Index time;
  /// Operands come before their users.
  std::vector<Expression> expressions;
  std::vector<Reduction> reductions;
  /// An expression for each output.
  std::vector<int> results;
  /// Indices that choose among expressions, as that of a stack's part does. A tile over all their values makes the
  /// choices at compile time.
  std::vector<Index> selectors;
  /// If above 1, the first axis is cut into this many equal blocks, which are the work items. See blocks.h.
  int blocks = 1;
  /// The inputs and outputs, numbered together, of which only the present block exists, in the thread's own memory.
  std::vector<int> locals;

  /// The buffers that a call binds for an input.
  int bindings(int input) const { return followsOutput[input] ? 1 : inputs[input].shards; }
  bool isLocal(int slot) const { return std::ranges::count(locals, slot) > 0; }
  /// The positions that a work item may go through along an axis. The columns count groups of four.
  int extent(int axis) const {
    return axis + 1 == sizeOf(axes) ? output.groupsPerRow() : axes[axis].size / (axis == 0 ? blocks : 1);
  }
  bool scatters() const { return !reductions.empty() && reductions[0].row >= 0; }
  /// map, reduce, contract or scatter, with the sizes.
  std::string name() const;
  int64_t flops() const;
  /// The sizes of the buffers that it reads and writes, or of one step of them.
  int64_t bytes() const;
  /// Whether each expression is computed inside the loops of the reductions.
  std::vector<bool> insideLoops() const;
  /// Kernels that print alike are the same.
  std::string print() const;
};

/// Describes a group, given the layout of each stored node. That of a step of a stack is the stack's
/// shard.
Kernel describe(const Graph& graph, const Fusion& fusion, const Group& group, const std::vector<BufferLayout>& layouts,
                const Target& target);

}  // namespace hg
