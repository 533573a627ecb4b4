// GRU and LSTM, with PyTorch's equations and its order of gates. Time is unrolled: one product projects every step's
// input, and each step picks its own, so that all steps run the same few kernels.
#include <cmath>

#include "graph/ops.h"
#include "model/layers/families.h"
#include "model/layers/spatial.h"

namespace hg::layers {
namespace {

/// Over all of a model's recurrences. Each step adds to the graph, and so to the time that compiling takes.
constexpr int kMaxUnrolledSteps = 512;

/// [batch, units] each. A GRU has no cell.
struct State {
  Value hidden;
  Value cell;
};

struct Cell {
  int gates;
  /// The arithmetic of next() for each unit.
  int flops;
  /// `fromInput` and `fromState` are the two affine maps, [batch, gates, units].
  State (*next)(Value fromInput, Value fromState, State state);
};

State nextOfGru(Value fromInput, Value fromState, State state) {
  const Value reset = sigmoid(pick(fromInput, 1, 0) + pick(fromState, 1, 0));
  const Value keep = sigmoid(pick(fromInput, 1, 1) + pick(fromState, 1, 1));
  const Value fresh = tanh(pick(fromInput, 1, 2) + (reset * pick(fromState, 1, 2)));
  return {fresh + (keep * (state.hidden - fresh)), {}};
}

State nextOfLstm(Value fromInput, Value fromState, State state) {
  const Value gates = fromInput + fromState;  // Input, forget, candidate, output.
  const Value cell = (sigmoid(pick(gates, 1, 1)) * state.cell) + (sigmoid(pick(gates, 1, 0)) * tanh(pick(gates, 1, 2)));
  return {sigmoid(pick(gates, 1, 3)) * tanh(cell), cell};
}

Result<Value> recur(Layer& layer, Value x, const Cell& cell) {
  Options& options = layer.options;
  const int units = options.integer("units", 1, kMaxExampleSize);
  const bool givesSequence = options.flag("sequence", false);
  const bool isReversed = options.flag("reverse", false);
  const bool hasBias = options.flag("bias", true);
  layer.readMatrixOptions();
  HG_TRY(options.finish());
  HG_TRY(expectSpatial(layer, x, 1));
  const int steps = x.size(1);
  const int features = x.size(2);
  layer.forward->unrolled += steps;
  if (layer.forward->unrolled > kMaxUnrolledSteps) {
    return fail("tooLarge", options.place(), ": its ", steps, " steps take the model's recurrences past the limit of ",
                kMaxUnrolledSteps, " in all; use shorter sequences, or a strided conv1d or a pool before it");
  }
  HG_TRY(layer.reserve("gates", {steps, cell.gates, units}));

  // Gates get an axis of their own, so that each starts on a whole vector whatever the number of units.
  const int width = cell.gates * units;
  const auto matrix = [&](std::string_view role, int rows) -> Result<Value> {
    const Initializer usual{.spread = 1 / std::sqrt(units)};
    return reshape(HG_TRY(layer.matrix(role, {rows, width}, rows, width, usual)), {rows, cell.gates, units});
  };
  const auto bias = [&](std::string_view role) -> Result<Value> {
    return hasBias ? reshape(HG_TRY(layer.weight(role, {width})), {cell.gates, units}) : constant(*x.graph, 0);
  };
  const Value inputWeight = HG_TRY(matrix("weight", features));
  const Value stateWeight = HG_TRY(matrix("recurrentWeight", units));
  const Value inputBias = HG_TRY(bias("bias"));
  const Value stateBias = HG_TRY(bias("recurrentBias"));

  const Value fromInputs = contract("ntf,fgu->ntgu", x, inputWeight) + inputBias;
  layer.countFlops(fromInputs, (2 * (features + units)) + (hasBias ? 2 : 0));
  const Value zeros = constant(*x.graph, 0, {x.size(0), units});
  layer.countFlops(zeros, int64_t{steps} * cell.flops);
  State state{zeros, zeros};
  std::vector<Value> sequence(steps);
  for (int i = 0; i < steps; ++i) {
    const int time = isReversed ? steps - 1 - i : i;
    const Value fromState = i == 0 ? broadcast(stateBias, {x.size(0), cell.gates, units})
                                   : contract("nh,hgu->ngu", state.hidden, stateWeight) + stateBias;
    state = cell.next(pick(fromInputs, 1, time), fromState, state);
    sequence[time] = state.hidden;
  }
  return givesSequence ? stack(sequence, 1) : state.hidden;
}

}  // namespace

Result<Value> gru(Layer& layer, Value x) { return recur(layer, x, {.gates = 3, .flops = 10, .next = nextOfGru}); }

Result<Value> lstm(Layer& layer, Value x) { return recur(layer, x, {.gates = 4, .flops = 13, .next = nextOfLstm}); }

}  // namespace hg::layers
