// The dense layer: a matrix and a bias along the last axis.
#include <array>

#include "model/layer_builder.h"

namespace hg::layers {
namespace {

struct Dense : Layer {
  int units = 1;
  bool bias = true;

  void declare(Fields& f) override {
    f.title("DenseLayer", "`x · weight + bias` along the last axis. The weight is `[in, units]`.",
            R"({"family": "basic", "start": {"units": 32, "activation": "relu"}})");
    f.add("units", units).range(1, kMaxExampleSize).required().help("The size of the output's last axis.");
    f.add("bias", bias).help("Whether to add a bias.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    const int features = x.size(-1);
    const Value y = matmul(x, HG_TRY(layer.matrix("weight", {features, units}, features, units)));
    layer.countFlops(y, (2 * features) + (bias ? 1 : 0));
    return bias ? y + HG_TRY(layer.weight("bias", {units})) : y;
  }
};

constexpr std::array kTorchTensors{TorchTensor{"weight", "weight", true}};

}  // namespace

const LayerDef kDense{.types = {"dense"},
                      .create = makeLayer<Dense>,
                      .hasMatrices = true,
                      .steps = StepRule::eachStep,
                      .pytorch = {kTorchTensors, FeatureOrder::projected}};

}  // namespace hg::layers
