#include "data/score/metrics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/shape.h"
#include "data/pipeline/task.h"
#include "data/score/estimate.h"
#include "data/score/ranking.h"

namespace hg::score {
namespace {

constexpr int kBins = 10;
constexpr int kWorst = 100;

int choiceOf(std::span<const double> row) { return static_cast<int>(std::ranges::max_element(row) - row.begin()); }

std::vector<double> hitsOf(std::span<const int> actual, const Answers& answers) {
  std::vector<double> hits(actual.size());
  for (size_t i = 0; i < actual.size(); ++i) hits[i] = choiceOf(answers.row(i)) == actual[i] ? 1 : 0;
  return hits;
}

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

double meanOf(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / sizeOf(values);
}

std::pair<double, Spread> meanAndSpread(std::vector<double> values, std::span<const int> groups) {
  const double mean = meanOf(values);
  for (double& value : values) value = (value - mean) / sizeOf(values);
  return {mean, spreadOf(values, groups)};
}

Estimate meanSize(std::vector<double> values, std::span<const int> groups) {
  const auto [mean, spread] = meanAndSpread(std::move(values), groups);
  return sizeEstimate(mean, spread);
}

Estimate balancedAccuracy(std::span<const int> actual, std::vector<double> hits, size_t classes,
                          std::span<const int> groups) {
  std::vector<double> support(classes);
  std::vector<double> recall(classes);
  for (size_t i = 0; i < actual.size(); ++i) {
    ++support[actual[i]];
    recall[actual[i]] += hits[i];
  }
  double present = 0;
  double sum = 0;
  double rarity = 0;
  for (size_t c = 0; c < classes; ++c) {
    if (support[c] == 0) continue;
    ++present;
    recall[c] /= support[c];
    sum += recall[c];
    rarity += 1 / support[c];
  }
  for (size_t i = 0; i < actual.size(); ++i) hits[i] = (hits[i] - recall[actual[i]]) / (support[actual[i]] * present);
  return shareEstimate(sum / present, spreadOf(hits, groups), present * present / rarity);
}

Estimate meanAuc(std::span<const int> actual, const Answers& answers, std::span<const int> groups) {
  std::vector<double> influences(actual.size());
  double sum = 0;
  int counted = 0;
  int trials = 0;
  for (int c = answers.width == 2 ? 1 : 0; std::cmp_less(c, answers.width); ++c) {
    const Ranking ranking(actual, answers, c);
    if (!ranking.hasBothSides()) continue;
    ranking.addInfluences(influences);
    sum += ranking.auc();
    trials += ranking.smallerSide();
    ++counted;
  }
  if (counted == 0) return {};
  for (double& influence : influences) influence /= counted;
  return shareEstimate(sum / counted, spreadOf(influences, groups), trials);
}

Calibration calibrationOf(std::span<const int> actual, const Answers& answers, std::span<const int> predicted) {
  std::array<CalibrationBin, kBins> bins{};
  for (size_t i = 0; i < actual.size(); ++i) {
    const int claim = answers.width == 2 ? 1 : predicted[i];
    const double probability = answers.row(i)[claim];
    CalibrationBin& bin = bins[static_cast<int>(std::clamp(probability * kBins, 0.0, kBins - 1.0))];
    bin.predicted += probability;
    bin.observed += claim == actual[i] ? 1 : 0;
    ++bin.examples;
  }
  Calibration calibration;
  for (const auto& [sum, hits, examples] : bins) {
    if (examples == 0) continue;
    calibration.error += std::abs(sum - hits);
    calibration.bins.push_back({sum / examples, hits / examples, examples});
  }
  calibration.error /= sizeOf(actual);
  return calibration;
}

Result<> checkCounts(size_t examples, const Answers& answers, std::span<const int> groups) {
  if (examples == 0) return fail("invalidData", "there are no examples to score");
  if (answers.values.size() != answers.width && answers.values.size() != examples * answers.width) {
    return fail("invalidData", "expected ", answers.width, " answers for each of ", examples, " examples but got ",
                answers.values.size(), " in all; the network's output must keep its shape");
  }
  if (!std::ranges::all_of(answers.values, [](double value) { return std::isfinite(value); })) {
    return fail("invalidData", "a prediction is NaN or infinite; train again with a lower learning rate");
  }
  require(groups.empty() || (groups.size() == examples && std::ranges::min(groups) >= 0), "each example has a group");
  return {};
}

}  // namespace

Result<> checkAnswers(std::span<const int> classes, const Answers& answers, std::span<const int> groups) {
  HG_TRY(checkCounts(classes.size(), answers, groups));
  if (answers.width > data::kMaxClasses)
    return fail("tooLarge", "at most ", data::kMaxClasses, " classes can be scored");
  const auto [least, most] = std::ranges::minmax(classes);
  require(least >= 0 && std::cmp_less(most, answers.width), "a label is one of the classes");
  return {};
}

Result<> checkAnswers(std::span<const double> values, const Answers& answers, std::span<const int> groups) {
  return checkCounts(values.size() / answers.width, answers, groups);
}

std::vector<double> logLosses(std::span<const int> actual, const Answers& answers) {
  std::vector<double> losses(actual.size());
  for (size_t i = 0; i < actual.size(); ++i) losses[i] = -std::log(std::clamp(answers.row(i)[actual[i]], 1e-7, 1.0));
  return losses;
}

std::vector<double> squaredErrors(std::span<const double> actual, const Answers& answers) {
  std::vector<double> errors(actual.size() / answers.width);
  for (size_t i = 0; i < errors.size(); ++i) {
    const std::span<const double> row = answers.row(i);
    for (size_t j = 0; j < row.size(); ++j) {
      const double error = row[j] - actual[(i * row.size()) + j];
      errors[i] += error * error / sizeOf(row);
    }
  }
  return errors;
}

Estimate measureChange(std::vector<double> changes, std::span<const int> groups) {
  const auto [mean, spread] = meanAndSpread(std::move(changes), groups);
  const double reach = spread.quantile() * std::sqrt(spread.variance);
  return {mean, mean - reach, mean + reach};
}

double accuracyOf(std::span<const int> actual, const Answers& answers) { return meanOf(hitsOf(actual, answers)); }

double r2Of(std::span<const double> actual, const Answers& answers) {
  return measureValues(actual, answers, {}).front().second.value;
}

ByName<Estimate> measureClasses(std::span<const int> actual, const Answers& answers, std::span<const int> groups) {
  const std::vector<double> hits = hitsOf(actual, answers);
  const auto [accuracy, spread] = meanAndSpread(hits, groups);
  ByName<Estimate> metrics;
  metrics.emplace_back("accuracy", shareEstimate(accuracy, spread, spread.units));
  metrics.emplace_back("balancedAccuracy", balancedAccuracy(actual, hits, answers.width, groups));
  metrics.emplace_back("auc", meanAuc(actual, answers, groups));
  metrics.emplace_back("logLoss", meanSize(logLosses(actual, answers), groups));
  return metrics;
}

ByName<Estimate> measureValues(std::span<const double> actual, const Answers& answers, std::span<const int> groups) {
  const size_t width = answers.width;
  const std::vector<double> squares = squaredErrors(actual, answers);
  std::vector<double> means(width);
  std::vector<double> distances(squares.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    // Measured from the first row, a constant target has no variance at all.
    means[i % width] += (actual[i] - actual[i % width]) / sizeOf(squares);
    distances[i / width] += std::abs(answers.row(i / width)[i % width] - actual[i]) / sizeOf(means);
  }
  for (size_t j = 0; j < width; ++j) means[j] += actual[j];
  const Estimate mse = meanSize(squares, groups);

  Estimate r2;
  std::vector<double> shares = squaredErrors(actual, {means, width});
  if (const double variance = meanOf(shares); variance > 0) {
    const double unexplained = mse.value / variance;
    for (size_t i = 0; i < shares.size(); ++i) {
      shares[i] = (squares[i] - (unexplained * shares[i])) / (variance * sizeOf(shares));
    }
    const Estimate left = sizeEstimate(unexplained, spreadOf(shares, groups));
    r2 = {1 - left.value, 1 - left.high, 1 - left.low};
  }
  ByName<Estimate> metrics;
  metrics.emplace_back("r2", r2);
  metrics.emplace_back("mae", meanSize(distances, groups));
  metrics.emplace_back("rmse", Estimate{std::sqrt(mse.value), std::sqrt(mse.low), std::sqrt(mse.high)});
  return metrics;
}

ClassReport reportClasses(std::span<const int> actual, const Answers& answers) {
  ClassReport report{std::vector(actual.begin(), actual.end())};
  std::vector<std::vector<int>> confusion(answers.width, std::vector<int>(answers.width));
  std::vector<int> chosen(answers.width);
  std::vector<Ranked> wrong;
  for (int i = 0; i < sizeOf(actual); ++i) {
    const int choice = choiceOf(answers.row(i));
    report.predicted.push_back(choice);
    report.confidence.push_back(static_cast<float>(answers.row(i)[choice]));
    ++confusion[actual[i]][choice];
    ++chosen[choice];
    if (choice != actual[i]) wrong.push_back({answers.row(i)[choice], i});
  }
  sortFalling(wrong);
  for (const Ranked& mistake : wrong) report.mistakes.push_back(mistake.example);

  for (int c = 0; c < sizeOf(confusion); ++c) {
    const Ranking ranking(actual, answers, c);
    const int support = std::accumulate(confusion[c].begin(), confusion[c].end(), 0);
    const double hits = confusion[c][c];
    report.classes.push_back({support, ratio(hits, chosen[c]), ratio(hits, support),
                              ratio(2 * hits, support + chosen[c]), ranking.auc(), ranking.curve()});
  }
  report.confusion = std::move(confusion);
  report.calibration = calibrationOf(actual, answers, report.predicted);
  return report;
}

ValueReport reportValues(std::span<const double> actual, const Answers& answers) {
  std::vector<Ranked> errors;
  for (const double error : squaredErrors(actual, answers)) errors.push_back({error, sizeOf(errors)});
  sortFalling(errors);
  std::vector<int> worst(std::min(kWorst, sizeOf(errors)));
  for (size_t i = 0; i < worst.size(); ++i) worst[i] = errors[i].example;
  return {std::vector(actual.begin(), actual.end()), std::vector(answers.values.begin(), answers.values.end()), worst};
}

}  // namespace hg::score
