// The product of several values, element by element.
#include "model/layer_builder.h"
#include "model/layers/shared/joins.h"

namespace hg::layers {
namespace {

struct Multiply : Layer {
  void declare(Fields& f) override {
    f.title("MultiplyLayer", "The product of what `from` names, element by element. Shapes broadcast as in NumPy.",
            R"({"family": "join"})");
  }

  Result<Value> build(LayerBuilder& layer, Value /*x*/) const override { return multiplyInputs(layer); }
};

}  // namespace

const LayerDef kMultiply{.types = {"multiply"},
                         .create = makeLayer<Multiply>,
                         .minInputs = 2,
                         .maxInputs = kMaxPorts,
                         .steps = StepRule::own,
                         .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
