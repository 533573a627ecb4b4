#include "train/diagnostics/job_description.h"

#include <utility>

namespace hg::doctor {

void ShardDescription::declare(Fields& f) {
  f.add("name", source.name);
  f.add("shape", source.shape);
  f.add("type", source.type);
  f.add("growable", source.growable);
  f.add("firstRow", firstRow);
  f.add("rows", rows);
}

void TensorDescription::declare(Fields& f) {
  f.add("use", key.use);
  f.add("index", key.index);
  f.add("shape", shape);
  f.add("shards", shards);
  f.add("values", values);
}

void JobDescription::declare(Fields& f) {
  f.add("spec", spec);
  f.add("seed", seed);
  f.add("optimizer", optimizer);
  f.add("config", config);
  f.add("rowCount", rowCount);
  f.add("tensors", tensors);
  f.add("rows", rows);
  f.add("badRows", badRows);
  f.add("badKeys", badKeys);
}

JobDescription describeJob(const Model& model, Job& job, bool isNextStepBad) {
  const Settings& settings = job.settings();
  const Examples& examples = job.loader.examples(Role::main);
  Run bad = isNextStepBad ? job.plan(model, 0) : Run{};
  JobDescription description{
      .spec = model.network.spec,
      .seed = model.state.seed,
      .optimizer = settings.optimizer.value_or(model.state.optimizer.value_or(defaultOptimizer())),
      .config = settings.optimizer ? settings.config : model.state.config,
      .rowCount = examples.rows,
      .rows = job.loader.rows(),
      .badRows = std::move(bad.rows),
      .badKeys = std::move(bad.keys)};
  // Only with the job's own class weights are the labels kept.
  description.config.classWeights = settings.config.classWeights;
  for (const DataTensor& tensor : examples.tensors) {
    TensorDescription& described = description.tensors.emplace_back(tensor.key, tensor.info.shape);
    described.values = tensor.values;
    for (const Shard& shard : tensor.shards) described.shards.push_back({shard});
  }
  return description;
}

}  // namespace hg::doctor
