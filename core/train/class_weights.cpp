#include "train/class_weights.h"

#include <algorithm>

namespace hg {
namespace {

bool takesList(const ModelOutput& output, const std::string& name) {
  return output.hasLoss && output.loss.weighsClasses() && (name.empty() || name == output.name);
}

}  // namespace

Result<> ClassWeights::read(const Json& json, std::string_view name, const Place& place) {
  const auto isWeight = [](const Json& item) { return Range::nonNegative().holds(item); };
  lists_.assign(json.isObject() ? json.keys().size() : 1, {});
  for (size_t i = 0; i < lists_.size(); ++i) {
    const Json& list = json.isObject() ? json.items()[i] : json;
    if (!list.isArray() || list.items().empty() || !std::ranges::all_of(list.items(), isWeight)) {
      return place.mustBe(name, "a list of numbers of at least 0, or such lists by output", json);
    }
    if (json.isObject()) lists_[i].first = json.keys()[i];
    for (const Json& item : list.items()) lists_[i].second.push_back(item.number());
  }
  return {};
}

Json ClassWeights::write() const {
  if (lists_.empty()) return {};
  Json byName = Json::object();
  for (const auto& [name, list] : lists_) {
    if (name.empty()) return list;
    byName.set(name, list);
  }
  return byName;
}

Result<> ClassWeights::check(const ModelGraph& network, const Place& place) const {
  for (const auto& [name, list] : lists_) {
    const std::string key = cat("classWeights", name.empty() ? "" : ".", name);
    std::vector<std::string> names;
    int takers = 0;
    int classes = 0;
    for (const ModelOutput& output : network.outputs) {
      names.push_back(output.name);
      if (!takesList(output, name)) continue;
      takers += 1;
      classes = output.loss.classes;
    }
    if (!name.empty() && !std::ranges::contains(names, name)) {
      return place.refuse("classWeights: the model has no output ", quote(name), "; ",
                          names[0].empty() ? "give one list" : suggest(name, names));
    }
    if (takers == 0)
      return place.refuse(key, " needs crossEntropy, or binaryCrossEntropy with one output; leave it out");
    if (takers > 1)
      return place.refuse("classWeights is one list, but several outputs have classes; give lists by name");
    if (sizeOf(list) != classes) {
      return place.refuse(key, " has ", list.size(), " entries, but the model has ", classes,
                          " classes; give one for each class");
    }
    if (std::ranges::max(list) == 0) return place.refuse(key, " are all zero; make at least one positive");
  }
  return {};
}

std::span<const double> ClassWeights::of(const ModelOutput& output) const {
  for (const auto& [name, list] : lists_) {
    if (takesList(output, name)) return list;
  }
  return {};
}

ClassWeights ClassWeights::paddingAlone(const ModelGraph& network) const {
  ClassWeights padding;
  for (const ModelOutput& output : network.outputs) {
    const std::span<const double> trained = of(output);
    if (elementCount(output.loss.target) == 1 || std::ranges::count(trained, 0) == 0) continue;
    auto& [name, list] = padding.lists_.emplace_back();
    name = output.name;
    for (const double weight : trained) list.push_back(weight > 0 ? 1 : 0);
  }
  return padding;
}

}  // namespace hg
