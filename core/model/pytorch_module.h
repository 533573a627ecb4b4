// What a layer says of the PyTorch module that does its job, so that its weights can be imported.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace hg {

/// Where PyTorch keeps one of a layer's weights. A weight with no entry has its own name and axes there.
struct TorchTensor {
  /// Ours, such as "recurrentWeight".
  std::string_view role;
  /// Theirs, within the module, such as "weight_hh" or "out_proj.weight".
  std::string_view name;
  /// Whether our [...taps, a, b] is their [b, a, ...taps].
  bool isTransposed = false;
  /// A tensor that may hold it instead, stacked in the order of the entries.
  std::string_view packedIn = {};
};

/// What a layer does with the order of its last axis, which PyTorch has otherwise once maps are flattened.
enum class FeatureOrder : uint8_t {
  /// It depends on the order in a way that no reordering of its weights makes up for.
  fixed,
  /// Each feature stays in its place, with any weights of its own.
  kept,
  /// A matrix has a row for each feature.
  projected,
  reshaped,
  concatenated,
};

struct TorchModule {
  std::span<const TorchTensor> tensors = {};
  FeatureOrder features = FeatureOrder::fixed;
  /// PyTorch has channels first when an example has at least this many axes. Zero for never.
  int channelsFirstFrom = 0;
};

}  // namespace hg
