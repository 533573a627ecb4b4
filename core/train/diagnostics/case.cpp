#include "train/diagnostics/case.h"

#include <numeric>
#include <utility>

#include "base/random.h"
#include "model/noise.h"

namespace hg::doctor {
namespace {

enum Blob : uint8_t { kRows, kSampleWeights, kAnswers, kBadRows, kBadKeys, kFirstWeight };

std::vector<Page> readPages(const Json& list) {
  std::vector<Page> pages;
  for (const Json& page : list.items()) {
    const std::vector<Json>& shape = page["shape"].items();
    const auto type = static_cast<ElementType>(page["type"].integer());
    pages.push_back(
        {{page["name"].string(), {shape[0].integer(), shape[1].integer()}, type, true}, page["firstRow"].integer()});
  }
  return pages;
}

}  // namespace

Result<Case> Case::read(const abi::Message& request) {
  const Json& chart = request.json["chart"];
  const auto floats = [&](size_t blob) { return abi::fromBlob<float>(request.blobs[blob]); };
  Case it;
  it.network = HG_TRY(parseModelGraph(chart["spec"]));
  require(request.blobs.size() == kFirstWeight + it.network.weights.size(), "a case comes with every weight");
  it.seed = static_cast<uint64_t>(chart["seed"].number());
  const bool hasOptimizer = !chart["optimizer"].isNull();
  it.optimizer = HG_TRY(parseOptimizer(hasOptimizer ? chart["optimizer"] : Json::object({{"type", "adam"}})));
  if (hasOptimizer) it.optimizer.setLearningRate(chart["rate"].number());
  it.config.batchSize = chart["batchSize"].integer();
  it.config.clipNorm = chart["clipNorm"].number();
  for (const Json& weight : chart["classWeights"].items()) it.config.classWeights.push_back(weight.number());

  it.examples.xPages = readPages(chart["x"]);
  it.examples.yPages = readPages(chart["y"]);
  it.examples.weights = floats(kSampleWeights);
  it.examples.targets = floats(kAnswers);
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
  for (size_t blob = kFirstWeight; blob < request.blobs.size(); ++blob) it.weights.push_back(floats(blob));
  return it;
}

Sweep Case::sweep(Step::Kind kind, int batch, std::vector<int> order) const {
  Sweep sweep;
  sweep.step = {.kind = kind,
                .batch = batch,
                .x = examples.xPages,
                .y = examples.yPages,
                .sharesEach = config.classWeights.empty() ? 1 : network.outputs[0].loss.terms};
  sweep.order = std::move(order);
  sweep.classWeights = config.classWeights;
  return sweep;
}

std::vector<float> Case::keys(const Step& step, int first) const {
  std::vector<float> table;
  for (int i = 0; i < step.maxSteps(); ++i) {
    for (const float key : randomKeys(seed, first + i)) table.push_back(key);
  }
  return table;
}

}  // namespace hg::doctor
