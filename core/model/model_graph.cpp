#include "model/model_graph.h"

#include <algorithm>

#include "base/options.h"
#include "model/forward.h"
#include "model/noise.h"

namespace hg {

Result<ModelGraph> parseModelGraph(const Json& spec) {
  ModelGraph network{.inputs = {{"input"}}, .outputs = {{"output"}}};
  Options options(spec, "spec", "invalidSpec");
  for (const double size : options.numbers("input", Range::whole(1, kMaxExampleSize), kMaxExampleRank)) {
    network.inputs[0].shape.push_back(static_cast<int>(size));
  }
  const Json& layers = options.raw("layers");
  if (!layers.isArray() || layers.items().empty()) options.expect("layers", "a list of at least one layer");
  options.has("loss");
  HG_TRY(options.finish());
  if (elementCount(network.inputs[0].shape) > kMaxExampleSize) {
    return fail("tooLarge", "spec: input ", network.inputs[0].shape, " is past the limit of ", kMaxExampleSize,
                " values for one example; use smaller examples");
  }

  // A trial pass over one example meets every error that a real one could.
  Graph graph;
  Shape batch = network.inputs[0].shape;
  batch.insert(batch.begin(), 1);
  const Value x = graph.input({"x", batch});
  Forward trial(x, {.training = true, .keys = graph.input({"keys", {kRandomKeys}})});
  network.outputs[0].shape = exampleShape(HG_TRY(trial.apply(layers, x)));
  network.outputs[0].loss = HG_TRY(parseLoss(spec["loss"], network.outputs[0].shape));
  if (network.outputs[0].loss.name == "binaryCrossEntropy" &&
      layers.items().back()["activation"].string() == "sigmoid") {
    return options.refuse("the last layer ends in a sigmoid, so every prediction would be above 0.5; leave it out, ",
                          "since binaryCrossEntropy and predict apply it");
  }
  network.spec = spec;
  network.weights = trial.weights;
  network.layers = trial.layers;
  network.inputs[0].vocabulary = trial.vocabulary;
  network.isRandom = trial.streams > 0;
  network.widest = std::max(trial.widest, network.outputs[0].loss.widest);
  return network;
}

Forwarded forward(const ModelGraph& network, const std::vector<Flow>& inputs, const Pass& pass) {
  const Value x = inputs[0].value;
  Forward walk(x, pass);
  const Result<Value> output = walk.apply(network.spec["layers"], x);
  require(output.has_value(), "a checked spec builds");
  walk.result.outputs = {{*output}};
  return walk.result;
}

}  // namespace hg
