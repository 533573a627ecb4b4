#include "formats/pytorch/state_dict.h"

#include <algorithm>
#include <array>
#include <utility>

namespace hg::pytorch {
namespace {

struct Alias {
  std::string_view ours;
  std::string_view theirs;
};

constexpr auto kNorm = std::to_array<Alias>({{"runningMean", "running_mean"}, {"runningVar", "running_var"}});
constexpr auto kRecurrence = std::to_array<Alias>(
    {{"weight", "weight_ih"}, {"recurrentWeight", "weight_hh"}, {"bias", "bias_ih"}, {"recurrentBias", "bias_hh"}});
constexpr auto kAttention = std::to_array<Alias>({{"weight", "in_proj_weight"},
                                                  {"bias", "in_proj_bias"},
                                                  {"outputWeight", "out_proj.weight"},
                                                  {"outputBias", "out_proj.bias"}});
constexpr auto kWrappers = std::to_array<std::string_view>({"", "module.", "_orig_mod.", "_orig_mod.module."});

std::string withoutLastDot(std::string_view prefix) { return std::string(prefix.substr(0, prefix.rfind('.'))); }

/// A tensor's module and its role.
std::pair<std::string, std::string> locate(std::string_view name, const StateDict& file) {
  for (const auto& [ours, theirs] : kAttention) {
    if (!name.ends_with(theirs)) continue;
    const std::string_view prefix = name.substr(0, name.size() - theirs.size());
    if (file.tensors.contains(cat(prefix, kAttention[0].theirs))) return {withoutLastDot(prefix), std::string(ours)};
  }
  const std::string_view prefix = name.substr(0, name.rfind('.') + 1);
  std::string_view role = name.substr(prefix.size());
  for (const auto& [ours, theirs] : kRecurrence) {
    // A cell's tensors have no suffix.
    if (role == theirs) return {cat(prefix, "l0"), std::string(ours)};
    if (role.starts_with(cat(theirs, "_l"))) return {cat(prefix, role.substr(theirs.size() + 1)), std::string(ours)};
  }
  for (const auto& [ours, theirs] : kNorm) role = role == theirs ? ours : role;
  return {withoutLastDot(prefix), std::string(role)};
}

}  // namespace

StateDict::StateDict(const std::vector<Tensor>& all) {
  for (const Tensor& tensor : all) {
    if (!tensor.name.ends_with("num_batches_tracked")) tensors[tensor.name] = &tensor;
  }
  for (const auto& [name, tensor] : tensors) {
    const auto [owner, role] = locate(name, *this);
    modules[owner][role] = tensor;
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

std::string_view theirName(std::string_view layerType, std::string_view role) {
  std::span<const Alias> aliases = kNorm;
  if (layerType == "gru" || layerType == "lstm") aliases = kRecurrence;
  if (layerType == "selfAttention") aliases = kAttention;
  const auto alias = std::ranges::find(aliases, role, &Alias::ours);
  return alias == aliases.end() ? role : alias->theirs;
}

bool isKnownRole(std::string_view role) {
  const auto isIn = [&](std::span<const Alias> aliases) { return std::ranges::count(aliases, role, &Alias::ours) > 0; };
  return isIn(kNorm) || isIn(kRecurrence) || isIn(kAttention);
}

}  // namespace hg::pytorch
