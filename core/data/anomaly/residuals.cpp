#include "data/anomaly/residuals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "base/shape.h"
#include "data/pipeline/transform.h"

namespace hg::anomaly {
namespace {

using Values = std::vector<double>;
/// One recording's values, by step. NaN is missing.
using Steps = std::span<const double>;

/// Half a day and half a week of hours. A series must be several times as long.
constexpr std::array kReaches{12, 84};
constexpr int kMostReach = 10'000;
constexpr int kRoughnessReach = 4;

double middleOf(const Values& sorted) {
  return sorted.empty() ? NAN : (sorted[(sorted.size() - 1) / 2] / 2) + (sorted[sorted.size() / 2] / 2);
}

double medianOf(Values values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return middleOf(values);
}

Values changesOf(Steps values, int lag) {
  Values changes;
  for (int i = lag; i < sizeOf(values); ++i) changes.push_back(values[i] - values[i - lag]);
  return changes;
}

/// The median of so many steps on each side. Near an end the window keeps its width, and lies to one side.
Values runningMedian(Steps values, int reach) {
  const int width = std::min((2 * reach) + 1, sizeOf(values));
  Values window;
  Values medians;
  for (int step = 0, end = 0; step < sizeOf(values); ++step) {
    for (; end < std::clamp(step + reach + 1, width, sizeOf(values)); ++end) {
      if (!std::isnan(values[end])) window.insert(std::ranges::lower_bound(window, values[end]), values[end]);
      if (end < width || std::isnan(values[end - width])) continue;
      window.erase(std::ranges::lower_bound(window, values[end - width]));
    }
    medians.push_back(middleOf(window));
  }
  return medians;
}

/// A running median that a steady trend does not pull aside at the ends.
Values trendOf(Steps values, int reach) {
  const double rise = medianOf(changesOf(values, 2 * reach));
  const double slope = std::isnan(rise) ? 0 : rise / (2 * reach);
  Values level(values.begin(), values.end());
  for (int i = 0; i < sizeOf(level); ++i) level[i] -= slope * i;
  Values trend = runningMedian(level, reach);
  for (int i = 0; i < sizeOf(trend); ++i) trend[i] += slope * i;
  return trend;
}

/// What the two steps on each side lead one to expect, along a line that one wrong neighbour does not move.
Values fromNeighbours(Steps values) {
  Values expected;
  for (int step = 0; step < sizeOf(values); ++step) {
    std::vector<int> others;
    for (int i = std::max(step - 2, 0); i <= std::min(step + 2, sizeOf(values) - 1); ++i) {
      if (i != step && !std::isnan(values[i])) others.push_back(i);
    }
    Values slopes;
    for (int i = 1; i < sizeOf(others); ++i) {
      slopes.push_back((values[others[i]] - values[others[i - 1]]) / (others[i] - others[i - 1]));
    }
    const double slope = slopes.empty() ? 0 : medianOf(slopes);
    Values guesses;
    for (const int other : others) guesses.push_back(values[other] + (slope * (step - other)));
    // A guess from one side is about twice as rough, so it counts for half.
    const bool isOneSided = !others.empty() && (others.front() > step || others.back() < step);
    expected.push_back(isOneSided ? (medianOf(guesses) + values[step]) / 2 : medianOf(guesses));
  }
  return expected;
}

double unitOf(Steps values) {
  const data::NumberStatistics changes = data::statisticsOf(changesOf(values, 1));
  const double unit = std::hypot(changes.mean, changes.deviation);
  return unit > 0 ? unit : 1;
}

/// The logarithm of how much the values move about each step, which falls when a sensor sticks.
Values roughnessOf(Steps values, double unit) {
  Values moves = changesOf(values, 1);
  moves.insert(moves.begin(), NAN);
  for (double& move : moves) move = std::abs(move) / unit;
  Values roughness = runningMedian(moves, kRoughnessReach);
  for (double& value : roughness) value = std::log(0.03 + (std::isnan(value) ? 1 : value));
  return roughness;
}

bool drifts(Steps values) {
  const size_t third = values.size() / 3;
  const data::NumberStatistics early = data::statisticsOf(values.first(third));
  const data::NumberStatistics late = data::statisticsOf(values.last(third));
  return !(std::abs(late.mean - early.mean) < std::min(early.deviation, late.deviation));
}

class Builder {
 public:
  explicit Builder(const series::Series& series) : line_(series.line), starts_(line_.starts()) {
    stepOfRow_.assign(series.dataset->rows(), -1);
    for (size_t i = 0; i < line_.order.size(); ++i) stepOfRow_[line_.order[i]] = line_.stepOf[i];
  }

  /// Adds a column that is named by its position, since a user's names could clash.
  void add(data::Column column, const std::string& source) {
    column.name = cat(sizeOf(made_.columns));
    made_.columns.push_back(std::move(column));
    made_.sources.push_back(source);
  }

  void addTimes() {
    const Values times = byRow([&](int, int step) { return line_.local(line_.times[step]); }, NAN);
    add({.type = data::ColumnType::date, .values = times}, "");
  }

  void addNumber(const data::Column& column, const Reading& reading, std::span<const int> reaches) {
    const Values values = line_.gather(column.values, false);
    const Values units =
        byStep(values, [&](Steps own) { return Values(own.size(), reading.unit.value_or(unitOf(own))); });
    // A gap is judged once, in the first column.
    double gap = NAN;
    const auto addDeparture = [&](const Values& expected) {
      const auto departure = [&](int row, int step) {
        if (column.isMissing(row)) return gap;
        return std::isnan(expected[step]) ? 0 : (column.values[row] - expected[step]) / units[step];
      };
      data::Column departures{.values = byRow(departure, gap)};
      departures.format.sentinels = column.format.sentinels;
      add(std::move(departures), column.name);
      gap = 0;
    };
    addDeparture(byStep(values, fromNeighbours));
    for (const int reach : reaches) addDeparture(byStep(values, [&](Steps own) { return trendOf(own, reach); }));

    const Values roughness =
        byStep(values, [&](Steps own) { return roughnessOf(own, units[own.data() - values.data()]); });
    add({.values = byRow([&](int, int step) { return roughness[step]; }, 0)}, column.name);
    if (reading.hasLevel) add({.values = column.values}, column.name);
  }

  Residuals finish() { return std::move(made_); }

 private:
  /// Applies `measure` to each recording.
  Values byStep(const Values& values, const std::function<Values(Steps)>& measure) const {
    Values all;
    for (size_t i = 1; i < starts_.size(); ++i) {
      const Values own = measure(Steps(values).subspan(starts_[i - 1], starts_[i] - starts_[i - 1]));
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  }

  /// `otherwise` is for a row that has no place in time.
  Values byRow(const std::function<double(int row, int step)>& valueAt, double otherwise) const {
    Values values(stepOfRow_.size());
    for (int row = 0; row < sizeOf(values); ++row) {
      values[row] = stepOfRow_[row] < 0 ? otherwise : valueAt(row, stepOfRow_[row]);
    }
    return values;
  }

  const series::Timeline& line_;
  std::vector<int> starts_;
  std::vector<int> stepOfRow_;
  Residuals made_;
};

}  // namespace

void Reading::declare(Fields& f) {
  f.add("name", name).required();
  f.add("unit", unit).range(1e-300);
  f.add("hasLevel", hasLevel).required();
}

void ResidualRules::declare(Fields& f) {
  f.add("readings", readings).required();
  f.add("reaches", reaches).range(1, kMostReach).length(0, 8).required();
}

ResidualRules fitResiduals(const series::Series& series, std::span<const int> columns) {
  ResidualRules rules;
  for (const int reach : kReaches) {
    if (series.line.size() >= 5 * reach * sizeOf(series.line.recordings)) rules.reaches.push_back(reach);
  }
  for (const int position : columns) {
    const data::Column& column = series.dataset->columns[position];
    Reading& reading = rules.readings.emplace_back(column.name);
    if (column.isCoded() || !series.groupColumns.empty()) continue;
    const Values values = series.line.gather(column.values, false);
    reading.unit = unitOf(values);
    reading.hasLevel = !drifts(values);
  }
  return rules;
}

Result<Residuals> residualsOf(const series::Series& series, const ResidualRules& rules) {
  Builder builder(series);
  if (series.line.kind != series::Times::Kind::number) builder.addTimes();
  for (const Reading& reading : rules.readings) {
    const data::Column& column = series.dataset->columns[HG_TRY(series.dataset->find(reading.name, "columns"))];
    if (column.isCoded()) {
      builder.add(column, column.name);
    } else {
      builder.addNumber(column, reading, rules.reaches);
    }
  }
  return builder.finish();
}

}  // namespace hg::anomaly
