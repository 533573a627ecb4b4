// A block that adds its layers' output to its input.
#include "model/layer_builder.h"
#include "model/layers/shared/joins.h"
#include "model/spec.h"

namespace hg::layers {
namespace {

struct Residual : Layer {
  LayerList body{.mayBeEmpty = false};
  LayerList shortcut;

  void declare(Fields& f) override {
    f.title("ResidualLayer", "`layers(x) + shortcut(x)`, which must have one shape.",
            R"({"family": "block", "start": {"layers": [{"type": "layerNorm", "activation": "relu"}]}})");
    f.add("layers", body).required().help("The main path.");
    f.add("shortcut", shortcut).help("The other path. Default: none, which adds the input itself.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    const Value skipped = layer.inputs[1].value;
    if (x.shape() == skipped.shape()) return addInputs(layer);
    return layer.refuse("its layers give ", exampleShape(x), ", which cannot be added to ", exampleShape(skipped),
                        "; keep the shape, or give a shortcut that changes it in the same way");
  }
};

}  // namespace

const LayerDef kResidual{.types = {"residual"},
                         .create = makeLayer<Residual>,
                         .steps = StepRule::own,
                         .branches = {"layers", "shortcut"},
                         .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
