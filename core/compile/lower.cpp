// The loop nest of every kernel: tiles of the outputs, the reduction inside each tile, then the epilogue.
#include "compile/lower.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "compile/lanes.h"

namespace hg {
namespace {

float identityOf(Math math) { return math == Math::max ? std::numeric_limits<float>::lowest() : 0; }

class Lowering {
 public:
  Lowering(const Kernel& kernel, const Schedule& schedule, const Target& target)
      : kernel_(kernel), schedule_(schedule), target_(target), code_(kernel, target) {}

  Routine run() {
    Binding call{.variables = {}, .lanes = &kernel_.axes.back()};
    for (int i = 0; i < sizeOf(kernel_.parameters); i++) {
      const int parameter = builder().value({.code = Code::parameter, .type = Type::index, .number = i});
      call.set(kernel_.parameters[i], code_.counter(parameter, kernel_.indices.range(kernel_.parameters[i]).high + 1));
    }
    spreadTile(openTiles(), 0, call, 0);
    if (!kernel_.reductions.empty()) reduce();
    writeOutputs();
    for (; openLoops_ > 0; openLoops_--) builder().close();
    return builder().finish();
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

  RoutineBuilder& builder() { return code_.builder(); }

  Index openLoop(Code code, int count) {
    openLoops_++;
    return code_.counter(builder().open(code, count), count);
  }

  Index workItem() {
    if (!target_.usesTextures()) return openLoop(Code::items, workItems(kernel_, schedule_));
    const auto fragment = [&](int axis, int size) {
      return code_.counter(builder().value({.code = Code::fragment, .type = Type::index, .number = axis}), size);
    };
    const Index x = fragment(0, kernel_.output.width);
    return (fragment(1, kernel_.output.height) * kernel_.output.width) + x;
  }

  /// Gives the number of the current tile along each axis.
  std::vector<Index> openTiles() {
    Shape counts;
    for (const int axis : schedule_.order) counts.push_back(tileCount(kernel_, schedule_, axis));
    std::vector<Index> numbers =
        code_.indices().coordinates(workItem(), {counts.begin(), counts.begin() + schedule_.itemAxes});
    for (int place = schedule_.itemAxes; place < sizeOf(counts); place++) {
      numbers.push_back(counts[place] > 1 ? openLoop(Code::loop, counts[place]) : Index());
    }
    std::vector<Index> tiles(counts.size());
    for (int place = 0; place < sizeOf(counts); place++) tiles[schedule_.order[place]] = numbers[place];
    return tiles;
  }

  /// Makes the cells of a tile. One that hangs over an edge repeats the last cell inside, and stores the same values.
  void spreadTile(const std::vector<Index>& tiles, int axis, Binding binding, const Index& group) {
    if (axis == sizeOf(kernel_.axes)) {
      cells_.push_back({std::move(binding), group});
      return;
    }
    const bool isColumns = axis + 1 == sizeOf(kernel_.axes);
    const int size = isColumns ? kernel_.output.groupsPerRow() : kernel_.axes[axis].size;
    const int tile = schedule_.tile[axis];
    repeatsCells_ |= size % tile != 0;
    for (int i = 0; i < tile; i++) {
      const Index at = code_.indices().confine((tiles[axis] * tile) + i, size);
      binding.set(kernel_.axes[axis].variable, isColumns ? at * kLanes : at);
      spreadTile(tiles, axis + 1, binding, (group * size) + at);
    }
  }

  void accumulate() {
    for (const Accumulator& accumulator : accumulators_) {
      Binding binding = accumulator.binding;
      for (int i = 0; i < sizeOf(kernel_.reductions); i++) {
        const Reduction& reduction = kernel_.reductions[i];
        std::vector<int> operands = {accumulator.variables[i]};
        for (const int factor : reduction.factors) {
          const int value = code_.evaluate(factor, binding);
          operands.push_back(schedule_.lanesAlongReduction ? code_.masked(value, binding, identityOf(reduction.math))
                                                           : value);
        }
        builder().statement({.code = Code::accumulate, .operands = operands, .math = reduction.math});
      }
    }
  }

  /// The loops from this place of the reduction inwards. Turns that do not fill an unrolled pass follow the loop.
  void sweep(int place) {
    if (place == sizeOf(schedule_.reductionOrder)) {
      accumulate();
      return;
    }
    const Axis& axis = kernel_.reducedAxes[schedule_.reductionOrder[place]];
    const int stride = schedule_.lanesAlongReduction && place + 1 == sizeOf(schedule_.reductionOrder) ? kLanes : 1;
    const auto turn = [&](const Index& number) {
      for (Accumulator& accumulator : accumulators_) accumulator.binding.set(axis.variable, number * stride);
      sweep(place + 1);
    };
    const int unroll = schedule_.unroll[place];
    const int passes = axis.size / stride / unroll;
    if (passes > 1) {
      const Index pass = code_.counter(builder().open(Code::loop, passes), passes);
      for (int i = 0; i < unroll; i++) turn((pass * unroll) + i);
      builder().close();
    }
    for (int i = passes > 1 ? passes * unroll : 0; i < ceilDiv(axis.size, stride); i++) turn(i);
  }

  /// Combines neighbouring lanes: the first two of the result come from a, the others from b.
  int combinePairs(Math math, int a, int b) {
    const auto shuffle = [&](int lanes) {
      return builder().value({.code = Code::shuffle, .type = Type::vector, .operands = {a, b}, .number = lanes});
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
          accumulator.variables.push_back(
              builder().statement({.code = Code::variable, .type = Type::vector, .value = identityOf(reduction.math)}));
        }
      }
    }
    sweep(0);

    for (int id = 0; id < sizeOf(kernel_.expressions); id++) {
      if (kernel_.expressions[id].kind != Expression::Kind::total) continue;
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
      compute(cell);
      for (int output = 0; output < sizeOf(kernel_.results); output++)
        code_.store(output, result(cell, output), cell.group);
    }
  }

  const Kernel& kernel_;
  const Schedule& schedule_;
  const Target& target_;
  Vectoriser code_;
  std::vector<Cell> cells_;
  std::vector<Accumulator> accumulators_;
  bool repeatsCells_ = false;
  int openLoops_ = 0;
};

}  // namespace

Routine lower(const Kernel& kernel, const Schedule& schedule, const Target& target) {
  return Lowering(kernel, schedule, target).run();
}

}  // namespace hg
