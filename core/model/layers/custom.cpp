// The layer that a user's function defines.
#include "model/custom/function.h"
#include "model/layer_builder.h"

namespace hg::layers {
namespace {

/// Bounds the time to compile.
constexpr int kMaxOperationsInModel = 4 * kMaxOperations;

struct Custom : Layer {
  TracedFunction function;

  void declare(Fields& f) override {
    f.title("CustomLayer",
            "What `defineLayer` gives. Spread it to add options. Those for matrices reach its weights of two or more "
            "axes.");
    function.addTo(f);
  }

  Result<Value> build(LayerBuilder& layer, Value /*x*/) const override {
    if (sizeOf(layer.inputs) != function.inputs.value_or(1)) {
      return layer.refuse("the number of its inputs is ", layer.inputs.size(), ", but its function was traced with ",
                          function.inputs.value_or(1), "; name as many in from as defineLayer's option inputs says");
    }
    Scope scope{.layer = &layer};
    for (const Flow& input : layer.inputs) {
      scope.names.push_back(function.inputs ? cat("x", scope.names.size()) : "x");
      scope.terms.push_back(argumentTerm(input));
    }
    const Applied applied = HG_TRY(applyFunction(function, layer.place, scope));
    if (layer.countOperations(sizeOf(function.operations)) > kMaxOperationsInModel) {
      return fail("tooLarge", layer.place.text, ": it takes the model's custom layers past the limit of ",
                  kMaxOperationsInModel, " operations in all; use fewer, or built-in layers");
    }
    HG_TRY(layer.reserve("widest tensor", {static_cast<int>(applied.widest)}));
    layer.countFlops(2 * applied.multiplyAdds);
    layer.lengths = applied.result.lengths;
    layer.isStreamable = !applied.crossesSteps;
    const Value y = applied.result.value;
    if (y.rank() - 1 > kMaxExampleRank) {
      return layer.refuse("its result ", exampleShape(y), " has more than ", kMaxExampleRank, " axes; reshape it");
    }
    return y.rank() > 1 ? y : reshape(y, {y.size(0), 1});
  }
};

}  // namespace

const LayerDef kCustom{.types = {"custom"},
                       .create = makeLayer<Custom>,
                       .maxInputs = kMaxPorts,
                       .hasMatrices = true,
                       .steps = StepRule::own};

}  // namespace hg::layers
