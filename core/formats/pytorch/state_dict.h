// The tensors of a PyTorch state dict, grouped into the modules that own them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/safetensors.h"

namespace hg::pytorch {

using Tensor = safetensors::Entry;
/// Tensors by their name within the module, such as `running_mean`, less any suffix of a recurrence's layer.
using Module = std::map<std::string, const Tensor*, std::less<>>;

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

/// Whether the module of some built-in layer has a tensor of that name.
bool isKnownTensor(std::string_view name);

}  // namespace hg::pytorch
