// A learned vector for each id.
#include "model/layer_builder.h"
#include "model/layers/shared/tables.h"

namespace hg::layers {
namespace {

struct Embedding : Layer {
  int vocabulary = 1;
  int units = 1;

  void declare(Fields& f) override {
    f.title("EmbeddingLayer",
            "Turns ids `[...]` into vectors `[..., units]`. It reads one of the model's inputs, reshaped at most. The "
            "weight is `[vocabulary, units]`.",
            R"({"family": "sequence", "start": {"vocabulary": 256, "units": 16}})");
    f.add("vocabulary", vocabulary).range(1, kMaxExampleSize).required().help("Every id must be below this.");
    f.add("units", units).range(1, kMaxExampleSize).required().help("The size of each vector.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    HG_TRY(layer.expectIds(x, vocabulary));
    if (x.rank() > kMaxExampleRank) {
      return layer.refuse("expects ids of at most ", kMaxExampleRank - 1, " axes but got ", exampleShape(x),
                          "; add a reshape layer before it");
    }
    return gather(HG_TRY(layer.matrix("weight", {vocabulary, units}, vocabulary, units, kTableStart)), x);
  }
};

}  // namespace

const LayerDef kEmbedding{
    .types = {"embedding"}, .create = makeLayer<Embedding>, .hasMatrices = true, .steps = StepRule::eachValue};

}  // namespace hg::layers
