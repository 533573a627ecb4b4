// Mirrors half of the examples, in training.
#include "model/layer_builder.h"
#include "model/layers/shared/draws.h"
#include "model/padding.h"

namespace hg::layers {
namespace {

Value flipAlong(const LayerBuilder& layer, Value x, int axis) {
  std::vector<Stride> strides(x.rank());
  const int size = x.size(axis);
  strides[axis] = {.start = size - 1, .step = -1};
  const Value isFlipped = less(uniformForEach(layer, x), 0.5);
  Value flipped = slice(x, x.shape(), strides);
  // The padding has come to the front.
  if (axis == 1 && layer.lengths) flipped = shiftSteps(flipped, size - layer.lengths, 1 - size);
  return select(isFlipped, flipped, x);
}

struct RandomFlip : Layer {
  enum class Direction : uint8_t { horizontal, vertical, both };
  Direction direction = Direction::horizontal;

  void declare(Fields& f) override {
    f.title("RandomFlipLayer", "In training, mirrors half of the examples. A series is reversed.",
            R"({"family": "regularizer", "shows": ["direction"]})");
    f.add("direction", direction)
        .oneOf({"horizontal", "vertical", "both"})
        .help("`'horizontal'` is the axis before the channels. `'both'` decides each direction apart.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    if (!layer.training()) return x;
    const bool isVertical = direction != Direction::horizontal;
    HG_TRY(layer.expectSpatial(x, x.rank() == 3 && !isVertical ? 1 : 2));
    if (direction != Direction::vertical) x = flipAlong(layer, x, x.rank() - 2);
    return isVertical ? flipAlong(layer, x, 1) : x;
  }
};

}  // namespace

const LayerDef kRandomFlip{.types = {"randomFlip"},
                           .create = makeLayer<RandomFlip>,
                           .steps = StepRule::eachStep,
                           .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
