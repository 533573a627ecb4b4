// The layer that a user's function defines.
#include "model/custom/function.h"
#include "model/layer_builder.h"

namespace hg::layers {
namespace {

/// Bounds the time to compile.
constexpr int kMaxOperationsInModel = 4 * kMaxOperations;

struct Custom : Layer {
  Json function;

  void declare(Fields& f) override {
    f.title("CustomLayer",
            "What `defineLayer` gives. Spread it to add options; those for matrices reach its weights of two or more "
            "axes.");
    f.add("function", function).typeScript("TracedFunction").help("The operations that tracing recorded.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    const Applied applied = HG_TRY(applyFunction(function, layer.place.text, {x.graph, &layer, {"x"}, {{x, true}}}));
    if (layer.countOperations(sizeOf(function["operations"].items())) > kMaxOperationsInModel) {
      return fail("tooLarge", layer.place.text, ": it takes the model's custom layers past the limit of ",
                  kMaxOperationsInModel, " operations in all; use fewer, or built-in layers");
    }
    HG_TRY(layer.reserve("widest tensor", {static_cast<int>(applied.widest)}));
    layer.countFlops(constant(*x.graph, 0, {1, 1}), 2 * applied.multiplyAdds);
    const Value y = applied.result;
    if (y.rank() - 1 > kMaxExampleRank) {
      return layer.refuse("its result ", exampleShape(y), " has more than ", kMaxExampleRank, " axes; reshape it");
    }
    return y.rank() > 1 ? y : reshape(y, {y.size(0), 1});
  }
};

}  // namespace

const LayerDef kCustom{.types = {"custom"}, .create = makeLayer<Custom>, .hasMatrices = true};

}  // namespace hg::layers
