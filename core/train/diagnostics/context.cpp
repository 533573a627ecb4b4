#include "train/diagnostics/context.h"

#include <numeric>
#include <utility>

#include "base/random.h"
#include "model/noise.h"

namespace hg::doctor {

Result<Context> Context::create(const JobDescription& job, std::vector<std::vector<float>> weights) {
  Context context{.network = HG_TRY(parseModelGraph(job.spec)),
                  .seed = job.seed,
                  .optimizer = job.optimizer,
                  .config = job.config,
                  .rows = job.rows,
                  .badKeys = job.badKeys,
                  .weights = std::move(weights)};
  require(context.weights.size() == context.network.weights.size(), "the doctor is given every weight");
  context.examples.rows = job.rowCount;
  for (const TensorDescription& described : job.tensors) {
    DataTensor& tensor = context.examples.tensors.emplace_back();
    tensor.key = described.key;
    tensor.shards.assign(described.shards.begin(), described.shards.end());
    tensor.info.shape = described.shape;
    tensor.values = described.values;
  }
  if (context.rows.empty()) {
    context.rows.resize(job.rowCount);
    std::iota(context.rows.begin(), context.rows.end(), 0);
  }
  Random(context.seed, RandomUse::doctor, 0).shuffle(context.rows);
  for (const float row : job.badRows) {
    if (row != kNoRow) context.badRows.push_back(static_cast<int>(row));
  }
  return context;
}

Step Context::step(StepKind kind, int batch) const {
  return {.kind = kind, .batch = batch, .data = examples.layout(), .weightsEach = weightsEachOf(lossWeights())};
}

Run Context::plan(const Step& step, std::vector<int> order, int firstStep) const {
  EpochIterator iterator;
  iterator.step = step;
  iterator.order = std::move(order);
  // At so quick a pace, it plans all the steps.
  Run run = iterator.plan(lossWeights(), 0, 1e-9);
  for (int i = 0; network.isRandom && i < step.maxSteps(); ++i) {
    for (const float key : randomKeys(seed, firstStep + i)) run.keys.push_back(key);
  }
  return run;
}

Tensors tablesOf(Run run) {
  Tensors tables;
  for (auto& [name, values] : run.takeTables()) tables[name] = std::move(values);
  return tables;
}

}  // namespace hg::doctor
