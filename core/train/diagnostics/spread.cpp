#include "train/diagnostics/spread.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hg::doctor {

Spread Spread::of(std::span<const float> values) {
  Spread it;
  double squares = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      it.nonFinite += 1;
      continue;
    }
    it.min = it.count == 0 ? value : std::min(it.min, value);
    it.max = it.count == 0 ? value : std::max(it.max, value);
    it.count += 1;
    it.mean += value;
    squares += value * value;
  }
  if (it.count == 0) return it;
  it.mean /= static_cast<double>(it.count);
  it.norm = std::sqrt(squares);
  const double binsPerUnit = it.max > it.min ? kBins / (it.max - it.min) : 0;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    it.deviation += (value - it.mean) * (value - it.mean);
    it.histogram[std::min(static_cast<int>((value - it.min) * binsPerUnit), kBins - 1)] += 1;
  }
  it.deviation = std::sqrt(it.deviation / static_cast<double>(it.count));
  return it;
}

double Spread::peak() const { return nonFinite > 0 ? std::numeric_limits<double>::infinity() : std::max(-min, max); }

Json Spread::toJson() const {
  return Json::object({{"min", min},
                       {"max", max},
                       {"mean", mean},
                       {"stddev", deviation},
                       {"norm", norm},
                       {"nonFinite", nonFinite},
                       {"histogram", histogram}});
}

double variationOfRows(std::span<const float> values, int rows) {
  const size_t columns = values.size() / rows;
  std::vector<double> means(columns);
  for (size_t i = 0; i < values.size(); ++i) means[i % columns] += values[i];
  double squares = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double offset = values[i] - (means[i % columns] / rows);
    squares += offset * offset;
  }
  return std::sqrt(squares / static_cast<double>(values.size()));
}

double rounded(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return value;
  const int places = digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  // By way of text, so that the result prints with no stray digits.
  const Result<Json> parsed = Json::parse(cat(std::round(value * std::pow(10.0, places)), "e", -places));
  return parsed ? parsed->number() : value;
}

}  // namespace hg::doctor
