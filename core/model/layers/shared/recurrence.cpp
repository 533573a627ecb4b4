// Time is unrolled: one product projects every step's input, and each step picks its own, so that all steps run the
// same few kernels.
#include "model/layers/shared/recurrence.h"

#include <cmath>

namespace hg::layers {

void Recurrence::declare(Fields& f) {
  f.title("RecurrentLayer", "A recurrence over `[steps, features]`, with PyTorch's equations.",
          R"({"family": "sequence", "start": {"units": 16}, "shows": ["sequence", "reverse"]})");
  f.add("units", units).range(1, kMaxExampleSize).required().help("The size of the state.");
  f.add("sequence", sequence)
      .help("Whether to give every step's state, `[steps, units]`, and not only the last, `[units]`.");
  f.add("reverse", reverse)
      .help("Whether to read from the last step to the first. A sequence keeps the input's order.");
  f.add("bias", bias).help("Whether to add biases.");
}

Result<Value> Recurrence::recur(LayerBuilder& layer, Value x, const RecurrentCell& cell) const {
  // Each step adds to the graph, and so to the time that compiling takes.
  constexpr int kMaxUnrolledSteps = 512;
  HG_TRY(layer.expectSpatial(x, 1));
  const int steps = x.size(1);
  const int features = x.size(2);
  if (steps > kMaxUnrolledSteps) {
    return fail("tooLarge", layer.place.text, ": its ", steps, " steps are past the limit of ", kMaxUnrolledSteps,
                "; use shorter sequences, or a strided conv1d or a pool before it");
  }
  HG_TRY(layer.reserve("gates", {steps, cell.gates, units}));

  // Gates get an axis of their own, so that each starts on a whole vector whatever the number of units.
  const int width = cell.gates * units;
  const auto matrix = [&](std::string_view role, int rows) -> Result<Value> {
    const Initializer usual{.spread = 1 / std::sqrt(units)};
    return reshape(HG_TRY(layer.matrix(role, {rows, width}, rows, width, usual)), {rows, cell.gates, units});
  };
  const auto offset = [&](std::string_view role) -> Result<Value> {
    return bias ? reshape(HG_TRY(layer.weight(role, {width})), {cell.gates, units}) : constant(*x.graph, 0);
  };
  const Value inputWeight = HG_TRY(matrix("weight", features));
  const Value stateWeight = HG_TRY(matrix("recurrentWeight", units));
  const Value inputBias = HG_TRY(offset("bias"));
  const Value stateBias = HG_TRY(offset("recurrentBias"));

  const Value fromInputs = contract("ntf,fgu->ntgu", x, inputWeight) + inputBias;
  layer.countFlops(fromInputs, (2 * (features + units)) + (bias ? 2 : 0));
  const Value zeros = constant(*x.graph, 0, {x.size(0), units});
  layer.countFlops(zeros, int64_t{steps} * cell.flops);
  RecurrentState state{zeros, zeros};
  std::vector<Value> states(steps);
  for (int i = 0; i < steps; ++i) {
    const int time = reverse ? steps - 1 - i : i;
    const Value fromState = i == 0 ? broadcast(stateBias, {x.size(0), cell.gates, units})
                                   : contract("nh,hgu->ngu", state.hidden, stateWeight) + stateBias;
    state = cell.next(pick(fromInputs, 1, time), fromState, state);
    states[time] = state.hidden;
  }
  return sequence ? stack(states, 1) : state.hidden;
}

}  // namespace hg::layers
