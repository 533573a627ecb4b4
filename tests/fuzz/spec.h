// A spec that is accepted must also build, and have gradients.
#pragma once

#include <tuple>

#include "fuzz/fuzz.h"
#include "model/lengths.h"
#include "model/subgraph.h"
#include "model/summary.h"
#include "train/job.h"

namespace hg::fuzz {

/// With padding, with one step, and cut at its first layer, a model must be built or refused.
inline void tryVariants(const ModelGraph& network) {
  std::ignore = planLengths(network, std::vector(network.inputs.size(), true));
  std::ignore = withSteps(network, std::vector(network.inputs.size(), 1), "");
  std::ignore = subgraph(network, std::vector{network.layers[0].name}, "", "");
}

inline Result<> trySpec(Bytes input) {
  const Model model{HG_TRY(parseModelGraph(HG_TRY(Json::parse(asText(input)))))};
  const ModelGraph& network = model.network;
  summarize(network);
  tryVariants(network);

  const auto describe = [](Shape shape, const char* type) {
    shape.insert(shape.begin(), 2);
    return Json::object({{"shape", shape}, {"type", type}, {"length", elementCount(shape)}});
  };
  // A part with no name is the plain tensor itself.
  const auto put = [](Json& all, const std::string& name, const Json& tensor) {
    if (name.empty()) all = tensor;
    if (!name.empty()) all.set(name, tensor);
  };
  Json x = Json::object();
  Json y = Json::object();
  for (const auto& [name, shape, vocabulary] : network.inputs) {
    put(x, name, describe(shape, vocabulary > 0 ? "Int32Array" : "Float32Array"));
  }
  for (const ModelOutput& output : network.outputs) {
    if (output.hasLoss) put(y, output.name, describe(output.loss.target, "Float32Array"));
  }
  const Json data = Json::object({{"x", x}, {"y", y}});
  Job job = HG_TRY(Job::create(Task::fit, model, Json::object({{"batchSize", 2}})));
  HG_TRY(job.loader.supply(network, Role::main, data, Target{}));
  HG_TRY(job.stage(model));
  Graph graph;
  buildStep(graph, network, job.loader.step(), false);
  return {};
}

}  // namespace hg::fuzz
