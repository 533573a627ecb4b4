// A data set as the core knows it. Its values are on the device; only what planning needs is kept here.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "train/pages.h"
#include "train/settings.h"
#include "train/target_statistics.h"
#include "train/tensors.h"

namespace hg {

struct Examples {
  TensorInfo x;
  TensorInfo y;
  /// Without a shape if there are none.
  TensorInfo sampleWeights;
  std::vector<Page> xPages;
  std::vector<Page> yPages;
  /// The values of y, if they are kept.
  std::vector<float> targets;
  bool keepsTargets = false;
  /// The values of sampleWeights.
  std::vector<float> weights;

  /// Checks the shapes of `data`, whose x, y and sampleWeights are as parseTensorInfo() reads them.
  static Result<Examples> describe(const ModelGraph& network, const Json& data, bool hasTargets,
                                   const PageCounts& fewest, const Target& target);

  /// Lays the same rows out for another device. Fails with `tooLarge`.
  Result<> spread(const PageCounts& fewest, const Target& target);

  int rows() const { return x.rows(); }
  /// Whether the values of x need scan(). Any integer is a valid input, except as a token id.
  bool scansInputs(const ModelGraph& network) const {
    return x.type == ArrayType::float32 || network.inputs[0].vocabulary > 0;
  }
  /// Checks rows of the tensor with the given name. Those of y must come in order, and the sample weights at once.
  /// `statistics` is shown the targets.
  Result<> scan(const ModelGraph& network, std::string_view tensor, std::span<const uint8_t> bytes, int firstRow,
                TargetStatistics* statistics = nullptr);
};

/// Row numbers, each list in ascending order.
struct Split {
  std::vector<int> kept;
  std::vector<int> heldOut;
};

/// Holds out a random share of at least 2 rows, and leaves a row on each side. Given each row's class, it holds out
/// that share of every class, as nearly as whole numbers allow.
Split splitRows(int rows, std::span<const float> labels, double share, uint64_t seed);

}  // namespace hg
