#include "formats/pytorch/match.h"

#include <algorithm>
#include <map>
#include <set>

#include "formats/recurrences.h"
#include "formats/transpose.h"

namespace hg::pytorch {
namespace {

constexpr int kNamesListed = 6;

/// A layer with weights that are still to be filled.
struct Need {
  const LayerNode* layer;
  std::vector<LayerWeight> weights = {};

  bool isReversed() const {
    const layers::Recurrence* recurrence = recurrenceOf(*layer);
    return recurrence != nullptr && recurrence->reverse;
  }
};

/// The tensor of a module that holds a weight, alone or packed with others, or null.
const Tensor* tensorFor(const Module& tensors, const LayerWeight& weight) {
  auto found = tensors.find(weight.name);
  if (found == tensors.end() && weight.parts > 0) found = tensors.find(weight.packedIn);
  return found == tensors.end() ? nullptr : found->second;
}

/// A weight's own share of a tensor.
Tensor partFor(const LayerWeight& weight, Tensor tensor) {
  const bool isPacked = weight.parts > 0 && tensor.name.ends_with(weight.packedIn);
  if (!isPacked || tensor.shape.empty() || tensor.shape[0] % weight.parts != 0) return tensor;
  tensor.shape[0] /= weight.parts;
  tensor.bytes /= weight.parts;
  tensor.offset += weight.part * tensor.bytes;
  return tensor;
}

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
  const ModelGraph* model;
  const std::vector<WeightOrder>* orders;
  const StateDict* file;
  const ByName<Json>* names;
  std::vector<Match> found = {};
  std::set<const Tensor*> taken = {};

  /// What the option `names` gives for a layer or a weight, if it lists it.
  const Json* listed(const std::string& name) const {
    const auto entry = std::ranges::find(*names, name, &ByName<Json>::value_type::first);
    return entry == names->end() ? nullptr : &entry->second;
  }

  bool isKept(const std::string& name) const { return listed(name) != nullptr && listed(name)->isNull(); }

  Shape theirShape(const LayerWeight& weight) const {
    return transposed(model->weights[weight.position].shape, (*orders)[weight.position].axes);
  }

  /// A tensor may have more leading axes of size 1, as a table of positions often does.
  bool suits(const LayerWeight& weight, const Tensor& tensor) const {
    const Shape wanted = theirShape(weight);
    Shape shape = partFor(weight, tensor).shape;
    while (shape.size() > wanted.size() && shape[0] == 1) shape.erase(shape.begin());
    return shape == wanted;
  }

  Result<> takeTensor(const LayerSummary& layer, const LayerWeight& weight, const Tensor& tensor) {
    if (!suits(weight, tensor)) {
      return misfit(layer, "needs the shape ", theirShape(weight), " in PyTorch's layout, but tensor ",
                    quote(tensor.name), " has ", quote(tensor.shape), "; change the spec, or the option names");
    }
    found.push_back({weight.position, partFor(weight, tensor)});
    taken.insert(&tensor);
    return {};
  }

  Result<> takeModule(const Need& need, const std::string& name) {
    const LayerNode& layer = *need.layer;
    const Module& tensors = file->modules.at(name);
    for (const LayerWeight& weight : need.weights) {
      const Tensor* tensor = tensorFor(tensors, weight);
      if (tensor == nullptr) {
        return misfit(layer, "needs a ", weight.name, ", but module ", quote(name), " has none; ",
                      weight.role == "bias" ? "give the layer bias: false" : "change the spec",
                      ", or keep the weight with names: { ", quote(model->weights[weight.position].name), ": null }");
      }
      HG_TRY(takeTensor(layer, weight, *tensor));
    }
    // Leaving out a bias or a statistic would change the results, so it is never merely unused.
    const std::vector<LayerWeight> all = weightsOf(*model, layer);
    for (const auto& [own, tensor] : tensors) {
      const auto isItsPlace = [&](const LayerWeight& weight) { return tensorFor(tensors, weight) == tensor; };
      if (!isKnownTensor(own) || std::ranges::any_of(all, isItsPlace)) continue;
      return misfit(layer, "has no place for tensor ", quote(tensor->name),
                    "; give the layer the type and the bias of its module");
    }
    return {};
  }

  /// Settles the weights that `names` lists one by one, and gives the others.
  Result<Need> takeListedWeights(const LayerNode& layer) {
    Need need{&layer};
    for (const LayerWeight& weight : weightsOf(*model, layer)) {
      const Json* given = listed(model->weights[weight.position].name);
      if (given == nullptr) need.weights.push_back(weight);
      if (given == nullptr || given->isNull() || &model->layers[layer.owner] != &layer) continue;
      const Tensor* tensor = file->findTensor(given->string());
      if (tensor == nullptr) return absent("tensor", given->string(), keysOf(file->tensors));
      HG_TRY(takeTensor(layer, weight, *tensor));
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
    if (need.weights.empty() || isKept(model->layers[need.layer->owner].name)) return true;
    const bool isListed = listed(own) != nullptr;
    const std::string& name = isListed ? listed(own)->string() : own;
    if (const std::string* owner = file->findModule(name)) {
      if (!isListed && need.isReversed() && owner->ends_with(".l0") && file->modules.contains(*owner + "_reverse")) {
        HG_TRY(takeModule(need, *owner + "_reverse"));
      } else {
        HG_TRY(takeModule(need, *owner));
      }
    } else if (const Tensor* parameter = file->findTensor(name); parameter != nullptr && need.weights.size() == 1) {
      HG_TRY(takeTensor(*need.layer, need.weights[0], *parameter));
    } else {
      return isListed ? Result<bool>(absent("module", name, keysOf(file->modules))) : false;
    }
    return true;
  }

  /// The free modules that have just a layer's tensors, in the order of their names' numbers.
  std::vector<std::string> candidatesFor(const Need& need) const {
    std::multimap<std::string, const std::string*> ordered;
    for (const auto& [name, tensors] : file->modules) {
      // One that reads backwards may be a module of its own, given flipped sequences.
      const bool isOneWay = !name.ends_with("_reverse") && !file->modules.contains(name + "_reverse");
      if (!isOneWay && name.ends_with("_reverse") != need.isReversed()) continue;
      std::set<const Tensor*> used;
      const bool fits = std::ranges::all_of(need.weights, [&](const LayerWeight& weight) {
        const Tensor* tensor = *used.insert(tensorFor(tensors, weight)).first;
        return tensor != nullptr && !taken.contains(tensor) && suits(weight, *tensor);
      });
      if (fits && used.size() == tensors.size()) ordered.emplace(respelled(name, true), &name);
    }
    std::vector<std::string> candidates;
    for (const auto& entry : ordered) candidates.push_back(*entry.second);
    return candidates;
  }

  std::unexpected<Error> unmatched(const Need& need) const {
    std::vector<std::string> wanted;
    for (const LayerWeight& weight : need.weights) wanted.push_back(cat(weight.name, " ", theirShape(weight)));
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

Result<> checkNames(const ModelGraph& model, const ByName<Json>& names) {
  const Place place{"importPyTorch: names", "invalidOption"};
  std::vector<std::string> known = schema::namesOf(model.weights);
  for (const LayerNode& layer : model.layers) {
    if (model.layers[layer.owner].parameters > 0) known.push_back(layer.name);
  }
  for (const auto& [name, value] : names) {
    if (!std::ranges::contains(known, name)) {
      return place.refuse("the model has no weight, and no layer with weights, called ", quote(name), "; ",
                          suggest(name, known));
    }
    if (!value.isNull() && !value.isString()) return place.mustBe(name, "a name in the file, or null", value);
  }
  return {};
}

}  // namespace

std::string listSome(const std::vector<std::string>& names) {
  std::vector<std::string> some;
  for (int i = 0; i < std::min(sizeOf(names), kNamesListed); ++i) some.push_back(quote(names[i]));
  if (some.empty()) return "none";
  return join(some, ", ") + (names.size() > some.size() ? cat(" and ", names.size() - some.size(), " more") : "");
}

Result<std::vector<Match>> matchTensors(const ModelGraph& model, const std::vector<WeightOrder>& orders,
                                        const StateDict& file, const ByName<Json>& names) {
  HG_TRY(checkNames(model, names));
  Matcher matcher{&model, &orders, &file, &names};
  std::vector<Need> unnamed;
  // A file may have a shared module under the name of any of its layers.
  std::set<int> settled;
  for (const LayerNode& layer : model.layers) {
    const Need need = HG_TRY(matcher.takeListedWeights(layer));
    const bool isOwner = &model.layers[layer.owner] == &layer;
    if (!isOwner && matcher.isKept(layer.name)) continue;
    if (HG_TRY(matcher.takeByName(need))) settled.insert(layer.owner);
    if (isOwner) unnamed.push_back(need);
  }
  std::erase_if(unnamed, [&](const Need& need) { return settled.contains(need.layer->owner); });
  HG_TRY(matcher.takeByOrder(unnamed));
  std::ranges::stable_sort(matcher.found, {}, &Match::weight);
  return matcher.found;
}

}  // namespace hg::pytorch
