#include "data/table/learning.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/random.h"
#include "base/shape.h"
#include "data/ranked.h"

namespace hg::table {
namespace {

/// Rows by falling value, with missing ones last. Ties are shuffled, since a file may be sorted by its target.
std::vector<Ranked> ordered(std::span<const double> values) {
  std::vector<int> rows(values.size());
  for (int i = 0; i < sizeOf(rows); ++i) rows[i] = i;
  Random(0, RandomUse::shuffle, 0).shuffle(rows);
  std::vector<Ranked> order;
  order.reserve(rows.size());
  for (const int row : rows) order.push_back({std::isnan(values[row]) ? -INFINITY : values[row], sizeOf(order)});
  sortFalling(order);
  for (Ranked& item : order) item.example = rows[item.example];
  return order;
}

Json dense(int units, double penalty) { return Json::object({{"type", "dense"}, {"units", units}, {"l2", penalty}}); }

/// The sum of a linear model and some hidden layers.
Json network(int width, int classes, const std::vector<int>& hidden, double penalty, double linearPenalty) {
  const int outputs = std::max(classes, 1);
  std::vector<Json> layers;
  for (const int units : hidden) layers.emplace_back(dense(units, penalty)).set("activation", "relu");
  layers.push_back(dense(outputs, penalty));
  Json linear = dense(outputs, linearPenalty);
  linear.set("initializer", "zeros");
  const Json block =
      Json::object({{"type", "residual"}, {"layers", layers}, {"shortcut", std::vector<Json>(1, linear)}});
  return Json::object({{"input", Shape{width}},
                       {"layers", std::vector<Json>(1, block)},
                       {"loss", classes > 0 ? "crossEntropy" : "mse"}});
}

}  // namespace

std::vector<double> distinctValues(std::span<const double> values) {
  std::vector<double> distinct;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const auto place = std::ranges::lower_bound(distinct, value);
    if (place == distinct.end() || *place != value) distinct.insert(place, value);
    if (sizeOf(distinct) > kMaxClasses) break;
  }
  return distinct;
}

bool looksLikeClasses(std::span<const double> distinct, int rows) {
  const bool areWhole = std::ranges::all_of(distinct, [](double value) { return value == std::floor(value); });
  return distinct.size() == 2 || (areWhole && distinct.size() <= 10 && 5 * sizeOf(distinct) <= rows);
}

bool givesAway(std::span<const double> column, bool isCategory, std::span<const double> target, bool isClasses) {
  // Ranks stand for a number, so that its logarithm gives it away as surely as a copy does.
  const std::vector<Ranked> byTarget = ordered(target);
  const double rows = sizeOf(target);
  std::vector<double> ranks(target.size());
  double chance = 0;
  int values = 0;
  for (int first = 0, end = 0; first < sizeOf(target); first = end, ++values) {
    while (end < sizeOf(target) && byTarget[end].value == byTarget[first].value) ++end;
    const double rank = ((first + end) / 2.0 / rows) - 0.5;
    for (int i = first; i < end; ++i) ranks[byTarget[i].example] = rank;
    const double share = (end - first) / rows;
    chance += share * (isClasses ? 1 - share : 2 * rank * rank);
  }

  const std::vector<Ranked> order = ordered(column);
  double difference = 0;
  double pairs = 0;
  for (size_t i = 1; i < order.size(); ++i) {
    if (isCategory && order[i].value != order[i - 1].value) continue;
    const double gap = ranks[order[i].example] - ranks[order[i - 1].example];
    difference += isClasses ? static_cast<double>(gap != 0) : gap * gap;
    ++pairs;
  }
  // Even a copy of the classes changes where one ends and the next begins.
  if (isClasses && !isCategory) difference -= values - 1;
  const bool canTell = pairs >= std::max(20.0, rows / 2) && (!isClasses || pairs * chance >= 5 * values);
  return canTell && difference < pairs * chance / 50;
}

double validationShare(int rows) { return rows < 2000 ? 0 : std::min(0.1, 20'000.0 / rows); }

DefaultNetwork declaredNetwork(const NetworkSizes& sizes) {
  return {network(sizes.width, sizes.classes, {32}, 1e-4, 1e-4)};
}

DefaultTraining defaultTraining(const TrainingSizes& sizes) {
  const auto& [ends, rows, hasValidation, linearError] = sizes;
  const auto [width, classes] = ends;
  // The penalties are priors on the weights, so they count for less with each row. Under squared error a prior is
  // weighed against the noise, of which the linear model's error on new rows is a safe guess.
  const double freedom = std::max(1 - (static_cast<double>(width) / rows), 0.1);
  const double noise = std::clamp(linearError / (freedom * freedom), 0.02, 1.0);
  const double penalty = (classes > 0 ? 2 : 16 * noise) / rows;
  const Json spec = network(width, classes, std::vector<int>(2, rows < 10'000 ? 64 : 128), penalty, 1.0 / rows);

  const int batchSize = std::min(rows, std::clamp(static_cast<int>(std::bit_floor(rows / 64U)), 32, 256));
  const int steps = ceilDiv(rows, batchSize);
  const double rate = rows < 2000 ? 0.01 : 0.003;
  Json fit =
      Json::object({{"optimizer", Json::object({{"type", "adam"}, {"learningRate", rate}})}, {"batchSize", batchSize}});
  if (hasValidation) {
    const int patience = std::clamp(ceilDiv(300, steps), 1, 20);
    fit.set("epochs", std::clamp(ceilDiv(50'000, steps), 20, 200));
    fit.set("schedule", Json::object({{"type", "plateau"}, {"factor", 0.3}, {"patience", patience}}));
    fit.set("earlyStopping", Json::object({{"patience", 3 * patience}, {"minDelta", 1e-4}}));
  } else {
    fit.set("epochs", std::clamp(ceilDiv(1000, steps), steps > 1000 ? 10 : 40, 300));
    fit.set("schedule", Json::object({{"type", "cosine"}}));
  }
  return {{spec}, fit};
}

}  // namespace hg::table
