// Checks the unmasked contributions to a round, and adds them up.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"

namespace hg::federated {

/// No training that converges changes a weight by more in one round.
constexpr float kMaxWeightChange = 1e6;
/// Far above any statistic, and low enough that no total overflows.
constexpr double kMaxSummand = 1e100;

/// What each contribution must be. Its bytes are a float64 weight, the float64 sums and the float32 update.
struct RoundForm {
  int update = 0;
  int sums = 0;
  int maxExamples = 1;
  /// Asks for the trimmed mean, with this share cut from each end.
  std::optional<double> trim = {};

  void declare(Fields& f) {
    f.add("update", update);
    f.add("sums", sums);
    f.add("maxExamples", maxExamples);
    f.add("trim", trim);
  }
};

struct RoundTotal {
  double weight = 0;
  TypedArray<double> sums;
  /// The mean update is `update / divisor`.
  TypedArray<double> update;
  double divisor = 0;

  void declare(Fields& f) {
    f.add("weight", weight);
    f.add("sums", sums);
    f.add("update", update);
    f.add("divisor", divisor);
  }
};

/// Holds a running sum. Only for the trimmed mean does it keep the updates.
class RoundSum {
 public:
  explicit RoundSum(const RoundForm& form);

  /// A contribution that is refused leaves the sum as it was.
  Result<> add(std::span<const uint8_t> contribution);
  RoundTotal finish() &&;

 private:
  RoundForm form_;
  RoundTotal total_;
  std::vector<std::vector<float>> kept_;
};

/// What local training changed. Fails if a coordinator would refuse it.
Result<std::vector<float>> updateBetween(std::span<const float> before, std::span<const float> after);

}  // namespace hg::federated
