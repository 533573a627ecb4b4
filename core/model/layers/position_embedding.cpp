// A learned vector for each position.
#include "model/layer_builder.h"
#include "model/layers/shared/tables.h"

namespace hg::layers {
namespace {

struct PositionEmbedding : Layer {
  void declare(Fields& f) override {
    f.title("PositionEmbeddingLayer", "Adds a learned vector for each position. The weight has the input's shape.",
            R"({"family": "sequence"})");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    layer.countFlops(x, 1);
    return x + HG_TRY(layer.matrix("weight", exampleShape(x), x.size(1), x.size(-1), kTableStart));
  }
};

}  // namespace

const LayerDef kPositionEmbedding{.types = {"positionEmbedding"},
                                  .create = makeLayer<PositionEmbedding>,
                                  .hasMatrices = true,
                                  .steps = StepRule::own,
                                  .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
