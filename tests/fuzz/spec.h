// A spec that is accepted must also build, and have gradients.
#pragma once

#include "fuzz/fuzz.h"
#include "model/model_graph.h"
#include "model/summary.h"
#include "train/job.h"

namespace hg::fuzz {

inline Result<> trySpec(Bytes input) {
  const Model model{HG_TRY(parseModelGraph(HG_TRY(Json::parse(asText(input)))))};
  const ModelGraph& network = model.network;
  summarize(network);

  const auto describe = [](Shape shape, const char* type) {
    shape.insert(shape.begin(), 2);
    return Json::object({{"shape", shape}, {"type", type}, {"length", elementCount(shape)}});
  };
  const Json data = Json::object(
      {{"x", describe(network.inputs[0].shape, network.inputs[0].vocabulary > 0 ? "Int32Array" : "Float32Array")},
       {"y", describe(network.outputs[0].loss.target, "Float32Array")}});
  Job job = HG_TRY(Job::create(Task::fit, model, Json::object({{"batchSize", 2}})));
  HG_TRY(job.loader.supply(network, Role::main, data, Target{}));
  HG_TRY(job.stage(model));
  Graph graph;
  buildStep(graph, network, job.loader.step(), false);
  return {};
}

}  // namespace hg::fuzz
