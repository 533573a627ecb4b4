#include "data/score/importance.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random.h"
#include "base/shape.h"
#include "data/ranked.h"
#include "data/split/rows.h"

namespace hg::score {
namespace {

/// The shuffles of a single input. A run of several gets one.
constexpr int kRounds = 5;
constexpr int kLeastRows = 100;
constexpr int kMostRows = 2000;
/// The values that go through the model in all, unless the least passes take more.
constexpr int64_t kValues = int64_t{kRounds} << 25U;
constexpr int kLeastPasses = 200;
constexpr int kFirstRuns = 32;
constexpr int kBranches = 4;

std::vector<int> shuffledRows(int rows, int round) {
  std::vector<int> order = data::allRows(rows);
  Random(0, RandomUse::shuffle, round).shuffle(order);
  return order;
}

}  // namespace

void ImportancePlan::declare(Fields& f) {
  f.add("names", names);
  f.add("widths", widths);
  f.add("classes", classes);
  f.add("values", values);
  f.add("groups", groups);
}

void Importance::declare(Fields& f) {
  f.add("name", name);
  rise.declare(f);
}

void ImportanceStep::declare(Fields& f) {
  f.add("x", x);
  f.add("importance", importance);
}

TypedArray<int> ImportanceSearch::start(const ImportancePlan& plan) {
  *this = {};
  names_ = plan.names;
  offsets_ = {0};
  for (const int width : plan.widths) offsets_.push_back(offsets_.back() + width);
  const int64_t affordable = kValues / kRounds / std::max<int64_t>(1, int64_t{width()} * sizeOf(names_));
  std::vector<int> sample = shuffledRows(plan.classes ? sizeOf(*plan.classes) : sizeOf(orEmpty(plan.values)), 0);
  rows_ = std::min(sizeOf(sample), static_cast<int>(std::clamp<int64_t>(affordable, kLeastRows, kMostRows)));
  sample.resize(rows_);
  classes_ = data::entriesAt(orEmpty(plan.classes), sample);
  values_ = data::entriesAt(orEmpty(plan.values), sample);
  groups_ = data::entriesAt(orEmpty(plan.groups), sample);
  orders_ = {data::allRows(rows_)};
  for (int round = 1; round <= kRounds; ++round) orders_.push_back(shuffledRows(rows_, round));
  work_ = search();
  return sample;
}

Result<ImportanceStep> ImportanceSearch::advance(ArrayView<float> given) {
  if (x_.empty()) {
    shuffled_ = x_ = given.copy();
  } else {
    const std::vector<double> values(given.begin(), given.end());
    const Answers answers{values, classes_.empty() ? 1 : values.size() / rows_};
    HG_TRY(classes_.empty() ? checkAnswers(values_, answers, groups_) : checkAnswers(classes_, answers, groups_));
    losses_ = classes_.empty() ? squaredErrors(values_, answers) : logLosses(classes_, answers);
    ++passes_;
  }
  if (work_.advance()) return ImportanceStep{.x = std::span<const float>(shuffled_)};
  return ImportanceStep{.importance = std::move(found_)};
}

void ImportanceSearch::copyInputs(const Run& run, std::span<const int> order) {
  const size_t stride = width();
  const int count = offsets_[run.end] - offsets_[run.first];
  for (size_t row = 0; row < order.size(); ++row) {
    const float* from = x_.data() + (order[row] * stride) + offsets_[run.first];
    float* to = shuffled_.data() + (row * stride) + offsets_[run.first];
    for (int i = 0; i < count; ++i) to[i] = from[i];
  }
}

data::Steps ImportanceSearch::measure(Run& run) {
  const int rounds = run.end - run.first == 1 ? kRounds : 1;
  std::vector<double> changes(rows_);
  for (int round = 1; round <= rounds; ++round) {
    copyInputs(run, orders_[round]);
    co_yield {};
    for (int row = 0; row < rows_; ++row) changes[row] += (losses_[row] - before_[row]) / rounds;
  }
  copyInputs(run, orders_[0]);
  run.rise = measureChange(std::move(changes), groups_);
}

data::Steps ImportanceSearch::search() {
  co_yield {};
  before_ = losses_;
  const int inputs = sizeOf(names_);
  const int64_t budget = std::max<int64_t>(kLeastPasses, kValues / (int64_t{rows_} * width()));
  // The interval's end, so that a run whose shuffling swings the answers comes first even if this draw was kind.
  const auto promise = [](const Run& run) {
    return run.end - run.first == 1 ? -INFINITY : std::fmax(run.rise.value, run.rise.high);
  };
  std::vector<Run> runs{{0, inputs}};
  auto next = runs.begin();
  for (int pieces = inputs * kRounds <= budget ? inputs : kFirstRuns;; pieces = kBranches) {
    const auto [first, end, rise] = *next;
    runs.erase(next);
    pieces = std::min(pieces, end - first);
    for (int64_t piece = 0; piece < pieces; ++piece) {
      Run run{first + static_cast<int>(piece * (end - first) / pieces),
              first + static_cast<int>((piece + 1) * (end - first) / pieces)};
      for (data::Steps steps = measure(run); steps.advance();) co_yield {};
      runs.push_back(run);
    }
    next = std::ranges::max_element(runs, {}, promise);
    if (passes_ >= budget || next == runs.end() || next->end - next->first == 1) break;
  }

  // The inputs of a run share its rise, and any one of them may have all of it or none.
  std::vector<Estimate> rises(inputs);
  for (const auto& [first, end, rise] : runs) {
    const Estimate shared{rise.value / (end - first), std::min(rise.low, 0.0), std::max(rise.high, 0.0)};
    std::fill(rises.begin() + first, rises.begin() + end, end - first == 1 ? rise : shared);
  }
  std::vector<Ranked> order;
  for (const Estimate& rise : rises) order.push_back({rise.value, sizeOf(order)});
  sortFalling(order);
  for (const Ranked& input : order) found_.push_back({names_[input.example], rises[input.example]});
}

}  // namespace hg::score
