// Several values side by side.
#include "model/layer_builder.h"
#include "model/layers/shared/joins.h"

namespace hg::layers {
namespace {

struct Concat : Layer {
  void declare(Fields& f) override {
    f.title("ConcatLayer", "Joins what `from` names along the last axis. Their other axes must agree.",
            R"({"family": "join"})");
  }

  Result<Value> build(LayerBuilder& layer, Value /*x*/) const override { return concatInputs(layer); }
};

}  // namespace

const LayerDef kConcat{.types = {"concat"},
                       .create = makeLayer<Concat>,
                       .minInputs = 2,
                       .maxInputs = kMaxPorts,
                       .steps = StepRule::own,
                       .pytorch = {.features = FeatureOrder::concatenated}};

}  // namespace hg::layers
