// Reads a model's weights from a safetensors file that PyTorch wrote. See docs/exchange.md.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/pytorch/state_dict.h"
#include "formats/pytorch/weight_order.h"

namespace hg::pytorch {

struct ImportOptions {
  ByName<Json> names = {};
  bool ignoreUnused = false;
  ByName<bool> channelsFirst = {};

  void declare(Fields& f);
};

/// How one weight is filled. A shared weight has one for each copy in the file, and those must agree.
struct Transfer {
  std::string weight;
  Shape shape;
  Tensor source;
  WeightOrder order;

  /// What the host needs to read the tensor.
  void declare(Fields& f);
};

struct ImportPlan {
  std::vector<Transfer> transfers;
  /// The file's tensors that fill no weight.
  std::vector<std::string> unused;

  void declare(Fields& f);
};

/// Decides everything from the file's header, as safetensors::readHeader() takes it, and the caller's options.
/// Fails with `invalidFile`, `invalidOption` or `invalidWeights`.
Result<ImportPlan> planImport(const ModelGraph& model, std::span<const uint8_t> start, int64_t fileSize,
                              const ImportOptions& options);

/// A weight's values, from the bytes of its tensor. Fails with `invalidWeights` if one is not a finite float32.
Result<std::vector<float>> convert(const Transfer& transfer, std::span<const uint8_t> bytes);

}  // namespace hg::pytorch
