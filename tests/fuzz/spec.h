// A spec that is accepted must also build, and have gradients.
#pragma once

#include "fuzz/fuzz.h"
#include "nn/network.h"
#include "train/job.h"

namespace hg::fuzz {

inline Result<> trySpec(Bytes input) {
  const Model model{HG_TRY(parseNetwork(HG_TRY(Json::parse(asText(input)))))};
  const Network& network = model.network;
  summarize(network);

  const auto describe = [](Shape shape, const char* type) {
    shape.insert(shape.begin(), 2);
    return Json::object({{"shape", shape}, {"type", type}, {"length", elementCount(shape)}});
  };
  const Json data =
      Json::object({{"x", describe(network.input, network.vocabulary > 0 ? "Int32Array" : "Float32Array")},
                    {"y", describe(network.loss.target, "Float32Array")}});
  Job job = HG_TRY(Job::create(Task::fit, model, Json::object({{"batchSize", 2}})));
  HG_TRY(job.supply(network, Role::main, data, Target{}));
  HG_TRY(job.stage(model));
  Graph graph;
  buildStep(graph, network, job.step(), false);
  return {};
}

}  // namespace hg::fuzz
