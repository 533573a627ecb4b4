#include "federated/aggregate.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace hg::federated {
namespace {

/// Takes `count` values from the front of `bytes`, which need not be aligned.
template <class T>
std::vector<T> take(std::span<const uint8_t>& bytes, size_t count) {
  std::vector<T> values(count);
  if (count > 0) std::memcpy(values.data(), bytes.data(), count * sizeof(T));
  bytes = bytes.subspan(count * sizeof(T));
  return values;
}

template <class T>
Result<> checkWithin(const std::vector<T>& values, T limit, const char* name) {
  for (const T value : values) {
    if (std::abs(value) <= limit) continue;
    if (!std::isfinite(value)) return fail("invalidMessage", name, " holds a NaN or an infinity");
    return fail("invalidMessage", name, " holds ", value, ", and the limit is ", limit);
  }
  return {};
}

/// For each position, the sum of all but the `cut` lowest and the `cut` highest values.
std::vector<double> trimmedSums(const std::vector<std::vector<float>>& updates, size_t size, size_t cut) {
  std::vector<double> sums(size);
  std::vector<float> column(updates.size());
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < updates.size(); ++j) column[j] = updates[j][i];
    std::ranges::sort(column);
    for (size_t j = cut; j + cut < column.size(); ++j) sums[i] += column[j];
  }
  return sums;
}

}  // namespace

RoundSum::RoundSum(const RoundForm& form)
    : form_(form), total_{0, std::vector<double>(form.sums), std::vector<double>(form.trim ? 0 : form.update)} {}

Result<> RoundSum::add(std::span<const uint8_t> contribution) {
  const uint64_t size = (sizeof(double) * (uint64_t{1} + form_.sums)) + (sizeof(float) * uint64_t{1} * form_.update);
  if (contribution.size() != size) {
    return fail("invalidMessage", "a contribution must have ", size, " bytes but has ", contribution.size());
  }
  const double weight = take<double>(contribution, 1)[0];
  const bool isCount = weight >= 1 && weight <= form_.maxExamples && weight == std::floor(weight);
  if (!isCount) {
    return fail("invalidMessage", "a contribution's weight must be a whole number from 1 to ", form_.maxExamples);
  }
  const std::vector<double> sums = take<double>(contribution, form_.sums);
  std::vector<float> update = take<float>(contribution, form_.update);
  HG_TRY(checkWithin(sums, kMaxSummand, "the list of sums"));
  HG_TRY(checkWithin(update, kMaxWeightChange, "the update"));

  total_.weight += weight;
  for (size_t i = 0; i < sums.size(); ++i) total_.sums[i] += sums[i];
  for (size_t i = 0; i < total_.update.size(); ++i) total_.update[i] += weight * update[i];
  if (form_.trim) kept_.push_back(std::move(update));
  return {};
}

RoundTotal RoundSum::finish() && {
  total_.divisor = total_.weight;
  if (form_.trim) {
    const auto cut = static_cast<size_t>(*form_.trim * static_cast<double>(kept_.size()));
    total_.update = trimmedSums(kept_, form_.update, cut);
    total_.divisor = static_cast<double>(kept_.size() - (2 * cut));
  }
  return std::move(total_);
}

Result<std::vector<float>> updateBetween(std::span<const float> before, std::span<const float> after) {
  require(before.size() == after.size(), "training keeps the number of weights");
  std::vector<float> update(before.size());
  for (size_t i = 0; i < update.size(); ++i) update[i] = after[i] - before[i];
  HG_TRY(checkWithin(update, kMaxWeightChange, "the update"));
  return update;
}

}  // namespace hg::federated
