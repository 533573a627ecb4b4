#include "data/table/wild_answers.h"

#include <algorithm>
#include <cmath>

#include "base/shape.h"
#include "data/pipeline/cited_cells.h"
#include "data/pipeline/transform.h"
#include "data/ranked.h"

namespace hg::table {
namespace {

using data::Column;

constexpr int kSample = 2000;
constexpr int kBins = 16;
/// A bin's mean is drawn towards 0, as if it had this many more rows there.
constexpr double kPrior = 4;

/// How far out an answer must be to be doubted, and what it takes to belie it.
struct Doubt {
  double leap;
  /// The inputs are evidence only if they foretell the answers' ranks with this correlation.
  double leastCorrelation;
  /// They bear an answer out if they put its row in this share at its end of the ranking.
  double endShare;
};
constexpr Doubt kFarOut{kSuspectLeap, 0.5, 0.15};
constexpr Doubt kNearer{2, 0.8, 0.25};

/// For each of the rows, the share of them that are below it, with ties counted by half. Missing values are lowest.
std::vector<double> ranksOf(const std::vector<double>& values, std::span<const int> rows) {
  std::vector<Ranked> order;
  for (const int row : rows) order.push_back({std::isnan(values[row]) ? -INFINITY : values[row], sizeOf(order)});
  sortFalling(order);
  std::vector<double> ranks(rows.size());
  for (int first = 0, end = 0; first < sizeOf(order); first = end) {
    while (end < sizeOf(order) && order[end].value == order[first].value) ++end;
    for (int i = first; i < end; ++i) ranks[order[i].example] = 1 - ((first + end) / 2.0 / sizeOf(order));
  }
  return ranks;
}

/// Adds to each row the mean rank of the answers of the other rows in its bin. Only the first rows have a rank.
void addEvidence(const Column& input, std::span<const int> rows, std::span<const double> ranks,
                 std::vector<double>& expected) {
  std::vector<int> bins;
  if (input.isCoded()) {
    for (const int row : rows) bins.push_back(input.codes[row] + 1);
  } else {
    for (const double rank : ranksOf(input.values, rows)) bins.push_back(static_cast<int>(rank * kBins));
  }
  std::vector<double> sums(std::ranges::max(bins) + 1);
  std::vector<double> counts(sums.size(), kPrior);
  for (size_t i = 0; i < ranks.size(); ++i) {
    sums[bins[i]] += ranks[i];
    ++counts[bins[i]];
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool isCounted = i < ranks.size();
    expected[i] += (sums[bins[i]] - (isCounted ? ranks[i] : 0)) / (counts[bins[i]] - (isCounted ? 1 : 0));
  }
}

/// Whether the row holds a record in the input: a value beyond those of all the `others`, or a category
/// that none of them has.
bool holdsRecord(const Column& input, int row, std::span<const int> others) {
  if (input.isCoded()) {
    return std::ranges::none_of(others, [&](int other) { return input.codes[other] == input.codes[row]; });
  }
  const double value = input.values[row];
  const auto isAbove = [&](int other) { return input.values[other] >= value; };
  const auto isBelow = [&](int other) { return input.values[other] <= value; };
  return std::ranges::any_of(others, isAbove) != std::ranges::any_of(others, isBelow);
}

/// Of two lists of ranks about 0. `b` may be the longer.
double correlation(std::span<const double> a, std::span<const double> b) {
  double products = 0;
  double aSquares = 0;
  double bSquares = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    products += a[i] * b[i];
    aSquares += a[i] * a[i];
    bSquares += b[i] * b[i];
  }
  return products == 0 ? 0 : products / std::sqrt(aSquares * bSquares);
}

std::vector<double> centred(std::vector<double> ranks) {
  for (double& rank : ranks) rank -= 0.5;
  return ranks;
}

std::vector<int> beliedAnswers(const data::Dataset& dataset, const Column& target, std::span<const int> inputs,
                               const Doubt& doubt) {
  std::vector<int> rows = data::allRows(target.rows());
  const std::optional<data::Interval> tight = data::fenceOf(target.values, doubt.leap);
  const std::vector<int> suspects = data::wildRows(target, rows, tight);
  if (!tight || suspects.empty()) return {};
  const data::Interval fence = data::fenceOf(target.values).value_or(*tight);
  if (data::wildRows(target, suspects, fence) == suspects) return suspects;

  std::erase_if(rows, [&](int row) { return !data::contains(*tight, target.values[row]); });
  rows = data::evenSample(rows, kSample);
  const std::vector<double> ranks = centred(ranksOf(target.values, rows));
  rows.insert(rows.end(), suspects.begin(), suspects.end());
  std::vector<double> expected(rows.size());
  for (const int input : inputs) addEvidence(dataset.columns[input], rows, ranks, expected);
  expected = centred(ranksOf(expected, data::allRows(sizeOf(rows))));

  // A true giant stretches the sound answers out to its own.
  const bool isEvidence = correlation(ranks, expected) >= doubt.leastCorrelation;
  data::Interval sound = *tight;
  for (size_t i = ranks.size(); i < rows.size(); ++i) {
    const double value = target.values[rows[i]];
    if (!data::contains(fence, value) || data::contains(sound, value)) continue;
    const auto isRecord = [&](int input) {
      return holdsRecord(dataset.columns[input], rows[i], std::span(rows).first(ranks.size()));
    };
    const bool isForetold = (value > sound[1] ? expected[i] : -expected[i]) >= 0.5 - doubt.endShare;
    if (!isEvidence || isForetold || std::ranges::any_of(inputs, isRecord)) sound = data::hull(sound, {value, value});
  }
  return data::wildRows(target, suspects, sound);
}

}  // namespace

std::vector<int> findWildAnswers(const data::Dataset& dataset, const Column& target, std::span<const int> inputs) {
  // Nearer answers are slips only if they are rare, and if their inputs belie every one.
  const std::vector<int> suspects =
      data::wildRows(target, data::allRows(target.rows()), data::fenceOf(target.values, kNearer.leap));
  const bool areRare = sizeOf(suspects) <= 2 + (target.rows() / 100);
  if (!suspects.empty() && areRare && beliedAnswers(dataset, target, inputs, kNearer) == suspects) return suspects;
  return beliedAnswers(dataset, target, inputs, kFarOut);
}

}  // namespace hg::table
