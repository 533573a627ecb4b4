// The vector that secure aggregation sums. Contributions, masks and sums all have this one layout, in 64-bit words:
// weight * update as narrow numbers, a check word, then the weight and the sums as wide numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"

namespace hg::federated {

struct MaskedShape {
  size_t update = 0;
  size_t sums = 0;

  void declare(Fields& f) {
    f.add("update", update);
    f.add("sums", sums);
  }
};

struct UnmaskedSum {
  double weight = 0;
  TypedArray<double> update;
  TypedArray<double> sums;

  void declare(Fields& f) {
    f.add("weight", weight);
    f.add("update", update);
    f.add("sums", sums);
  }
};

size_t maskedWords(MaskedShape shape);
/// A vector of zeros. Fails with `tooLarge`.
Result<std::vector<uint64_t>> zeroWords(MaskedShape shape);

/// Fails on a value that could make a sum wrap. Fails too on an empty contribution, which would count as a member
/// while hiding nobody. No message has a value in it.
Result<std::vector<uint64_t>> encodeContribution(MaskedShape shape, double weight, std::span<const float> update,
                                                 std::span<const double> sums);

void addMasked(MaskedShape shape, std::span<uint64_t> total, std::span<const uint64_t> other);
void subtractMasked(MaskedShape shape, std::span<uint64_t> total, std::span<const uint64_t> other);

/// Nothing if a mask is left in the total, or if so many members could not have reached it.
std::optional<UnmaskedSum> decodeSum(MaskedShape shape, std::span<const uint64_t> total, int members);

}  // namespace hg::federated
