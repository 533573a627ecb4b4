#include "nn/network.h"

#include <algorithm>

#include "base/options.h"
#include "nn/forward.h"

namespace hg {

int Network::classes() const {
  if (loss->targets == TargetKind::label) return output.back();
  return loss->targets == TargetKind::probability && elementCount(output) == 1 ? 2 : 0;
}

Result<Network> parseNetwork(const Json& spec) {
  Network network;
  Options options(spec, "spec", "invalidSpec");
  for (const double size : options.numbers("input", Range::whole(1, kMaxExampleSize), kMaxInputRank)) {
    network.input.push_back(static_cast<int>(size));
  }
  const Json& layers = options.raw("layers");
  if (!layers.isArray() || layers.items().empty()) options.expect("layers", "a list of at least one layer");
  options.has("loss");
  HG_TRY(options.finish());
  network.loss = HG_TRY(options.row("loss", losses()));
  if (elementCount(network.input) > kMaxExampleSize) {
    return fail("tooLarge", "spec: input ", network.input, " is past the limit of ", kMaxExampleSize,
                " values for one example; use smaller examples");
  }

  // A trial pass over one example meets every error that a real one could.
  Graph graph;
  Shape batch = network.input;
  batch.insert(batch.begin(), 1);
  Forward trial;
  network.output = exampleShape(HG_TRY(trial.apply(layers, graph.input({"x", batch}))));
  if (network.loss->targets == TargetKind::label && (network.output.size() != 1 || network.output[0] < 2)) {
    return options.refuse(network.loss->name, " expects one output for each of at least 2 classes, but got ",
                          network.output, "; end with a dense layer of that many units, or use binaryCrossEntropy");
  }
  network.spec = spec;
  network.weights = trial.weights();
  network.widest = std::max(trial.widest(), elementCount(network.input));
  return network;
}

Value forward(const Network& network, Value x) {
  const Result<Value> outputs = Forward().apply(network.spec["layers"], x);
  require(outputs.has_value(), "a checked spec builds");
  return *outputs;
}

}  // namespace hg
