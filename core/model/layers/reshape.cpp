// Gives an example's values a new shape.
#include <algorithm>

#include "model/layer_builder.h"
#include "model/layers/shared/reshaping.h"

namespace hg::layers {
namespace {

struct Reshape : Layer {
  Shape shape;

  void declare(Fields& f) override {
    f.title("ReshapeLayer", "Gives an example's values a new shape, in the same order.",
            R"({"family": "basic", "start": {"shape": [-1, 1]}})");
    f.add("shape", shape)
        .range(-1, kMaxExampleSize)
        .length(1, kMaxExampleRank)
        .required()
        .help("One size may be -1, for whatever is left.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    if (!layer.node.output.empty()) return reshapeAsBefore(layer, x);
    if (std::ranges::count(shape, 0) > 0 || std::ranges::count(shape, -1) > 1) {
      return layer.place.mustBe("shape", "a list of sizes from 1, of which one may be -1", shape);
    }
    const int64_t count = elementCount(exampleShape(x));
    Shape sizes = shape;
    if (const auto open = std::ranges::find(sizes, -1); open != sizes.end()) {
      *open = 1;
      *open = static_cast<int>(std::max<int64_t>(count / elementCount(sizes), 1));
    }
    if (elementCount(sizes) != count) {
      return layer.refuse("cannot turn ", exampleShape(x), " into ", quote(shape), "; give sizes whose product is ",
                          count);
    }
    return reshape(x, batchShape(x, sizes));
  }
};

}  // namespace

const LayerDef kReshape{.types = {"reshape"},
                        .create = makeLayer<Reshape>,
                        .steps = StepRule::own,
                        .pytorch = {.features = FeatureOrder::reshaped}};

}  // namespace hg::layers
