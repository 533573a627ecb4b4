#include "train/model.h"

#include <string>

#include "base/suggest.h"

namespace hg {

std::vector<Source> weightSources(const ModelGraph& network) {
  std::vector<Source> sources;
  sources.reserve(network.weights.size());
  for (const Weight& weight : network.weights) sources.push_back({weight.name, weight.shape});
  return sources;
}

std::vector<Source> trainableSources(const ModelGraph& network) {
  std::vector<Source> sources;
  for (const Weight& weight : network.weights) {
    if (weight.trainable) sources.push_back({weight.name, weight.shape});
  }
  return sources;
}

std::vector<Value> inputsOf(Graph& graph, const std::vector<Source>& sources) {
  std::vector<Value> values;
  values.reserve(sources.size());
  for (const Source& source : sources) values.push_back(graph.input(source));
  return values;
}

std::vector<Source> slotSources(const ModelGraph& network, const Optimizer& optimizer) {
  std::vector<Source> sources;
  for (const Weight& weight : network.weights) {
    if (!weight.trainable) continue;
    for (const std::string_view slot : optimizer.slots) sources.push_back({slotName(weight.name, slot), weight.shape});
  }
  return sources;
}

std::vector<Source> stateSources(const Model& model) {
  std::vector<Source> sources = weightSources(model.network);
  if (model.state.optimizer) {
    for (const Source& slot : slotSources(model.network, *model.state.optimizer)) sources.push_back(slot);
  }
  return sources;
}

int labelCount(const ModelGraph& network) {
  for (const ModelOutput& output : network.outputs) {
    if (output.loss.classes > 0) return output.loss.classes;
  }
  return network.outputs[0].shape.empty() ? 1 : network.outputs[0].shape.back();
}

}  // namespace hg
