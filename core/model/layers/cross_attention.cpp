// Multi-head attention of one sequence to another, as PyTorch's MultiheadAttention with kdim and vdim.
#include <array>

#include "model/layer_builder.h"
#include "model/layers/shared/attention.h"

namespace hg::layers {
namespace {

struct CrossAttention : Attention {
  void declare(Fields& f) override {
    f.title("CrossAttentionLayer",
            "Multi-head attention with `from: [queries, context]`, or `[queries, keys, values]`. Each is "
            "`[steps, features]`, with steps and features of its own, and the output has the queries' shape.",
            R"({"family": "sequence"})");
    Attention::declare(f);
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    const Flow keys = layer.inputs[1];
    const Flow values = layer.inputs.back();
    layer.isStreamable = !keys.lengths && !values.lengths;
    for (const Flow& input : layer.inputs) HG_TRY(layer.expectSpatial(input.value, 1));
    if (keys.value.size(1) != values.value.size(1)) {
      return layer.refuse("has keys of ", exampleShape(keys.value), " and values of ", exampleShape(values.value),
                          "; give both the same steps");
    }
    if (!keys.lengths != !values.lengths)
      return layer.refuse("has lengths for only one of its keys and values; give both");
    const int features = x.size(2);
    const int width = HG_TRY(headWidth(layer, x, keys.value.size(1)));
    HG_TRY(layer.reserve("projections", {keys.value.size(1), features}));

    std::array parts{x, keys.value, values.value};
    constexpr std::array kRoles{"queryWeight", "keyWeight", "valueWeight"};
    for (int i = 0; i < 3; ++i) {
      const int rows = parts[i].size(2);
      const Value w =
          HG_TRY(layer.matrix(kRoles[i], {rows, features}, rows, features, Initializer::glorot(rows, features)));
      parts[i] = contract("ntf,fhd->nthd", parts[i], reshape(w, {rows, heads, width}));
      layer.countFlops(parts[i], (2 * rows) + (bias ? 1 : 0));
    }
    if (bias) {
      const Value biases = reshape(HG_TRY(layer.weight("bias", {3 * features})), {3, heads, width});
      for (int i = 0; i < 3; ++i) parts[i] = parts[i] + pick(biases, 0, i);
    }
    return attend(layer, {parts[0], parts[1], parts[2], layer.commonLengths(keys.lengths, values.lengths)});
  }
};

constexpr auto kTorchTensors = std::to_array<TorchTensor>({{"queryWeight", "q_proj_weight", true, "in_proj_weight"},
                                                           {"keyWeight", "k_proj_weight", true, "in_proj_weight"},
                                                           {"valueWeight", "v_proj_weight", true, "in_proj_weight"},
                                                           {"bias", "in_proj_bias"},
                                                           {"outputWeight", "out_proj.weight", true},
                                                           {"outputBias", "out_proj.bias"}});

}  // namespace

const LayerDef kCrossAttention{.types = {"crossAttention"},
                               .create = makeLayer<CrossAttention>,
                               .minInputs = 2,
                               .maxInputs = 3,
                               .hasMatrices = true,
                               .steps = StepRule::own,
                               .pytorch = {kTorchTensors}};

}  // namespace hg::layers
