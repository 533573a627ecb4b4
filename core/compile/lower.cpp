// The loops over a kernel's tiles, and the ways in which a product or a scatter prepares a work item.
#include "compile/lower.h"

#include <algorithm>
#include <functional>

#include "compile/lanes.h"
#include "compile/tile.h"

namespace hg {
namespace {

class Lowering {
 public:
  Lowering(const Kernel& kernel, const Schedule& schedule, const Target& target)
      : kernel_(kernel), schedule_(schedule), target_(target), code_(kernel, target) {}

  LoopIr run() {
    call_.lanes = &kernel_.axes.back();
    bind(kernel_.step, IrOp::step);
    bind(kernel_.time, IrOp::time);
    const Index item = workItem();
    Tile tile{std::vector<Index>(kernel_.axes.size()), schedule_.tile};
    if (kernel_.blocks > 1) {
      code_.setBlock(item);
      tile.origin[0] = item * kernel_.extent(0);
    } else {
      Shape counts;
      for (int place = 0; place < schedule_.itemAxes; place++)
        counts.push_back(tileCount(kernel_, schedule_, schedule_.order[place]));
      itemTiles_ = code_.indices().coordinates(item, counts);
    }
    nest(tile, 0);
    if (!target_.usesTextures()) builder().close();
    LoopIr ir = builder().finish();
    ir.largestIndex = code_.largestIndex();
    return ir;
  }

 private:
  LoopIrBuilder& builder() { return code_.builder(); }

  int scratch() { return builder().statement({.code = IrOp::scratch, .type = IrType::index}); }

  void bind(const Index& parameter, IrOp code) {
    const int given = builder().value({.code = code, .type = IrType::index});
    call_.set(parameter, code_.counter(given, kernel_.indices.range(parameter).high + 1));
  }

  void repeat(int count, const std::function<void(const Index&)>& body) {
    if (count == 1) return body(Index());
    body(code_.counter(builder().open({.code = IrOp::loop, .number = count}), count));
    builder().close();
  }

  void whenLess(int a, int b, const std::function<void()>& body) {
    builder().open({.code = IrOp::whenLess, .operands = {a, b}});
    body();
    builder().close();
  }

  Index workItem() {
    const int items = workItems(kernel_, schedule_);
    if (!target_.usesTextures()) return code_.counter(builder().open({.code = IrOp::items, .number = items}), items);
    const auto fragment = [&](int axis, int size) {
      return code_.counter(builder().value({.code = IrOp::fragment, .type = IrType::index, .number = axis}), size);
    };
    const Index x = fragment(0, kernel_.output.width);
    return (fragment(1, kernel_.output.height * kernel_.output.shards) * kernel_.output.width) + x;
  }

  /// The loops from a place of the order inwards, with what a work item does first.
  void nest(Tile tile, int place) {
    if (place == schedule_.itemAxes) {
      if (kernel_.scatters()) return scatter(tile);
      if (schedule_.sparseWidth > 0) return sparseOrDense(tile);
      if (schedule_.packs) tile.panel = pack(tile);
    }
    innerLoops(tile, place);
  }

  void innerLoops(const Tile& tile, int place) {
    if (place == sizeOf(schedule_.order)) return lowerTile(kernel_, schedule_, tile, call_, code_);
    const int axis = schedule_.order[place];
    const int last = sizeOf(kernel_.axes) - 1;
    if (axis == kChunks) {
      const int stride = schedule_.chunkTiles * tile.sizes[last];
      return eachTile(tile, place, {last, 0, tileCount(kernel_, schedule_, axis), 0, stride, tile.sizes[last]});
    }
    const int size = tile.sizes[axis];
    const int extent = kernel_.extent(axis);
    const int count = axis == last && schedule_.chunkTiles > 0 ? schedule_.chunkTiles : ceilDiv(extent, size);
    const int shorter = schedule_.evensTiles && axis != last ? (count * size) - extent : 0;
    const int full = count - shorter;
    eachTile(tile, place, {axis, 0, full, 0, size, size, shorter > 0});
    if (shorter > 0) eachTile(tile, place, {axis, full, shorter, full * size, size - 1, size - 1, true});
  }

  /// Tiles of one size along an axis.
  struct Run {
    int axis = 0;
    int firstTile = 0;
    int tiles = 1;
    int start = 0;
    int stride = 1;
    int size = 1;
    /// Whether the axis has other tiles too.
    bool isPart = false;
  };

  void eachTile(Tile tile, int place, const Run& run) {
    const Index start = tile.origin[run.axis] + run.start;
    tile.sizes[run.axis] = run.size;
    const auto body = [&](const Index& number) {
      tile.origin[run.axis] = start + (number * run.stride);
      const Index& origin = tile.origin[run.axis];
      const int extent = kernel_.extent(run.axis);
      const bool endsChunk = schedule_.chunkTiles > 0 && place + 1 == sizeOf(schedule_.order);
      if (!endsChunk || code_.indices().range(origin).high < extent) return nest(tile, place + 1);
      whenLess(code_.position(origin), code_.position(extent), [&] { nest(tile, place + 1); });
    };
    if (place >= sizeOf(itemTiles_)) return repeat(run.tiles, body);
    const Index number = itemTiles_[place] - run.firstTile;
    if (!run.isPart) return body(number);
    const bool isFirst = run.firstTile == 0;
    whenLess(code_.position(isFirst ? number : -1), code_.position(isFirst ? run.tiles : number),
             [&] { body(code_.pinned(number, run.tiles)); });
  }

  /// A factor at an iteration of the reduction, for the tile's row and group at these offsets.
  int factorAt(int factor, const Tile& tile, int row, int group, const Index& iteration) {
    Binding binding = call_;
    const int last = sizeOf(kernel_.axes) - 1;
    for (int axis = 0; axis < last; axis++) {
      const Index at = tile.origin[axis] + (row % tile.sizes[axis]);
      binding.set(kernel_.axes[axis].variable, code_.indices().confine(at, kernel_.axes[axis].size));
    }
    const Index at = code_.indices().confine(tile.origin[last] + group, kernel_.output.groupsPerRow());
    binding.set(kernel_.axes[last].variable, at * kLanes);
    binding.set(kernel_.reducedAxes[0].variable, iteration);
    return code_.evaluate(factor, binding);
  }

  int pack(const Tile& tile) {
    const int width = tile.sizes.back();
    const int panel = scratch();
    repeat(kernel_.reducedAxes[0].size, [&](const Index& iteration) {
      for (int group = 0; group < width; group++) {
        code_.storeScratch(panel, (iteration * width) + group, factorAt(schedule_.operandB, tile, 0, group, iteration));
      }
    });
    return scratch();
  }

  /// One row at a time: lists the iterations whose A operand is not zero, and takes only those.
  void sparseRows(Tile tile) {
    const int axis = static_cast<int>(std::max_element(tile.sizes.begin(), tile.sizes.end() - 1) - tile.sizes.begin());
    const int rows = tile.sizes[axis];
    const Index first = tile.origin[axis];
    tile.sizes[axis] = 1;
    tile.sizes.back() = schedule_.sparseWidth;
    repeat(rows, [&](const Index& row) {
      tile.origin[axis] = first + row;
      tile.iterations = builder().statement({.code = IrOp::list, .type = IrType::index});
      const auto consider = [&](const Index& iteration) {
        code_.listIfNonzero(tile.iterations, iteration, factorAt(schedule_.operandA, tile, 0, 0, iteration));
      };
      constexpr int kUnroll = 8;
      const int length = kernel_.reducedAxes[0].size;
      repeat(length / kUnroll, [&](const Index& pass) {
        for (int i = 0; i < kUnroll; i++) consider((pass * kUnroll) + i);
      });
      for (int iteration = length - (length % kUnroll); iteration < length; iteration++) consider(iteration);
      innerLoops(tile, schedule_.itemAxes);
    });
  }

  /// A sample of the A operand picks the way. Near the threshold both cost about the same.
  void sparseOrDense(const Tile& tile) {
    constexpr int kSamples = 32;
    // Not a whole number, so exactly one of the two tests holds.
    constexpr float kFewestZeros = 0.55F * kSamples;
    int zeros = code_.literal(0);
    for (int i = 0; i < kSamples; i++) {
      const int sample = factorAt(schedule_.operandA, tile, i, 0, int64_t{i} * kernel_.reducedAxes[0].size / kSamples);
      const int isZero = code_.math(Math::selectEqual, {sample, code_.literal(0), code_.literal(1), code_.literal(0)});
      zeros = code_.math(Math::add, {zeros, isZero});
    }
    whenLess(code_.literal(kFewestZeros), zeros, [&] { sparseRows(tile); });
    whenLess(zeros, code_.literal(kFewestZeros), [&] { innerLoops(tile, schedule_.itemAxes); });
  }

  /// A work item has some rows of the outputs. It goes through all the terms in order, adds up those of its own rows in
  /// scratch memory, and then runs the epilogue. So no two threads write one row, and the totals stay in the cache.
  void scatter(Tile tile) {
    const Reduction& reduction = kernel_.reductions[0];
    const Index first = tile.origin[0];
    const int rows = tile.sizes[0];
    const int groups = kernel_.output.groupsPerRow();
    const int start = scratch();
    repeat(rows * groups, [&](const Index& group) { code_.storeScratch(start, group, code_.literal(0)); });

    repeat(kernel_.reducedAxes[0].size, [&](const Index& term) {
      Binding binding = call_;
      binding.set(kernel_.reducedAxes[0].variable, term);
      Binding scalars{binding.variables};
      const int row = code_.math(Math::sub, {code_.evaluate(reduction.row, scalars), code_.position(first)});
      const int limit = code_.position(rows);
      whenLess(code_.math(Math::selectLess, {row, code_.literal(0), limit, row}), limit, [&] {
        const Index own =
            code_.counter(builder().value({.code = IrOp::toIndex, .type = IrType::index, .operands = {row}}), rows);
        const int totals = scratch();
        repeat(groups, [&](const Index& group) {
          binding.set(kernel_.axes.back().variable, group * kLanes);
          const Index at = (own * groups) + group;
          const int update = code_.evaluate(reduction.factors[0], binding);
          code_.storeScratch(totals, at, code_.math(Math::add, {code_.loadScratch(totals, at), update}));
        });
      });
    });

    tile.totals = scratch();
    tile.firstTotal = first * groups;
    tile.sizes[0] = 1;
    repeat(rows, [&](const Index& row) {
      tile.origin[0] = first + row;
      whenLess(code_.position(tile.origin[0]), code_.position(kernel_.axes[0].size), [&] { innerLoops(tile, 1); });
    });
  }

  const Kernel& kernel_;
  const Schedule& schedule_;
  const Target& target_;
  Vectoriser code_;
  Binding call_;
  /// For each of the first places of the order, the tile that the work item has.
  std::vector<Index> itemTiles_;
};

}  // namespace

LoopIr lower(const Kernel& kernel, const Schedule& schedule, const Target& target) {
  return Lowering(kernel, schedule, target).run();
}

}  // namespace hg
