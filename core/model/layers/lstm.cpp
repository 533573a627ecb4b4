// The long short-term memory.
#include "model/layer_builder.h"
#include "model/layers/shared/recurrence.h"

namespace hg::layers {
namespace {

RecurrentState nextState(Value fromInput, Value fromState, RecurrentState state) {
  const Value gates = fromInput + fromState;  // Input, forget, candidate, output.
  const Value cell = (sigmoid(pick(gates, 1, 1)) * state.cell) + (sigmoid(pick(gates, 1, 0)) * tanh(pick(gates, 1, 2)));
  return {sigmoid(pick(gates, 1, 3)) * tanh(cell), cell};
}

struct Lstm : Recurrence {
  Result<Value> build(LayerBuilder& layer, Value x) const override {
    return recur(layer, x, {.gates = 4, .flops = 13, .hasCell = true, .onlyAddsMaps = true, .next = nextState});
  }
};

}  // namespace

const LayerDef kLstm{.types = {"lstm"},
                     .create = makeLayer<Lstm>,
                     .maxInputs = 3,
                     .hasMatrices = true,
                     .steps = StepRule::own,
                     .pytorch = {kRecurrentTensors}};

}  // namespace hg::layers
