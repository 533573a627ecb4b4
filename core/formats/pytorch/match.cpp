#include "formats/pytorch/match.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/options.h"
#include "formats/transpose.h"

namespace hg::pytorch {
namespace {

constexpr int kNamesListed = 6;

/// A layer with weights that are still to be filled.
struct Need {
  const LayerSummary* layer;
  /// Positions in ModelGraph::weights, by role.
  std::map<std::string, size_t> weights = {};
};

bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// A name with each number replaced by a mark, or padded so that names sort by their numbers: "2" before "10".
std::string respelled(const std::string& name, bool keepsNumbers) {
  constexpr size_t kDigits = 20;
  std::string text;
  for (size_t i = 0; i < name.size();) {
    size_t end = i;
    while (end < name.size() && isDigit(name[end])) ++end;
    if (end == i) {
      text += name[i++];
      continue;
    }
    text += keepsNumbers ? std::string(kDigits - std::min(end - i, kDigits), '0') + name.substr(i, end - i) : "#";
    i = end;
  }
  return text;
}

template <class Map>
std::vector<std::string> keysOf(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

template <class... Parts>
std::unexpected<Error> misfit(const LayerSummary& layer, const Parts&... parts) {
  return fail("invalidWeights", "importPyTorch: layer ", quote(layer.name), " (", layer.type, ") ", parts...);
}

struct Matcher {
  const ModelGraph* network;
  const std::vector<Layout>* layouts;
  const StateDict* file;
  const Json* names;
  std::vector<const Tensor*> found;
  std::set<const Tensor*> taken = {};

  Shape theirShape(size_t weight) const { return transposed(network->weights[weight].shape, (*layouts)[weight].axes); }

  /// A tensor may have more leading axes of size 1, as a table of positions often does.
  bool suits(size_t weight, const Tensor& tensor) const {
    const Shape wanted = theirShape(weight);
    Shape shape = tensor.shape;
    while (shape.size() > wanted.size() && shape[0] == 1) shape.erase(shape.begin());
    return shape == wanted;
  }

  Result<> takeTensor(const LayerSummary& layer, size_t weight, const Tensor& tensor) {
    if (!suits(weight, tensor)) {
      return misfit(layer, "needs the shape ", theirShape(weight), " in PyTorch's layout, but tensor ",
                    quote(tensor.name), " has ", quote(tensor.shape), "; change the spec, or the option names");
    }
    found[weight] = &tensor;
    taken.insert(&tensor);
    return {};
  }

  Result<> takeModule(const Need& need, const std::string& name) {
    const LayerSummary& layer = *need.layer;
    const Module& tensors = file->modules.at(name);
    for (const auto& [role, weight] : need.weights) {
      const auto tensor = tensors.find(role);
      if (tensor == tensors.end()) {
        return misfit(layer, "needs a ", theirName(layer.type, role), ", but module ", quote(name), " has none; ",
                      role == "bias" ? "give the layer bias: false" : "change the spec",
                      ", or keep the weight with names: { ", quote(network->weights[weight].name), ": null }");
      }
      HG_TRY(takeTensor(layer, weight, *tensor->second));
    }
    // Leaving out a bias or a statistic would change the results, so it is never merely unused.
    for (const auto& [role, tensor] : tensors) {
      if (!isKnownRole(role) || std::ranges::count(network->weights, cat(layer.name, ".", role), &Weight::name) > 0)
        continue;
      return misfit(layer, "has no place for tensor ", quote(tensor->name),
                    "; give the layer the type and the bias of ", "its module");
    }
    return {};
  }

  /// Settles the weights that `names` lists one by one, and gives the others.
  Result<Need> takeListedWeights(const LayerSummary& layer) {
    Need need{&layer};
    for (size_t i = 0; i < found.size(); ++i) {
      const Weight& weight = network->weights[i];
      if (weight.layer != layer.name) continue;
      const Json& given = (*names)[weight.name];
      if (std::ranges::count(names->keys(), weight.name) == 0) {
        need.weights[weight.name.substr(layer.name.size() + 1)] = i;
      } else if (const Tensor* tensor = file->findTensor(given.string()); given.isString() && tensor != nullptr) {
        HG_TRY(takeTensor(layer, i, *tensor));
      } else if (given.isString()) {
        return absent("tensor", given.string(), keysOf(file->tensors));
      }
    }
    return need;
  }

  static std::unexpected<Error> absent(const char* what, const std::string& name,
                                       const std::vector<std::string>& known) {
    return fail("invalidOption", "importPyTorch: names: the file has no ", what, " ", quote(name), "; ",
                sizeOf(known) > 1000 ? cat("it has ", listSome(known)) : suggest(name, known));
  }

  /// Whether `names` or its own name settles a layer.
  Result<bool> takeByName(const Need& need) {
    const std::string& own = need.layer->name;
    const bool isListed = std::ranges::count(names->keys(), own) > 0;
    if (need.weights.empty() || (isListed && (*names)[own].isNull())) return true;
    const std::string& name = isListed ? (*names)[own].string() : own;
    if (const std::string* owner = file->findModule(name)) {
      if (!isListed && isReversed(need) && owner->ends_with(".l0") && file->modules.contains(*owner + "_reverse")) {
        HG_TRY(takeModule(need, *owner + "_reverse"));
      } else {
        HG_TRY(takeModule(need, *owner));
      }
    } else if (const Tensor* parameter = file->findTensor(name); parameter != nullptr && need.weights.size() == 1) {
      HG_TRY(takeTensor(*need.layer, need.weights.begin()->second, *parameter));
    } else {
      return isListed ? Result<bool>(absent("module", name, keysOf(file->modules))) : false;
    }
    return true;
  }

  bool isReversed(const Need& need) const { return (*layouts)[need.weights.begin()->second].isReversed; }

  /// The free modules that have just a layer's tensors, in the order of their names' numbers.
  std::vector<std::string> candidatesFor(const Need& need) const {
    std::multimap<std::string, const std::string*> ordered;
    for (const auto& [name, tensors] : file->modules) {
      if (tensors.size() != need.weights.size()) continue;
      // One that reads backwards may be a module of its own, given flipped sequences.
      const bool isOneWay = !name.ends_with("_reverse") && !file->modules.contains(name + "_reverse");
      if (!isOneWay && name.ends_with("_reverse") != isReversed(need)) continue;
      const bool fits = std::ranges::all_of(tensors, [&](const auto& entry) {
        const auto weight = need.weights.find(entry.first);
        return weight != need.weights.end() && !taken.contains(entry.second) && suits(weight->second, *entry.second);
      });
      if (fits) ordered.emplace(respelled(name, true), &name);
    }
    std::vector<std::string> candidates;
    for (const auto& entry : ordered) candidates.push_back(*entry.second);
    return candidates;
  }

  std::unexpected<Error> unmatched(const Need& need) const {
    std::vector<std::string> wanted;
    for (const auto& [role, weight] : need.weights) {
      wanted.push_back(cat(theirName(need.layer->type, role), " ", theirShape(weight)));
    }
    return misfit(*need.layer, "finds no module of its name, and no free one with just ", join(wanted, ", "),
                  "; name its module with names: { ", quote(need.layer->name),
                  ": \"...\" }, or give null there to keep ", "its weights. The file has ",
                  listSome(keysOf(file->modules)));
  }

  /// A file keeps no order, so the only one known is that of names which differ in their numbers alone.
  Result<> takeByOrder(const std::vector<Need>& needs) {
    std::vector<std::vector<std::string>> candidates;
    candidates.reserve(needs.size());
    for (const Need& need : needs) candidates.push_back(candidatesFor(need));
    for (int i = 0; i < sizeOf(needs); ++i) {
      const std::vector<std::string>& own = candidates[i];
      if (own.empty()) return unmatched(needs[i]);
      const auto rivals = std::ranges::count_if(candidates, [&](const std::vector<std::string>& others) {
        return std::ranges::find_first_of(others, own) != others.end();
      });
      const bool isSeries = std::ranges::all_of(
          own, [&](const std::string& name) { return respelled(name, false) == respelled(own[0], false); });
      if (!isSeries || rivals != sizeOf(own) || std::ranges::count(candidates, own) != rivals) {
        return misfit(*needs[i].layer, "is ambiguous: its shapes suit ", listSome(own), ", for ", rivals,
                      rivals == 1 ? " layer" : " layers", "; name its module with names: { ",
                      quote(needs[i].layer->name), ": ", quote(own[0]), " }, or give null there to keep its weights");
      }
      HG_TRY(takeModule(needs[i], own[std::count(candidates.begin(), candidates.begin() + i, own)]));
    }
    return {};
  }
};

Result<> checkNames(const ModelGraph& network, const Json& names) {
  if (names.isNull()) return {};
  Options options(names, "importPyTorch: names", "invalidOption");
  for (const Weight& weight : network.weights) {
    for (const std::string& key : {weight.layer, weight.name}) {
      const Json& value = options.raw(key);
      if (!value.isNull() && !value.isString()) options.expect(key, "a name in the file, or null");
    }
  }
  return options.finish();
}

}  // namespace

std::string listSome(const std::vector<std::string>& names) {
  std::vector<std::string> some;
  for (int i = 0; i < std::min(sizeOf(names), kNamesListed); ++i) some.push_back(quote(names[i]));
  if (some.empty()) return "none";
  return join(some, ", ") + (names.size() > some.size() ? cat(" and ", names.size() - some.size(), " more") : "");
}

Result<std::vector<const Tensor*>> matchTensors(const ModelGraph& network, const std::vector<Layout>& layouts,
                                                const StateDict& file, const Json& names) {
  HG_TRY(checkNames(network, names));
  Matcher matcher{&network, &layouts, &file, &names, std::vector<const Tensor*>(network.weights.size())};
  std::vector<Need> unnamed;
  for (const LayerSummary& layer : network.layers) {
    const Need need = HG_TRY(matcher.takeListedWeights(layer));
    if (!HG_TRY(matcher.takeByName(need))) unnamed.push_back(need);
  }
  HG_TRY(matcher.takeByOrder(unnamed));
  return matcher.found;
}

}  // namespace hg::pytorch
