#include "train/diagnostics/chart.h"

namespace hg {
namespace {

Json describe(const DataTensor& tensor) {
  Json shards = Json::array();
  for (const auto& [source, firstRow, rows] : tensor.shards) {
    shards.push(Json::object({{"name", source.name},
                              {"shape", source.shape},
                              {"type", static_cast<int>(source.type)},
                              {"firstRow", firstRow}}));
  }
  return Json::object({{"use", static_cast<int>(tensor.key.use)},
                       {"index", tensor.key.index},
                       {"columns", tensor.info.columns()},
                       {"shards", shards}});
}

}  // namespace

abi::Message chartOf(const Model& model, Job& job, bool nextBatch) {
  const Examples& examples = job.loader.examples(Role::main);
  const Run run = nextBatch ? job.plan(model, 0) : Run{};
  const FitConfig& config = job.settings().optimizer ? job.settings().config : model.state.config;
  const auto& optimizer = job.settings().optimizer ? job.settings().optimizer : model.state.optimizer;
  Json tensors = Json::array();
  std::vector<abi::Bytes> blobs{abi::toBlob(job.loader.rows()), abi::toBlob(run.rows), abi::toBlob(run.keys)};
  for (const DataTensor& tensor : examples.tensors) {
    tensors.push(describe(tensor));
    blobs.push_back(abi::toBlob(tensor.values));
  }
  return {Json::object({{"spec", model.network.spec},
                        {"seed", model.state.seed},
                        {"optimizer", optimizer ? optimizer->spec : Json()},
                        {"rate", optimizer ? optimizer->learningRate : 0},
                        {"batchSize", config.batchSize},
                        {"clipNorm", config.clipNorm},
                        {"classWeights", job.settings().config.classWeights.write()},
                        {"rows", examples.rows},
                        {"tensors", tensors}}),
          std::move(blobs)};
}

}  // namespace hg
