#include "train/diagnostics/chart.h"

namespace hg {
namespace {

Json describe(const std::vector<Page>& pages) {
  Json list = Json::array();
  for (const auto& [source, firstRow, rows] : pages) {
    list.push(Json::object({{"name", source.name},
                            {"shape", source.shape},
                            {"type", static_cast<int>(source.type)},
                            {"firstRow", firstRow}}));
  }
  return list;
}

}  // namespace

abi::Message chartOf(const Model& model, Job& job, bool nextBatch) {
  const Examples& examples = job.loader.examples(Role::main);
  const Run run = nextBatch ? job.plan(model, 0) : Run{};
  const FitConfig& config = job.settings().optimizer ? job.settings().config : model.state.config;
  const auto& optimizer = job.settings().optimizer ? job.settings().optimizer : model.state.optimizer;
  return {Json::object({{"spec", model.network.spec},
                        {"seed", model.state.seed},
                        {"optimizer", optimizer ? optimizer->spec : Json()},
                        {"rate", optimizer ? optimizer->learningRate : 0},
                        {"batchSize", config.batchSize},
                        {"clipNorm", config.clipNorm},
                        {"classWeights", job.settings().config.classWeights},
                        {"rows", examples.rows()},
                        {"x", describe(examples.xPages)},
                        {"y", describe(examples.yPages)}}),
          {abi::toBlob(job.loader.rows()), abi::toBlob(examples.weights), abi::toBlob(examples.targets),
           abi::toBlob(run.rows), abi::toBlob(run.keys)}};
}

}  // namespace hg
