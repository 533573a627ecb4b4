#include "nn/network.h"

#include <algorithm>

#include "base/options.h"
#include "nn/forward.h"
#include "nn/noise.h"

namespace hg {

Result<Network> parseNetwork(const Json& spec) {
  Network network;
  Options options(spec, "spec", "invalidSpec");
  for (const double size : options.numbers("input", Range::whole(1, kMaxExampleSize), kMaxExampleRank)) {
    network.input.push_back(static_cast<int>(size));
  }
  const Json& layers = options.raw("layers");
  if (!layers.isArray() || layers.items().empty()) options.expect("layers", "a list of at least one layer");
  options.has("loss");
  HG_TRY(options.finish());
  if (elementCount(network.input) > kMaxExampleSize) {
    return fail("tooLarge", "spec: input ", network.input, " is past the limit of ", kMaxExampleSize,
                " values for one example; use smaller examples");
  }

  // A trial pass over one example meets every error that a real one could.
  Graph graph;
  Shape batch = network.input;
  batch.insert(batch.begin(), 1);
  const Value x = graph.input({"x", batch});
  Forward trial(x, {.training = true, .keys = graph.input({"keys", {kRandomKeys}})});
  network.output = exampleShape(HG_TRY(trial.apply(layers, x)));
  network.loss = HG_TRY(parseLoss(spec["loss"], network.output));
  if (network.loss.name == "binaryCrossEntropy" && layers.items().back()["activation"].string() == "sigmoid") {
    return options.refuse("the last layer ends in a sigmoid, so every prediction would be above 0.5; leave it out, ",
                          "since binaryCrossEntropy and predict apply it");
  }
  network.spec = spec;
  network.weights = trial.weights;
  network.layers = trial.layers;
  network.vocabulary = trial.vocabulary;
  network.isRandom = trial.streams > 0;
  network.widest = std::max(trial.widest, network.loss.widest);
  return network;
}

Forwarded forward(const Network& network, Value x, const Pass& pass) {
  Forward walk(x, pass);
  const Result<Value> output = walk.apply(network.spec["layers"], x);
  require(output.has_value(), "a checked spec builds");
  walk.result.output = *output;
  return walk.result;
}

}  // namespace hg
