// The gated recurrent unit.
#include "model/layer_builder.h"
#include "model/layers/shared/recurrence.h"

namespace hg::layers {
namespace {

RecurrentState nextState(Value fromInput, Value fromState, RecurrentState state) {
  const Value reset = sigmoid(pick(fromInput, 1, 0) + pick(fromState, 1, 0));
  const Value keep = sigmoid(pick(fromInput, 1, 1) + pick(fromState, 1, 1));
  const Value fresh = tanh(pick(fromInput, 1, 2) + (reset * pick(fromState, 1, 2)));
  return {fresh + (keep * (state.hidden - fresh))};
}

struct Gru : Recurrence {
  Result<Value> build(LayerBuilder& layer, Value x) const override {
    return recur(layer, x, {.gates = 3, .flops = 10, .next = nextState});
  }
};

}  // namespace

const LayerDef kGru{.types = {"gru"},
                    .create = makeLayer<Gru>,
                    .maxInputs = 2,
                    .hasMatrices = true,
                    .steps = StepRule::own,
                    .pytorch = {kRecurrentTensors}};

}  // namespace hg::layers
