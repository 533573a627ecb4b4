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
  const Examples& examples = job.examples(Role::main);
  const Run run = nextBatch ? job.plan(model, 0) : Run{};
  const Recipe& recipe = job.settings().optimizer ? job.settings().recipe : model.recipe;
  const auto& optimizer = job.settings().optimizer ? job.settings().optimizer : model.optimizer;
  return {Json::object({{"spec", model.network.spec},
                        {"seed", model.seed},
                        {"optimizer", optimizer ? optimizer->spec : Json()},
                        {"rate", optimizer ? optimizer->learningRate : 0},
                        {"batchSize", recipe.batchSize},
                        {"clipNorm", recipe.clipNorm},
                        {"classWeights", job.settings().recipe.classWeights},
                        {"rows", examples.rows()},
                        {"x", describe(examples.xPages)},
                        {"y", describe(examples.yPages)}}),
          {abi::toBlob(job.rows()), abi::toBlob(examples.weights), abi::toBlob(examples.targets), abi::toBlob(run.rows),
           abi::toBlob(run.keys)}};
}

}  // namespace hg
