// A data set as the core knows it. Its values are on the device; only what planning needs is kept here.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/lengths.h"
#include "train/shards.h"
#include "train/tensors.h"

namespace hg {

/// The index of sample weights that are given once, for all outputs.
constexpr int kEveryOutput = -1;

struct DataTensor : ShardedTensor {
  /// Where the caller put it, such as {"x", "user"}. Empty for one that the core works out.
  std::vector<std::string> path = {};
  TensorInfo info = {};
  /// Whether the host must show its values to Examples::scan(), and whether that keeps them.
  bool needsScan = true;
  bool keepsValues = false;
  std::vector<float> values = {};

  /// Such as "x.user".
  std::string place() const { return join(path, "."); }
};

class Examples {
 public:
  int rows = 0;
  /// In the order of their uses, which is the order in which to scan them.
  std::vector<DataTensor> tensors;
  /// With any lengths.
  std::optional<LengthPlan> lengthPlan;

  /// Null if there is none.
  const DataTensor* find(TensorKey key) const;
  /// An output's own, or else those of every output, or null.
  const DataTensor* sampleWeightsOf(int output) const;
  bool has(TensorUse use) const;

  /// Lays the rows out for a device, in as many shards as `like` has or more. Fails with `tooLarge`.
  Result<> spread(const DataLayout& like, const Target& target);
  DataLayout layout() const;

  /// Checks whole rows of a tensor, which must come in order. It gives them as floats, with zeros in their padding,
  /// unless they are inputs or states.
  Result<std::vector<float>> scan(const ModelGraph& network, int tensor, std::span<const uint8_t> bytes, int firstRow);

 private:
  Result<> deriveOutputLengths(const ModelGraph& network);
};

}  // namespace hg
