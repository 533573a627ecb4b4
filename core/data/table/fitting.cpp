#include "data/table/fitting.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/pipeline/cited_cells.h"
#include "data/table/encoder.h"

namespace hg::table {
namespace {

constexpr int kMedianSample = 5000;
constexpr int kDeciles = 10;
constexpr int kMaxLevels = 256;
constexpr int kMinLevels = 8;
/// The encoded values above which levels are given up.
constexpr int64_t kLeanValues = kMaxEncodedValues / 2;
/// The encoded width above which a model keeps no summaries.
constexpr int kWidestSummarised = 8192;

/// Summaries need few digits, and a share that is not 0 stays so.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }
double shareOf(double count, size_t rows) {
  return count > 0 ? std::max(rounded(count / static_cast<double>(rows)), 1e-4) : 0;
}

/// An even sample of the `count` values within the extremes, in rising order.
std::vector<double> sortedSample(std::span<const double> values, const data::Interval& extremes, int count) {
  const int stride = 1 + ((count - 1) / kMedianSample);
  const auto [least, most] = extremes;
  std::vector<double> sample;
  int wait = 0;
  for (const double value : values) {
    if (!(value >= least && value <= most) || wait-- > 0) continue;
    sample.push_back(value);
    wait = stride - 1;
  }
  std::ranges::sort(sample);
  return sample;
}

/// With few values there are fewer parts, so that none is one row's own.
std::vector<double> decilesOf(std::span<const double> sorted, const data::NumberTransform& transform) {
  const int parts = std::clamp(sizeOf(sorted) / 3, 1, kDeciles);
  std::vector<double> means;
  for (int part = 0; part < parts; ++part) {
    const int first = part * sizeOf(sorted) / parts;
    const int count = ((part + 1) * sizeOf(sorted) / parts) - first;
    double sum = 0;
    for (const double value : sorted.subspan(first, count)) sum += value / transform.scale;
    means.push_back(rounded((sum / count) - (transform.mean / transform.scale)));
  }
  return means;
}

/// The day, the week and the year, where the dates span one and fall at different points of it.
std::vector<double> periodsOf(std::span<const double> dates, const data::Interval& extremes) {
  std::vector<double> periods;
  for (const double period : kPeriods) {
    const auto isOffBeat = [&](double date) { return std::fmod(date - extremes[0], period) > 0; };
    if (extremes[1] - extremes[0] >= period && std::ranges::any_of(dates, isOffBeat)) periods.push_back(period);
  }
  return periods;
}

/// What must be known of every training row, since what is rare may be absent from a sample.
struct Census {
  data::Interval extremes{INFINITY, -INFINITY};
  int missing = 0;
  int wild = 0;
};

Census censusOf(const double* values, std::span<const int> rows, const std::optional<data::Interval>& fence) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  const auto [low, high] = fence.value_or(data::Interval{-kLargest, kLargest});
  double least = INFINITY;
  double most = -INFINITY;
  Census census;
  for (const int row : rows) {
    const double value = values[row];
    if (value >= least && value <= most) continue;
    if (value >= low && value <= high) {
      least = std::min(least, value);
      most = std::max(most, value);
    } else {
      ++(std::isnan(value) ? census.missing : census.wild);
    }
  }
  census.extremes = {least, most};
  return census;
}

std::optional<Input> fitNumbers(const data::Column& column, std::span<const int> training,
                                std::span<const int> sample) {
  const std::vector<double> values = data::take(column.values, sample);
  data::NumberStatistics statistics = data::statisticsOf(values);
  const Census census = censusOf(column.values.data(), training, statistics.fence);
  if (sample.size() < training.size() && (statistics.deviation == 0 || census.wild > 0)) {
    return fitNumbers(column, training, training);
  }
  const bool isDate = column.type == data::ColumnType::date;
  const int missing = census.missing + (isDate ? 0 : census.wild);
  if (statistics.count == 0 || (statistics.deviation == 0 && missing == 0)) return {};

  const std::vector<double> sorted = sortedSample(values, census.extremes, static_cast<int>(statistics.count));
  const double median = (sorted[(sorted.size() - 1) / 2] / 2) + (sorted[sorted.size() / 2] / 2);
  // The scale is that of the column as the network sees it, with its gaps filled.
  statistics.merge({sizeOf(values) - statistics.count, median, 0, census.extremes, statistics.fence});
  statistics.extremes = census.extremes;
  // A true giant that was never learnt gets a poor answer anyway, so later values are held to the tight fence.
  if (statistics.fence) {
    const auto [low, high] = data::tightFence(median, census.extremes);
    // What was set aside here stays wild.
    const auto [least, most] = census.wild > 0 ? *statistics.fence : data::Interval{low, high};
    statistics.fence = {std::max(low, least), std::min(high, most)};
  }

  Input input = numberInput(column.name, column.type, data::NumberTransform::fitted(statistics), missing > 0);
  // Halfway between two dates may be an hour or a weekday that no row has, and so one that the network never saw.
  // A column with gaps keeps it all the same: the network learns from those, and stored fits resume on them.
  input.fill = isDate && column.countMissing() == 0 ? sorted[(sorted.size() - 1) / 2] : median;
  if (isDate) input.periods = periodsOf(values, census.extremes);
  input.deciles = decilesOf(sorted, input.transform);
  if (missing > 0) input.missingShare = shareOf(missing, training.size());
  return input;
}

std::optional<Input> fitLevels(const data::Column& column, std::span<const int> training) {
  std::vector<int> counts(column.levels.size());
  int missing = 0;
  const int* codes = column.codes.data();
  for (const int row : training) ++(codes[row] < 0 ? missing : counts[codes[row]]);
  std::vector<int> ranked = data::allRows(sizeOf(counts));
  std::erase_if(ranked, [&](int code) { return counts[code] == 0; });
  if (ranked.size() + (missing > 0 ? 1 : 0) < 2) return {};
  std::ranges::sort(ranked, [&](int a, int b) { return counts[a] != counts[b] ? counts[a] > counts[b] : a < b; });

  Input input = categoryInput(column.name, data::take(column.levels, ranked));
  input.flagsMissing = missing > 0;
  input.shares.emplace();
  for (const int code : ranked) input.shares->push_back(shareOf(counts[code], training.size()));
  if (missing > 0) input.missingShare = shareOf(missing, training.size());
  return input;
}

}  // namespace

std::optional<Input> fitInput(const data::Column& column, std::span<const int> training, std::span<const int> sample) {
  return column.isCoded() ? fitLevels(column, training) : fitNumbers(column, training, sample);
}

void noteWildCells(const Input& input, const data::Column& column, std::span<const int> rows,
                   std::span<const int> sourceRows, std::vector<DataWarning>& warnings) {
  if (input.isCategory()) return;
  // A date's rule keeps no fence, and dates after the training rows' are no slip, so its column is judged whole.
  const bool isDate = input.type == data::ColumnType::date;
  const std::vector<int> wild =
      data::wildRows(column, rows, isDate ? data::fenceOf(column.values) : input.transform.fence);
  if (wild.empty()) return;
  const char* fate = isDate ? "such dates are clipped" : "such cells count as missing";
  warnings.push_back(data::wildCellsWarning(column, wild, sourceRows, fate));
}

Result<> limitInputs(std::vector<Input>& inputs, int rows, std::vector<DataWarning>& warnings) {
  const auto widthAt = [&](int limit) {
    int64_t width = 0;
    for (const Input& input : inputs) width += input.width() - std::max(sizeOf(input.levels) - limit, 0);
    return width;
  };
  int limit = kMaxLevels;
  while (limit > kMinLevels && widthAt(limit) * rows > kLeanValues) --limit;
  const int64_t width = widthAt(limit);
  HG_TRY(checkEncodedSize(rows, width));
  for (Input& input : inputs) {
    if (sizeOf(input.levels) > limit) {
      warnings.push_back({"manyCategories",
                          cat("column ", quote(input.name), " has ", input.levels.size(),
                              " categories; the model knows the ", limit, " most frequent, and treats the rest alike"),
                          input.name});
      input.levels.resize(limit);
      if (input.shares) input.shares->resize(limit);
    }
    if (width > kWidestSummarised) input.deciles = input.shares = std::nullopt;
  }
  return {};
}

}  // namespace hg::table
