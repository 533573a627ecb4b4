// Reads a network's weights from a safetensors file that PyTorch wrote. See docs/exchange.md.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/pytorch/layout.h"
#include "formats/pytorch/state_dict.h"

namespace hg::pytorch {

/// How one weight is filled.
struct Transfer {
  std::string weight;
  Shape shape;
  Tensor source;
  Layout layout;
};

struct Plan {
  std::vector<Transfer> transfers;
  /// The file's tensors that fill no weight.
  std::vector<std::string> unused;
};

/// Decides everything from the file's header, as safetensors::readHeader() takes it, and the caller's options.
/// Fails with `invalidFile`, `invalidOption` or `invalidWeights`.
Result<Plan> planImport(const ModelGraph& network, std::span<const uint8_t> start, int64_t fileSize,
                        const Json& options);

/// A weight's values, from the bytes of its tensor. Fails with `invalidWeights` if one is not a finite float32.
Result<std::vector<float>> convert(const Transfer& transfer, std::span<const uint8_t> bytes);

}  // namespace hg::pytorch
