#include "data/split/features.h"

#include <algorithm>
#include <cmath>

#include "data/ranked.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

constexpr int kSample = 2048;
/// Cells are close within this share of their column's spread, or of their own size.
constexpr double kCloseSpread = 0.3;
constexpr double kCloseRatio = 0.02;
/// Fewer numbers than this may be in order by chance.
constexpr int kLeastCounted = 10;

}  // namespace

const Feature::Marginal& Feature::marginal() const {
  if (marginal_) return *marginal_;
  const std::vector<int> sample = spreadSample(isCoded() ? sizeOf(codes) : sizeOf(values), kSample);
  std::vector<Ranked> order;
  for (const int row : sample) {
    if (std::isfinite(at(row))) order.push_back({-at(row), row});
  }
  sortFalling(order);
  auto& [sorted, missingShare, spread] = marginal_.emplace(Marginal{});
  for (const Ranked& cell : order) sorted.push_back(-cell.value);
  missingShare = 1 - (static_cast<double>(sorted.size()) / sizeOf(sample));
  for (const double value : sorted) spread += (value - sorted[sorted.size() / 2]) * (value - sorted[sorted.size() / 2]);
  spread = std::sqrt(spread / std::max(1, sizeOf(sorted)));
  return *marginal_;
}

Places Feature::placesOf(int row) const {
  const std::vector<double>& sorted = marginal().sorted;
  const double value = at(row);
  if (std::isnan(value) || sorted.empty()) return {0, static_cast<uint16_t>(sorted.size())};
  const double* first = sorted.data();
  const auto countBelow = [&](double limit) {
    const double* base = first;
    for (size_t size = sorted.size(); size > 1; size -= size / 2) base += base[size / 2] < limit ? size / 2 : 0;
    return static_cast<uint16_t>(base - first + (*base < limit ? 1 : 0));
  };
  const uint16_t low = countBelow(value);
  if (low == sorted.size() || first[low] != value) return {low, low};
  return {low, countBelow(std::nextafter(value, INFINITY))};
}

double Feature::shareOf(int row) const {
  const double least = 1.0 / kSample;
  if (std::isnan(at(row)) || sampleSize() == 0) return std::max(least, marginal().missingShare);
  const auto [low, high] = placesOf(row);
  return std::max(least, (1 - marginal().missingShare) * (high - low) / sampleSize());
}

bool Feature::isConstant() const { return sampleSize() == 0 || marginal().sorted.front() == marginal().sorted.back(); }

bool Feature::areClose(int a, int b) const {
  const double distance = std::abs(at(a) - at(b));
  if (distance == 0 || isCoded()) return distance == 0;
  const double spread = marginal().spread;
  return distance <= kCloseSpread * spread || (distance <= kCloseRatio * std::abs(at(a)) && distance < spread);
}

bool Feature::isUsual(int row) const { return sampleSize() > 0 && at(row) == marginal().sorted[sampleSize() / 2]; }

bool Feature::isCounter() const {
  if (isCoded()) return sizeOf(codes) >= kLeastCounted && keyCount(codes) == sizeOf(codes);
  const int count = sizeOf(values);
  if (count < kLeastCounted) return false;
  int row = 1;
  while (row < count && (values[row] - values[row - 1]) * (values[1] - values[0]) > 0) ++row;
  if (row == count) return true;

  double least = values[0];
  double most = least;
  for (const double value : values) {
    if (value != std::floor(value)) return false;
    least = value < least ? value : least;
    most = value > most ? value : most;
  }
  if (most - least + 1 < count || !(most - least < 2.0 * count)) return false;
  std::vector<int> places(count);
  for (row = 0; row < count; ++row) places[row] = static_cast<int>(values[row] - least);
  return distinctKeys(places) == count;
}

Features featuresOf(const Examples& examples) {
  Features features;
  for (const SplitColumn& column : examples.columns) {
    const bool isTime = column.role == SplitColumn::Role::time;
    if (column.role != SplitColumn::Role::input && !isTime) continue;
    const Feature feature(column.values, column.codes);
    (isTime || column.isDate || feature.isCounter() ? features.stamps : features.inputs).push_back(feature);
  }
  if (!examples.classes.empty()) {
    features.target.emplace(std::span<const double>(), examples.classes);
  } else if (!examples.values.empty()) {
    features.target.emplace(examples.values, std::span<const int>());
  }
  return features;
}

}  // namespace hg::data
