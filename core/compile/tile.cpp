// A tile is a few vectors, each with its own binding. What they share is computed once by the loop IR's builder.
#include "compile/tile.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace hg {
namespace {

constexpr int kInterleaved = 5;

float identityOf(Math math) { return math == Math::max ? std::numeric_limits<float>::lowest() : 0; }

class TileWriter {
 public:
  TileWriter(const Kernel& kernel, const Schedule& schedule, const Tile& tile, Vectoriser& code)
      : kernel_(kernel), schedule_(schedule), tile_(tile), code_(code) {}

  void run(const Binding& call) {
    makeCells(0, call, 0);
    if (tile_.totals >= 0) {
      loadTotals();
    } else if (!kernel_.reductions.empty()) {
      reduce();
    }
    writeOutputs();
  }

 private:
  /// One vector of a tile.
  struct Cell {
    Binding binding;
    Index group;
  };
  /// A vector of running totals for each reduction.
  struct Accumulator {
    Binding binding;
    std::vector<int> variables;
  };

  LoopIrBuilder& builder() { return code_.builder(); }

  void makeCells(int axis, Binding binding, const Index& group) {
    if (axis == sizeOf(kernel_.axes)) {
      cells_.push_back({std::move(binding), group});
      return;
    }
    const bool isColumns = axis + 1 == sizeOf(kernel_.axes);
    const int size = isColumns ? kernel_.output.groupsPerRow() : kernel_.axes[axis].size;
    const int tile = tile_.sizes[axis];
    repeatsCells_ |= size % tile != 0 && (isColumns || !schedule_.evensTiles);
    for (int i = 0; i < tile; i++) {
      const Index at = code_.indices().confine(tile_.origin[axis] + i, size);
      binding.set(kernel_.axes[axis].variable, isColumns ? at * kLanes : at);
      makeCells(axis + 1, binding, (group * size) + at);
    }
  }

  int operandB(Binding& binding, int group) {
    if (tile_.panel < 0) return code_.evaluate(schedule_.operandB, binding);
    const Index vector = (binding.valueOf(kernel_.reducedAxes[0].variable) * tile_.sizes.back()) + group;
    return code_.loadScratch(tile_.panel, vector);
  }

  void accumulate() {
    // With these loaded first, an engine finds every accumulator in use when it needs a register, and spills none.
    const int width = tile_.sizes.back();
    for (int cell = 0; cell < width && schedule_.operandB >= 0 && sizeOf(accumulators_) > width; cell++) {
      Binding binding = accumulators_[cell].binding;
      operandB(binding, cell);
    }
    for (int cell = 0; cell < sizeOf(accumulators_); cell++) {
      const Accumulator& accumulator = accumulators_[cell];
      Binding binding = accumulator.binding;
      if (tile_.panel >= 0) binding.known[schedule_.operandB] = operandB(binding, cell % width);
      for (int i = 0; i < sizeOf(kernel_.reductions); i++) {
        const Reduction& reduction = kernel_.reductions[i];
        std::vector<int> operands = {accumulator.variables[i]};
        for (const int factor : reduction.factors) {
          const int value = code_.evaluate(factor, binding);
          operands.push_back(schedule_.lanesAlongReduction ? code_.masked(value, binding, identityOf(reduction.math))
                                                           : value);
        }
        builder().statement({.code = IrOp::accumulate, .operands = operands, .math = reduction.math});
      }
    }
  }

  /// The loops from this place of the reduction inwards. Iterations that do not fill an unrolled pass follow the loop.
  void sweep(int place) {
    if (place == sizeOf(schedule_.reductionOrder)) {
      accumulate();
      return;
    }
    const Axis& axis = kernel_.reducedAxes[schedule_.reductionOrder[place]];
    const int stride = schedule_.lanesAlongReduction && place + 1 == sizeOf(schedule_.reductionOrder) ? kLanes : 1;
    const auto iteration = [&](const Index& number) {
      for (Accumulator& accumulator : accumulators_) accumulator.binding.set(axis.variable, number * stride);
      sweep(place + 1);
    };
    if (tile_.iterations >= 0) {
      const int entry = builder().open({.code = IrOp::eachListed, .operands = {tile_.iterations}});
      iteration(code_.counter(builder().value({.code = IrOp::listed, .type = IrType::index, .operands = {entry}}),
                              axis.size));
      builder().close();
      return;
    }
    const int unroll = schedule_.unroll[place];
    const int passes = axis.size / stride / unroll;
    if (passes > 1) {
      const Index pass = code_.counter(builder().open({.code = IrOp::loop, .number = passes}), passes);
      for (int i = 0; i < unroll; i++) iteration((pass * unroll) + i);
      builder().close();
    }
    for (int i = passes > 1 ? passes * unroll : 0; i < ceilDiv(axis.size, stride); i++) iteration(i);
  }

  /// Combines neighbouring lanes: the first two of the result come from a, the others from b.
  int combinePairs(Math math, int a, int b) {
    const auto shuffle = [&](int lanes) {
      return builder().value({.code = IrOp::shuffle, .type = IrType::vector, .operands = {a, b}, .number = lanes});
    };
    return code_.math(math, {shuffle(00246), shuffle(01357)});
  }

  void reduce() {
    const int perCell = schedule_.lanesAlongReduction ? std::min(kLanes, kernel_.output.columns) : 1;
    for (const Cell& cell : cells_) {
      for (int lane = 0; lane < perCell; lane++) {
        Accumulator& accumulator = accumulators_.emplace_back(cell.binding);
        if (schedule_.lanesAlongReduction) {
          accumulator.binding = code_.laneOf(cell.binding, lane);
          accumulator.binding.lanes = &kernel_.reducedAxes[schedule_.reductionOrder.back()];
        }
        for (const Reduction& reduction : kernel_.reductions) {
          accumulator.variables.push_back(builder().statement(
              {.code = IrOp::variable, .type = IrType::vector, .value = identityOf(reduction.math)}));
        }
      }
    }
    sweep(0);

    for (int id = 0; id < sizeOf(kernel_.expressions); id++) {
      if (kernel_.expressions[id].kind != ExpressionKind::total) continue;
      const int reduction = kernel_.expressions[id].source;
      const Math math = kernel_.reductions[reduction].math;
      for (int cell = 0; cell < sizeOf(cells_); cell++) {
        const auto total = [&](int lane) {
          return accumulators_[(cell * perCell) + std::min(lane, perCell - 1)].variables[reduction];
        };
        cells_[cell].binding.known[id] =
            schedule_.lanesAlongReduction
                ? combinePairs(math, combinePairs(math, total(0), total(1)), combinePairs(math, total(2), total(3)))
                : total(0);
      }
    }
  }

  void loadTotals() {
    const auto total = std::ranges::find(kernel_.expressions, ExpressionKind::total, &Expression::kind);
    for (Cell& cell : cells_) {
      cell.binding.known[static_cast<int>(total - kernel_.expressions.begin())] =
          code_.loadScratch(tile_.totals, cell.group - tile_.firstTotal);
    }
  }

  /// Computes some cells side by side, one expression at a time.
  void interleave(int first) {
    const std::vector<bool> inside = kernel_.insideLoops();
    for (int id = 0; id < sizeOf(inside); id++) {
      if (inside[id] || kernel_.expressions[id].kind != ExpressionKind::math) continue;
      for (int cell = first; cell < std::min(first + kInterleaved, sizeOf(cells_)); cell++)
        code_.evaluate(id, cells_[cell].binding);
    }
  }

  /// An output may overwrite an input, so a cell is read in full before it, or a repeat of it, is written.
  void writeOutputs() {
    const auto result = [&](Cell& cell, int output) {
      return code_.masked(code_.evaluate(kernel_.results[output], cell.binding), cell.binding, 0);
    };
    const auto compute = [&](Cell& cell) {
      for (int output = 0; output < sizeOf(kernel_.results); output++) result(cell, output);
    };
    if (repeatsCells_) std::ranges::for_each(cells_, compute);
    for (Cell& cell : cells_) {
      const auto number = static_cast<int>(&cell - cells_.data());
      if (schedule_.interleaves && number % kInterleaved == 0) interleave(number);
      compute(cell);
      for (int output = 0; output < sizeOf(kernel_.results); output++)
        code_.store(output, result(cell, output), cell.group, cell.binding.valueOf(kernel_.time));
    }
  }

  const Kernel& kernel_;
  const Schedule& schedule_;
  const Tile& tile_;
  Vectoriser& code_;
  std::vector<Cell> cells_;
  std::vector<Accumulator> accumulators_;
  bool repeatsCells_ = false;
};

}  // namespace

void lowerTile(const Kernel& kernel, const Schedule& schedule, const Tile& tile, const Binding& call,
               Vectoriser& code) {
  TileWriter(kernel, schedule, tile, code).run(call);
}

}  // namespace hg
