#include "train/diagnostics/distribution.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hg::doctor {

Distribution Distribution::of(std::span<const float> values) {
  Distribution result;
  double squares = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      result.nonFinite += 1;
      continue;
    }
    result.min = result.count == 0 ? value : std::min(result.min, value);
    result.max = result.count == 0 ? value : std::max(result.max, value);
    result.count += 1;
    result.mean += value;
    squares += value * value;
  }
  if (result.count == 0) return result;
  result.mean /= static_cast<double>(result.count);
  result.norm = std::sqrt(squares);
  const double binsPerUnit = result.max > result.min ? kBins / (result.max - result.min) : 0;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    result.deviation += (value - result.mean) * (value - result.mean);
    result.histogram[std::min(static_cast<int>((value - result.min) * binsPerUnit), kBins - 1)] += 1;
  }
  result.deviation = std::sqrt(result.deviation / static_cast<double>(result.count));
  return result;
}

double Distribution::peak() const {
  return nonFinite > 0 ? std::numeric_limits<double>::infinity() : std::max(-min, max);
}

Json Distribution::toJson() const {
  return Json::object({{"min", min},
                       {"max", max},
                       {"mean", mean},
                       {"stddev", deviation},
                       {"norm", norm},
                       {"nonFinite", nonFinite},
                       {"histogram", histogram}});
}

std::vector<float> Sample::values() const {
  std::vector<float> all;
  for (const std::span<const float> row : rows) all.insert(all.end(), row.begin(), row.end());
  return all;
}

double Sample::variation() const {
  std::vector<double> sums;
  std::vector<int> counts;
  for (const std::span<const float> row : rows) {
    sums.resize(std::max(sums.size(), row.size()));
    counts.resize(sums.size());
    for (size_t i = 0; i < row.size(); ++i) {
      sums[i] += row[i];
      counts[i] += 1;
    }
  }
  double squares = 0;
  double count = 0;
  for (const std::span<const float> row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const double offset = row[i] - (sums[i] / counts[i]);
      squares += offset * offset;
      count += 1;
    }
  }
  return count > 0 ? std::sqrt(squares / count) : 0;
}

double rounded(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return value;
  const int places = digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  // By way of text, so that the result prints with no stray digits.
  const Result<Json> parsed = Json::parse(cat(std::round(value * std::pow(10.0, places)), "e", -places));
  return parsed ? parsed->number() : value;
}

}  // namespace hg::doctor
