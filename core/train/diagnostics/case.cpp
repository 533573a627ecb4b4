#include "train/diagnostics/case.h"

#include <numeric>
#include <utility>

#include "base/random.h"
#include "model/noise.h"

namespace hg::doctor {
namespace {

/// The kept values of each tensor follow, and then the weights.
enum Blob : uint8_t { kRows, kBadRows, kBadKeys, kFirstTensor };

DataTensor readTensor(const Json& json, int rows) {
  DataTensor tensor{{{static_cast<TensorUse>(json["use"].integer()), json["index"].integer()}},
                    {},
                    {{rows, json["columns"].integer()}}};
  for (const Json& shard : json["shards"].items()) {
    const std::vector<Json>& shape = shard["shape"].items();
    const auto type = static_cast<ElementType>(shard["type"].integer());
    tensor.shards.push_back(
        {{shard["name"].string(), {shape[0].integer(), shape[1].integer()}, type, true}, shard["firstRow"].integer()});
  }
  return tensor;
}

}  // namespace

Result<Case> Case::read(const abi::Message& request) {
  const Json& chart = request.json["chart"];
  const auto floats = [&](size_t blob) { return abi::fromBlob<float>(request.blobs[blob]); };
  Case it;
  it.network = HG_TRY(parseModelGraph(chart["spec"]));
  const size_t firstWeight = kFirstTensor + chart["tensors"].items().size();
  require(request.blobs.size() == firstWeight + it.network.weights.size(), "a case comes with every weight");
  it.seed = static_cast<uint64_t>(chart["seed"].number());
  const bool hasOptimizer = !chart["optimizer"].isNull();
  it.optimizer = HG_TRY(parseOptimizer(hasOptimizer ? chart["optimizer"] : Json::object({{"type", "adam"}})));
  if (hasOptimizer) it.optimizer.setLearningRate(chart["rate"].number());
  it.config.batchSize = chart["batchSize"].integer();
  it.config.clipNorm = chart["clipNorm"].number();
  if (!chart["classWeights"].isNull()) HG_TRY(it.config.classWeights.read(chart["classWeights"], "classWeights", {}));

  it.examples.rows = chart["rows"].integer();
  for (const Json& tensor : chart["tensors"].items()) {
    const size_t blob = kFirstTensor + it.examples.tensors.size();
    it.examples.tensors.emplace_back(readTensor(tensor, it.examples.rows)).values = floats(blob);
  }
  it.rows = abi::fromBlob<int>(request.blobs[kRows]);
  if (it.rows.empty()) {
    it.rows.resize(chart["rows"].integer());
    std::iota(it.rows.begin(), it.rows.end(), 0);
  }
  Random(it.seed, RandomUse::doctor, 0).shuffle(it.rows);
  for (const float row : floats(kBadRows)) {
    if (row != kNoRow) it.badRows.push_back(static_cast<int>(row));
  }
  it.badKeys = floats(kBadKeys);
  for (size_t blob = firstWeight; blob < request.blobs.size(); ++blob) it.weights.push_back(floats(blob));
  return it;
}

Step Case::step(StepKind kind, int batch) const {
  return {kind, batch, examples.layout(), weightsEachOf(weighParts(network, examples, config.classWeights))};
}

Run Case::plan(const Step& step, std::vector<int> order) const {
  EpochIterator iterator;
  iterator.step = step;
  iterator.order = std::move(order);
  // At so quick a pace, it plans them all.
  return iterator.plan(weighParts(network, examples, config.classWeights), 0, 1e-9);
}

std::vector<float> Case::keys(const Step& step, int first) const {
  std::vector<float> table;
  for (int i = 0; i < step.maxSteps(); ++i) {
    for (const float key : randomKeys(seed, first + i)) table.push_back(key);
  }
  return table;
}

}  // namespace hg::doctor
