#include "train/metric_sums.h"

#include <algorithm>
#include <utility>

namespace hg {

namespace {

void declareSums(Fields& f, LossSums& sums) {
  f.add("losses", sums.losses).nonFinite();
  f.add("weight", sums.weight).nonFinite();
  f.add("correct", sums.correct).nonFinite();
  f.add("scored", sums.scored).range(0);
}

}  // namespace

void LossSums::declare(Fields& f) {
  declareSums(f, *this);
  f.add("factor", factor);
}

MetricSums MetricSums::of(std::vector<LossSums> parts, int64_t examples) {
  if (parts.empty()) return {.examples = examples};
  const LossSums last = parts.back();
  parts.pop_back();
  return {std::move(parts), last, examples};
}

void MetricSums::declare(Fields& f) {
  f.add("outputs", leading).length(1);
  declareSums(f, last);
  f.add("examples", examples).range(0);
}

void MetricSums::operator+=(const MetricSums& more) {
  examples += more.examples;
  leading.resize(more.leading.size());
  for (size_t i = 0; i < partCount(); ++i) {
    const LossSums& other = more.part(i);
    LossSums& own = part(i);
    own = {own.losses + other.losses, own.weight + other.weight, own.correct + other.correct, own.scored + other.scored,
           other.factor};
  }
}

double MetricSums::loss() const {
  double sum = last.loss();
  for (const LossSums& each : leading) sum += each.factor * each.loss();
  return sum;
}

double MetricSums::accuracy() const {
  double sum = 0;
  int count = 0;
  for (size_t i = 0; i < partCount(); ++i) {
    sum += part(i).accuracy();
    count += part(i).scored > 0 ? 1 : 0;
  }
  return sum / std::max(count, 1);
}

void EpochCursor::declare(Fields& f) {
  f.add("rows", rows).range(0);
  sums.declare(f);
}

}  // namespace hg
