// Drives a Job as the host does, with the plain evaluator standing in for a device.
#pragma once

#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "graph/evaluate.h"
#include "train/job.h"

namespace hg::test {

inline std::vector<uint8_t> bytesOf(const std::vector<float>& values) {
  const auto* begin = reinterpret_cast<const uint8_t*>(values.data());
  return {begin, begin + (values.size() * sizeof(float))};
}

inline Json json(std::string_view text) { return Json::parse(text).value(); }

/// What the host says of an array.
inline Json tensorInfo(const Shape& shape, const char* type = "Float32Array") {
  return Json::object({{"shape", shape}, {"type", type}, {"length", elementCount(shape)}});
}

/// "code: message", or nothing for a success.
template <class T>
std::string problemOf(const Result<T>& result) {
  return result ? "" : cat(result.error().code(), ": ", result.error().message());
}

struct Data {
  Shape shape;
  std::vector<float> values;
};

struct Outcome {
  std::vector<double> losses;
  std::vector<double> accuracies;
  std::vector<double> predictions;
};

class Trainer {
 public:
  explicit Trainer(const Json& spec, uint64_t seed = 1) : model{parseModelGraph(spec).value(), {.seed = seed}} {
    int position = 0;
    for (const Weight& weight : model.network.weights) put(weight.name, initialValues(weight, seed, position++));
  }

  Outcome run(Task task, const Data& x, const Data& y = {}, const Json& options = Json::object()) {
    Job job = Job::create(task, model, options).value();
    Json data = Json::object({{"x", tensorInfo(x.shape)}, {"y", tensorInfo(y.shape)}});
    if (!sampleWeights.empty()) data.set("sampleWeights", tensorInfo({sizeOf(sampleWeights)}));
    EXPECT_EQ(problemOf(job.loader.supply(model.network, Role::main, data, target)), "");
    const std::vector<DataTensor>& tensors = job.loader.examples(Role::main).tensors;
    const auto valuesOf = [&](const DataTensor& tensor) -> const std::vector<float>& {
      if (tensor.key.use == TensorUse::sampleWeights) return sampleWeights;
      return tensor.key.use == TensorUse::inputs ? x.values : y.values;
    };
    for (int i = 0; i < sizeOf(tensors); ++i) {
      EXPECT_EQ(problemOf(job.loader.scan(model.network, Role::main, i, bytesOf(valuesOf(tensors[i])), 0)), "");
    }
    EXPECT_EQ(problemOf(job.stage(model)), "");
    Graph graph;
    buildStep(graph, model.network, job.loader.step());
    job.adopt(model);
    arrays.erase(kLog);
    for (const Source& source : graph.sources()) {
      if (!source.growable) arrays.try_emplace(source.name, elementCount(source.shape));
    }
    for (const DataTensor& tensor : tensors) upload(tensor, valuesOf(tensor));

    Outcome outcome;
    while (job.next() != Next::done) takeRun(job, graph, outcome);
    return outcome;
  }

  Model model;
  Arrays arrays;
  Target target;
  /// One for each example, or none.
  std::vector<float> sampleWeights;
  double msPerStep = 1;

 private:
  void put(const std::string& name, std::span<const float> values) {
    arrays[name].assign(values.begin(), values.end());
  }

  void upload(const ShardedTensor& tensor, std::span<const float> values) {
    for (const Shard& shard : tensor.shards) {
      const size_t columns = tensor.columns();
      put(shard.source.name, values.subspan(shard.firstRow * columns, shard.rows * columns));
    }
  }

  void takeRun(Job& job, const Graph& graph, Outcome& outcome) {
    Run run = job.plan(model, msPerStep);
    for (const auto& [name, values] : run.takeTables()) {
      // A table holds only the run's steps, and fills the start of its buffer.
      put(name, values);
      const auto source = std::ranges::find(graph.sources(), name, &Source::name);
      if (source != graph.sources().end()) arrays[name].resize(elementCount(source->shape));
    }
    for (int step = 0; step < run.steps; ++step) evaluate(graph, arrays, step);
    if (!job.loader.step().logs()) {
      const std::vector<double>& result = arrays[job.loader.step().results(model.network)[0].name];
      const int64_t count = run.examples * (sizeOf(result) / job.loader.step().batch);
      outcome.predictions.insert(outcome.predictions.end(), result.begin(), result.begin() + count);
      job.finish(model, {});
    } else if (const auto epoch =
                   job.finish(model, {std::vector<float>(arrays[kLog].begin(), arrays[kLog].end())}).epoch) {
      outcome.losses.push_back(epoch->sums.loss());
      outcome.accuracies.push_back(epoch->sums.accuracy());
    }
  }
};

}  // namespace hg::test
