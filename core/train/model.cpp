#include "train/model.h"

namespace hg {

void Model::adopt(const Optimizer& next) {
  if (!continuesWith(next)) step = 0;
  optimizer = next;
}

std::vector<Source> weightSources(const Network& network) {
  std::vector<Source> sources;
  sources.reserve(network.weights.size());
  for (const Weight& weight : network.weights) sources.push_back({weight.name, weight.shape});
  return sources;
}

std::vector<Source> slotSources(const Network& network, const Optimizer& optimizer) {
  std::vector<Source> sources;
  for (const Weight& weight : network.weights) {
    for (const std::string_view slot : optimizer.slots) sources.push_back({slotName(weight.name, slot), weight.shape});
  }
  return sources;
}

std::vector<Source> stateSources(const Model& model) {
  std::vector<Source> sources = weightSources(model.network);
  if (model.optimizer) {
    for (const Source& slot : slotSources(model.network, *model.optimizer)) sources.push_back(slot);
  }
  return sources;
}

}  // namespace hg
