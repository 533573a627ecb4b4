#include "formats/pytorch/state_dict.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "model/layer.h"

namespace hg::pytorch {
namespace {

constexpr auto kWrappers = std::to_array<std::string_view>({"", "module.", "_orig_mod.", "_orig_mod.module."});

std::string withoutLastDot(std::string_view prefix) { return std::string(prefix.substr(0, prefix.rfind('.'))); }

/// The module that holds `name` inside another, as an attention holds `out_proj.weight`, if the file has the rest of
/// it.
std::optional<std::string_view> outerPrefix(std::string_view name, const TorchModule& kind, const StateDict& file) {
  for (const TorchTensor& inner : kind.tensors) {
    if (!inner.name.contains('.') || !name.ends_with(inner.name)) continue;
    const std::string_view prefix = name.substr(0, name.size() - inner.name.size());
    if (file.tensors.contains(cat(prefix, kind.tensors[0].name))) return prefix;
  }
  return {};
}

/// A tensor's module, and its name there.
std::pair<std::string, std::string> locate(std::string_view name, std::span<const LayerType> types,
                                           const StateDict& file) {
  for (const LayerType& type : types) {
    const std::optional<std::string_view> prefix = outerPrefix(name, type.def->pytorch, file);
    if (prefix) return {withoutLastDot(*prefix), std::string(name.substr(prefix->size()))};
  }
  const std::string_view prefix = name.substr(0, name.rfind('.') + 1);
  const std::string_view own = name.substr(prefix.size());
  for (const TorchTensor& tensor : layers::kGru.pytorch.tensors) {
    // A cell's tensors have no suffix.
    if (own == tensor.name) return {cat(prefix, "l0"), std::string(own)};
    if (own.starts_with(cat(tensor.name, "_l")))
      return {cat(prefix, own.substr(tensor.name.size() + 1)), std::string(tensor.name)};
  }
  return {withoutLastDot(prefix), std::string(own)};
}

}  // namespace

StateDict::StateDict(const std::vector<Tensor>& all) {
  for (const Tensor& tensor : all) {
    if (!tensor.name.ends_with("num_batches_tracked")) tensors[tensor.name] = &tensor;
  }
  const std::vector<LayerType> types = layerTypes();
  for (const auto& [name, tensor] : tensors) {
    const auto [owner, own] = locate(name, types, *this);
    modules[owner][own] = tensor;
  }
}

const std::string* StateDict::findModule(const std::string& name) const {
  for (const std::string_view wrapper : kWrappers) {
    for (const char* suffix : {".l0", ""}) {
      if (const auto found = modules.find(cat(wrapper, name, suffix)); found != modules.end()) return &found->first;
    }
  }
  return nullptr;
}

const Tensor* StateDict::findTensor(const std::string& name) const {
  for (const std::string_view wrapper : kWrappers) {
    if (const auto found = tensors.find(cat(wrapper, name)); found != tensors.end()) return found->second;
  }
  return nullptr;
}

bool isKnownTensor(std::string_view name) {
  return name == "weight" || name == "bias" || std::ranges::any_of(layerTypes(), [&](const LayerType& type) {
           return std::ranges::contains(type.def->pytorch.tensors, name, &TorchTensor::name);
         });
}

}  // namespace hg::pytorch
