#include "federated/masks.h"

#include <algorithm>
#include <cmath>

#include "federated/fixed_point.h"

namespace hg::federated {
namespace {

constexpr size_t kWideWords = std::tuple_size_v<WideFixed>;

/// Where a wide number starts. The weight is number 0.
size_t wideStart(MaskedShape shape, size_t index) { return shape.update + 1 + (index * kWideWords); }

WideFixed wideAt(std::span<const uint64_t> words, size_t start) {
  WideFixed fixed;
  std::ranges::copy(words.subspan(start, kWideWords), fixed.begin());
  return fixed;
}

template <bool kSubtract>
void combine(MaskedShape shape, std::span<uint64_t> total, std::span<const uint64_t> other) {
  require(total.size() == maskedWords(shape) && other.size() == total.size(), "masked vectors have one length");
  for (size_t i = 0; i <= shape.update; ++i) total[i] += kSubtract ? -other[i] : other[i];
  for (size_t start = wideStart(shape, 0); start < total.size(); start += kWideWords) {
    const WideFixed term = wideAt(other, start);
    std::ranges::copy(addWide(wideAt(total, start), kSubtract ? negateWide(term) : term), &total[start]);
  }
}

bool isEmpty(double weight, std::span<const float> update, std::span<const double> sums) {
  if (!update.empty() || sums.empty()) return weight == 0;
  return std::ranges::all_of(sums, [](double sum) { return sum == 0; });
}

}  // namespace

size_t maskedWords(MaskedShape shape) { return wideStart(shape, shape.sums + 1); }

Result<std::vector<uint64_t>> zeroWords(MaskedShape shape) {
  // 512 MB. The vector, a request and a reply must fit in memory together.
  constexpr uint64_t kMaxWords = 1 << 26;
  if (shape.update + (uint64_t{6} * shape.sums) > kMaxWords) {
    return fail("tooLarge", shape.update, " values and ", shape.sums,
                " sums are more than the 512 MB that a secure sum can hold");
  }
  return std::vector<uint64_t>(maskedWords(shape));
}

Result<std::vector<uint64_t>> encodeContribution(MaskedShape shape, double weight, std::span<const float> update,
                                                 std::span<const double> sums) {
  if (update.size() != shape.update || sums.size() != shape.sums) {
    return fail("invalidData", "secure aggregation expects ", shape.update, " values and ", shape.sums,
                " sums, but got ", update.size(), " and ", sums.size());
  }
  if (!(weight >= 0 && weight <= kWideLimit)) {
    return fail("invalidData", "secure aggregation needs a weight from 0 to 2^215");
  }
  if (isEmpty(weight, update, sums)) {
    return fail("invalidData", "this participant has nothing to add, so it stays out of the secure sum");
  }
  std::vector<uint64_t> words(maskedWords(shape));
  for (size_t i = 0; i < update.size(); ++i) {
    const std::optional<uint64_t> fixed = toNarrow(weight * update[i]);
    if (!fixed) {
      return fail("invalidData", "value ", i, " of the update is not finite, or times its weight is beyond 2^31, ",
                  "which a secure sum cannot hold; training may have diverged, so lower the learning rate");
    }
    words[i] = *fixed;
  }
  // Each member counts itself. A mask that does not cancel leaves a random number here.
  words[shape.update] = 1;
  for (size_t i = 0; i <= sums.size(); ++i) {
    const std::optional<WideFixed> fixed = toWide(i == 0 ? weight : sums[i - 1]);
    if (!fixed) {
      return fail("invalidData", "statistic ", i - 1, " is not finite, or is beyond 2^215, ",
                  "which a secure sum cannot hold; use larger units in the data");
    }
    std::ranges::copy(*fixed, &words[wideStart(shape, i)]);
  }
  return words;
}

void addMasked(MaskedShape shape, std::span<uint64_t> total, std::span<const uint64_t> other) {
  combine<false>(shape, total, other);
}

void subtractMasked(MaskedShape shape, std::span<uint64_t> total, std::span<const uint64_t> other) {
  combine<true>(shape, total, other);
}

std::optional<UnmaskedSum> decodeSum(MaskedShape shape, std::span<const uint64_t> total, int members) {
  require(total.size() == maskedWords(shape), "masked vectors have one length");
  if (total[shape.update] != static_cast<uint64_t>(members)) return std::nullopt;
  UnmaskedSum sum{fromWide(wideAt(total, wideStart(shape, 0))), std::vector<double>(shape.update),
                  std::vector<double>(shape.sums)};
  for (size_t i = 0; i < shape.update; ++i) sum.update[i] = fromNarrow(total[i]);
  for (size_t i = 0; i < shape.sums; ++i) sum.sums[i] = fromWide(wideAt(total, wideStart(shape, i + 1)));

  const auto isWithin = [members](std::span<const double> values, double limit) {
    return std::ranges::all_of(values, [&](double value) { return std::abs(value) <= members * limit; });
  };
  const bool hasWeight = shape.update > 0 ? sum.weight > 0 : sum.weight >= 0;
  if (!hasWeight || sum.weight > members * kWideLimit) return std::nullopt;
  if (!isWithin(sum.update, kNarrowLimit) || !isWithin(sum.sums, kWideLimit)) return std::nullopt;
  return sum;
}

}  // namespace hg::federated
