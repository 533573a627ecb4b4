// Moves each example by a few cells, in training. Padding is zeros, so it reads as what lies outside a sequence.
#include <algorithm>

#include "model/layer_builder.h"
#include "model/layers/shared/draws.h"
#include "model/layers/shared/sliding.h"

namespace hg::layers {
namespace {

/// A shift reads every cell that it could take, so its cost grows with its reach.
constexpr int kMaxShift = 64;

/// Picks one tap of a window for each example. Unlike a gather, this has a gradient that costs as little as it does.
Value shiftAlong(const LayerBuilder& layer, Value x, int axis, int reach) {
  const int taps = (2 * reach) + 1;
  const Value shifted = unfold(x, {{.axis = axis, .positions = x.size(axis), .taps = taps, .offset = -reach}});
  // With 16 bits of the draw, the product is exact.
  const Value chosen = floor(floor(uniformForEach(layer, shifted) * 0x1p16) * (taps * 0x1p-16));
  return reduceSum(select(equal(iota(*x.graph(), shifted.shape(), -1), chosen), shifted, 0), {-1});
}

struct RandomShift : Layer {
  PerAxis most{.min = 0, .max = kMaxShift};

  void declare(Fields& f) override {
    f.title("RandomShiftLayer",
            "In training, moves each example by a random whole number of cells along each spatial axis. Zeros come in.",
            R"({"family": "regularizer", "start": {"max": 2}})");
    f.add("max", most).required().help("The most cells, in either direction, up to 64.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    if (!layer.training()) return x;
    const int axes = std::clamp(x.rank() - 2, 1, 2);
    HG_TRY(layer.expectSpatial(x, axes));
    const Shape reach = HG_TRY(most.along(axes, layer.place));
    for (int axis = 0; axis < axes; ++axis) {
      if (reach[axis] >= x.size(axis + 1)) {
        return layer.refuse("a shift of ", reach[axis], " could empty axis ", axis, " of ", exampleShape(x),
                            "; use a smaller max");
      }
      Shape choices = exampleShape(x);
      choices.push_back((2 * reach[axis]) + 1);
      HG_TRY(layer.reserve("windows", choices));
      if (reach[axis] > 0) x = shiftAlong(layer, x, axis + 1, reach[axis]);
    }
    return x;
  }
};

}  // namespace

const LayerDef kRandomShift{.types = {"randomShift"},
                            .create = makeLayer<RandomShift>,
                            .steps = StepRule::eachStep,
                            .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
