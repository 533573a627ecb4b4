// The tensors of a PyTorch state dict, grouped into the modules that own them, under our names for their roles.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/safetensors.h"

namespace hg::pytorch {

using Tensor = safetensors::Entry;
/// Tensors by our name for them, such as `runningMean`.
using Module = std::map<std::string, const Tensor*>;

/// It points into the list that it was made from.
struct StateDict {
  /// Each layer and direction of a recurrence is a module, such as `rnn.l1_reverse`. An attention includes its
  /// `out_proj`. Counters of batches are left out.
  explicit StateDict(const std::vector<Tensor>& all);

  /// The full name of a module, or null. The prefixes that DataParallel and torch.compile add may be left out.
  const std::string* findModule(const std::string& name) const;
  const Tensor* findTensor(const std::string& name) const;

  std::map<std::string, Module> modules;
  std::map<std::string, const Tensor*> tensors;
};

/// PyTorch's name for one of a layer's weights, or for a recurrence the start of that name.
std::string_view theirName(std::string_view layerType, std::string_view role);
/// Whether a built-in layer can have a weight of that role.
bool isKnownRole(std::string_view role);

}  // namespace hg::pytorch
