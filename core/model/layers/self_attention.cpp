// Multi-head attention of a sequence to itself.
#include <array>

#include "model/layer_builder.h"
#include "model/layers/shared/attention.h"

namespace hg::layers {
namespace {

struct SelfAttention : Attention {
  bool causal = false;

  void declare(Fields& f) override {
    f.title("SelfAttentionLayer",
            "Multi-head self-attention over `[steps, features]`, with its input and output projections.",
            R"({"family": "sequence", "start": {"heads": 1}, "shows": ["causal"]})");
    Attention::declare(f);
    f.add("causal", causal).help("Whether a step sees only itself and earlier steps.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    HG_TRY(layer.expectSpatial(x, 1));
    const int features = x.size(2);
    const int width = HG_TRY(headWidth(layer, x, x.size(1)));
    HG_TRY(layer.reserve("projections", {x.size(1), 3, features}));

    // p is the part (query, key or value), h the head, and d a feature of that head.
    const Value inward = HG_TRY(layer.matrix("weight", {features, 3 * features}, features, 3 * features,
                                             Initializer::glorot(features, 3 * features)));
    Value parts = contract("ntf,fphd->ntphd", x, reshape(inward, {features, 3, heads, width}));
    if (bias) parts = parts + reshape(HG_TRY(layer.weight("bias", {3 * features})), {3, heads, width});
    layer.countFlops(parts, (2 * features) + (bias ? 1 : 0));
    return attend(layer, {pick(parts, 2, 0), pick(parts, 2, 1), pick(parts, 2, 2), layer.lengths, causal});
  }
};

constexpr auto kTorchTensors = std::to_array<TorchTensor>({{"weight", "in_proj_weight", true},
                                                           {"bias", "in_proj_bias"},
                                                           {"outputWeight", "out_proj.weight", true},
                                                           {"outputBias", "out_proj.bias"}});

}  // namespace

const LayerDef kSelfAttention{.types = {"selfAttention"},
                              .create = makeLayer<SelfAttention>,
                              .hasMatrices = true,
                              .steps = StepRule::own,
                              .pytorch = {kTorchTensors}};

}  // namespace hg::layers
