// The sum of several values.
#include "model/layer_builder.h"
#include "model/layers/shared/joins.h"

namespace hg::layers {
namespace {

struct Add : Layer {
  void declare(Fields& f) override {
    f.title("AddLayer", "The sum of what `from` names. Shapes broadcast as in NumPy.", R"({"family": "join"})");
  }

  Result<Value> build(LayerBuilder& layer, Value /*x*/) const override { return addInputs(layer); }
};

}  // namespace

const LayerDef kAdd{.types = {"add"},
                    .create = makeLayer<Add>,
                    .minInputs = 2,
                    .maxInputs = kMaxPorts,
                    .steps = StepRule::own,
                    .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
