// Tells what an example is from its shape, and gives a network that suits it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/json.h"
#include "base/result.h"
#include "base/shape.h"

namespace hg::arrays {

struct InputLayout {
  /// One example as the network takes it, channels last.
  Shape input;
  /// The length of each channel where they come first in the array, and otherwise 1.
  int plane = 1;
  /// Bytes that the device scales itself.
  bool pixels = false;

  int channels() const { return input.back(); }
};

/// Fails with `tooLarge` for more than four axes.
Result<InputLayout> layoutOf(const Shape& example, bool isBytes);

enum class Network : uint8_t { mlp, cnn };
inline constexpr std::array kNetworks{"mlp", "cnn"};

/// The list of layers before the output. Dropout's noise would blur a regression's values, so only a classifier should
/// have it. Fails with `invalidOption` if convolutions are asked for and do not suit.
Result<Json> bodyFor(const Shape& input, std::optional<Network> network, bool hasDropout);

}  // namespace hg::arrays
