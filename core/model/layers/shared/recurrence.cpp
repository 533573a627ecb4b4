// One product projects every step's input, and a scan then goes over the steps.
#include "model/layers/shared/recurrence.h"

#include <cmath>
#include <utility>

#include "graph/scan.h"
#include "model/padding.h"

namespace hg::layers {
namespace {

/// The state that the pass was given, or else the layer's input number `index`, or else zeros.
Result<Value> initialState(const LayerBuilder& layer, std::string_view role, int index, int units) {
  const Value x = layer.inputs[0].value;
  if (index >= sizeOf(layer.inputs)) return layer.initialState(role, constant(*x.graph(), 0, {x.size(0), units}));
  const auto [given, lengths] = layer.inputs[index];
  if (exampleShape(given) != Shape{units}) {
    return layer.refuse("its first ", role, " state, item ", index + 1, " of from, must be ", Shape{units}, " but is ",
                        exampleShape(given), "; pass it through a dense layer of ", units, " units");
  }
  if (lengths) return layer.refuse("its first ", role, " state is not a sequence; give no lengths for it");
  return layer.initialState(role, given);
}

}  // namespace

void Recurrence::declare(Fields& f) {
  f.title("RecurrentLayer",
          "A recurrence over `[steps, features]`, with PyTorch's equations. It starts from zeros, or with `from: [x, "
          "hidden]`, and for an LSTM `from: [x, hidden, cell]`, from other values of `[units]`.",
          R"({"family": "sequence", "start": {"units": 16}, "shows": ["sequence", "reverse"]})");
  f.add("units", units).range(1, kMaxExampleSize).required().help("The size of the state.");
  f.add("sequence", sequence)
      .help("Whether to give every step's state, `[steps, units]`, and not only the last, `[units]`.");
  f.add("reverse", reverse)
      .help("Whether to read from the last step to the first. A sequence keeps the input's order.");
  f.add("bias", bias).help("Whether to add biases.");
}

Result<Value> Recurrence::recur(LayerBuilder& layer, Value x, const RecurrentCell& cell) const {
  layer.isStreamable = !reverse;
  HG_TRY(layer.expectSpatial(x, 1));
  const int steps = x.size(1);
  const int features = x.size(2);
  HG_TRY(layer.reserve("gates", {steps, cell.gates, units}));

  // Gates get an axis of their own, so that each starts on a whole vector whatever the number of units.
  const int width = cell.gates * units;
  const auto matrix = [&](std::string_view role, int rows) -> Result<Value> {
    const Initializer usual{.spread = 1 / std::sqrt(units)};
    return reshape(HG_TRY(layer.matrix(role, {rows, width}, rows, width, usual)), {rows, cell.gates, units});
  };
  const auto offset = [&](std::string_view role) -> Result<Value> {
    return bias ? reshape(HG_TRY(layer.weight(role, {width})), {cell.gates, units}) : constant(*x.graph(), 0);
  };
  const Value inputWeight = HG_TRY(matrix("weight", features));
  const Value stateWeight = HG_TRY(matrix("recurrentWeight", units));
  Value inputBias = HG_TRY(offset("bias"));
  Value stateBias = HG_TRY(offset("recurrentBias"));
  if (cell.onlyAddsMaps) inputBias = inputBias + std::exchange(stateBias, constant(*x.graph(), 0));

  const Value fromInputs = contract("ntf,fgu->ntgu", x, inputWeight) + inputBias;
  layer.countFlops(fromInputs, (2 * (features + units)) + (bias ? 2 : 0));
  const Scan scan = beginScan(*x.graph(), steps, reverse);
  RecurrentState state{scanState(scan, HG_TRY(initialState(layer, "hidden", 1, units)))};
  if (cell.hasCell) state.cell = scanState(scan, HG_TRY(initialState(layer, "cell", 2, units)));
  layer.countFlops(state.hidden, int64_t{steps} * cell.flops);

  const Value fromState = contract("nh,hgu->ngu", state.hidden, stateWeight) + stateBias;
  RecurrentState next = cell.next(scanInput(scan, fromInputs, 1), fromState, state);
  if (layer.lengths) {
    // The state passes through padding unchanged, so a reversed sequence starts at its own last step.
    const Value time = scanInput(scan, iota(*x.graph(), {steps}, 0), 0);
    const Value isReal = less(time, alongBatch(layer.lengths, state.hidden));
    next.hidden = select(isReal, next.hidden, state.hidden);
    if (cell.hasCell) next.cell = select(isReal, next.cell, state.cell);
  }
  const Value last = scanCarry(scan, state.hidden, next.hidden);
  layer.finalState("hidden", last);
  if (cell.hasCell) layer.finalState("cell", scanCarry(scan, state.cell, next.cell));
  if (sequence) return scanOutput(scan, next.hidden, 1);
  layer.lengths = {};
  return last;
}

}  // namespace hg::layers
