#include "data/series/channels.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/shape.h"
#include "data/series/season.h"

namespace hg::series {
namespace {

using Kind = Channel::Kind;
constexpr int kMostLevels = 32;

double meanOf(std::span<const double> values, std::span<const int> steps) {
  double sum = 0;
  for (const int step : steps) sum += values[step] - values[steps[0]];
  return values[steps[0]] + (sum / sizeOf(steps));
}

/// The size of a column's correlation with time, within recordings.
double driftOf(const Timeline& line, const StepColumn& column, std::span<const int> steps) {
  double both = 0;
  double ofTime = 0;
  double ofValue = 0;
  while (!steps.empty()) {
    const auto end =
        std::ranges::find_if(steps, [&](int step) { return line.recordingOf[step] != line.recordingOf[steps[0]]; });
    const std::span<const int> recording(steps.begin(), end);
    const double meanTime = meanOf(line.times, recording);
    const double meanValue = meanOf(column.values, recording);
    for (const int step : recording) {
      const double time = line.times[step] - meanTime;
      const double value = column.values[step] - meanValue;
      both += time * value;
      ofTime += time * time;
      ofValue += value * value;
    }
    steps = steps.subspan(recording.size());
  }
  return ofTime * ofValue > 0 ? std::abs(both) / std::sqrt(ofTime * ofValue) : 0;
}

/// Whether each of a column's few values comes with one label only, as with an activity's name and its number.
bool givesAway(const StepColumn& column, const StepColumn& labels, std::span<const int> steps) {
  std::map<double, double> labelOf;
  for (const int step : steps) {
    if (std::isnan(labels.values[step])) continue;
    const double label = labelOf.try_emplace(column.values[step], labels.values[step]).first->second;
    if (label != labels.values[step] || sizeOf(labelOf) > std::min(4 * kMostLevels, sizeOf(steps) / 4)) return false;
  }
  return labelOf.size() > 1;
}

/// Wild cells are gone by now, and what is left is real. But a recording's own scale is unsure at first.
data::NumberStatistics statisticsFor(std::span<const double> values, bool hasOwnScale) {
  data::NumberStatistics statistics = hasOwnScale ? data::statisticsOf(values) : data::statisticsOf(values, {});
  statistics.fence.reset();
  return statistics;
}

Channel levelOf(const Training& training, const StepColumn& column, int index, std::span<const int> steps) {
  const bool hasOwnScale = !column.spreads.empty();
  std::vector<double> levels;
  for (const int step : steps) {
    if (hasOwnScale && training.line.depths[step] < training.frame.window - 1) continue;
    levels.push_back((column.values[step] - column.centerAt(step)) / column.spreadAt(step));
  }
  return {Kind::level, index, data::NumberTransform::fitted(statisticsFor(levels, hasOwnScale))};
}

Channel changeOf(const Training& training, const StepColumn& column, int index, std::span<const int> steps) {
  std::vector<double> changes;
  for (const int step : steps) {
    const int lag = 1 + (step % std::max(1, training.frame.window - 1));
    if (training.line.depths[step] < lag) continue;
    changes.push_back((column.values[step - lag] - column.values[step]) / column.spreadAt(step));
  }
  return {Kind::change, index, fitChanges(changes, !column.spreads.empty())};
}

/// How far to move a window whose mean lies beyond all that was learnt. A series that has shifted to a new level stays
/// there, and would otherwise be forecast to fall back to the old one.
double shiftOf(const data::NumberTransform& transform, std::span<const double> levels) {
  if (!transform.range) return 0;
  const auto [least, most] = *transform.range;
  double mean = 0;
  for (const double level : levels) mean += level / sizeOf(levels);
  const double beyond = std::max(least - mean, mean - most);
  return beyond > 0 ? (mean - transform.mean) * std::min(1.0, 4 * beyond / (most - least)) : 0;
}

/// Encodes a filled window in place. Gives the position of its farthest value if that is outside what was learnt.
std::optional<int> encodeNumbers(const Channel& channel, const StepColumn& column, int end, bool forecasts,
                                 std::span<double> values) {
  const data::NumberTransform& transform = channel.transform;
  const double center = channel.kind == Kind::change ? values.back() : column.centerAt(end);
  const double spread = column.spreadAt(end);
  int farthest = 0;
  for (int i = 0; i < sizeOf(values); ++i) {
    values[i] = (values[i] - center) / spread;
    if (std::abs(values[i] - transform.mean) >= std::abs(values[farthest] - transform.mean)) farthest = i;
  }
  const bool isOutside = transform.isOutside(values[farthest]);
  const double mean = transform.mean + (forecasts && channel.kind == Kind::level ? shiftOf(transform, values) : 0);
  const data::Clip clip = transform.clip();
  for (double& value : values) value = clip((value - mean) / transform.scale);
  // Every change is measured from the last value.
  return isOutside ? std::optional(channel.kind == Kind::change ? sizeOf(values) - 1 : farthest) : std::nullopt;
}

}  // namespace

void Channel::declare(Fields& f) {
  f.title("SeriesChannel");
  f.add("kind", kind).oneOf({"level", "change", "category", "cycle"}).required();
  f.add("column", column).range(0).required();
  f.add("transform", transform).required();
}

std::vector<int> Training::knownSteps(const StepColumn& column) const {
  std::vector<int> steps;
  for (int i = 0; i < line.size(); ++i) {
    if (parts[i] == data::Part::train && std::isfinite(column.values[i])) steps.push_back(i);
  }
  return steps;
}

data::NumberTransform fitChanges(std::span<const double> changes, bool hasOwnScale) {
  data::NumberStatistics statistics = statisticsFor(changes, hasOwnScale);
  statistics.deviation = std::hypot(statistics.mean, statistics.deviation);
  statistics.mean = 0;
  const auto [least, most] = statistics.extremes.value_or(data::Interval{});
  statistics.extremes = {std::min(least, -most), std::max(most, -least)};
  return data::NumberTransform::fitted(statistics);
}

std::vector<Channel> fitChannels(const Training& training, const StepColumn& column, int index, const std::string& name,
                                 std::vector<DataWarning>& warnings) {
  const std::vector<int> steps = training.knownSteps(column);
  const auto warn = [&](const char* code, std::string_view what) {
    warnings.push_back({code, cat("the column ", quote(name), " ", what), name});
    return std::vector<Channel>();
  };
  if (steps.empty()) return warn("emptyColumn", "has no value in the training part, and is left out");
  if (std::ranges::all_of(steps, [&](int step) { return column.values[step] == column.values[steps[0]]; })) {
    return warn("constantColumn", "is constant in the training part, and is left out");
  }
  const bool forecasts = training.frame.horizon > 0;
  if (!forecasts && training.target != nullptr && givesAway(column, *training.target, steps)) {
    warn("leakingColumn", "gives the target away; ignore it unless it is known when you predict");
  }
  std::vector<Channel> channels;
  if (column.coded) {
    for (const int step : steps) {
      if (std::ranges::contains(channels, column.values[step], [](const Channel& each) { return each.transform.mean; }))
        continue;
      if (sizeOf(channels) == kMostLevels) {
        return warn("manyLevels", cat("has more than ", kMostLevels, " categories, and is left out"));
      }
      channels.push_back({Kind::category, index, {column.values[step]}});
    }
    return channels;
  }
  const double drift = driftOf(training.line, column, steps);
  if (&column != training.target && drift > 0.9999)
    return warn("clockColumn", "only counts along with the time, and is left out");
  // The later values of a trend lie outside all that training saw, but its changes do not.
  const bool trends = forecasts && drift > 0.5;
  if (trends || &column == training.target) channels.push_back(changeOf(training, column, index, steps));
  if (!trends) channels.push_back(levelOf(training, column, index, steps));
  return channels;
}

std::vector<Channel> fitCycles(const Timeline& line, std::span<const int> steps) {
  if (line.kind == Times::Kind::number || steps.empty()) return {};
  const auto [first, last] = std::ranges::minmax(steps, {}, [&](int step) { return line.times[step]; });
  std::vector<Channel> channels;
  for (const double period : {kDay, kWeek, kYear}) {
    if (period < 3 * line.clock.length() || line.times[last] - line.times[first] < 2 * period) continue;
    if (period > kDay && line.kind == Times::Kind::timeOfDay) continue;
    channels.push_back({Kind::cycle, 0, {0, period}});
    channels.push_back({Kind::cycle, 0, {0.25, period}});
  }
  return channels;
}

Cut cutWindows(const Timeline& line, std::span<const StepColumn> columns, std::span<const Channel> channels,
               std::span<const int> ends, Frame frame) {
  Cut cut{std::vector<float>(ends.size() * frame.window * channels.size())};
  std::vector<double> window(frame.window);
  std::vector<double> localTimes(frame.window);
  for (int i = 0; i < sizeOf(ends); ++i) {
    const int first = ends[i] + 1 - frame.window;
    require(line.depths[ends[i]] >= frame.window - 1, "a window crosses no break");
    for (int k = 0; k < frame.window; ++k) localTimes[k] = line.local(line.times[first + k]);
    for (size_t c = 0; c < channels.size(); ++c) {
      const auto& [kind, index, transform] = channels[c];
      if (kind == Kind::cycle) {
        for (int k = 0; k < frame.window; ++k) {
          window[k] = std::sin(2 * std::numbers::pi * ((localTimes[k] / transform.scale) + transform.mean));
        }
      } else {
        const StepColumn& column = columns[index];
        const auto wild = std::ranges::lower_bound(column.wildSteps, first);
        if (wild != column.wildSteps.end() && *wild <= ends[i]) cut.outliers.push_back({ends[i], index, *wild});
        fillWindow(column.values, ends[i], window);
        if (std::isnan(window[0])) continue;
        if (kind == Kind::category) {
          for (double& value : window) value = value == transform.mean ? 1 : 0;
        } else if (const std::optional<int> far =
                       encodeNumbers(channels[c], column, ends[i], frame.horizon > 0, window)) {
          cut.outliers.push_back({ends[i], index, first + *far});
        }
      }
      float* out = &cut.x[(size_t{1} * i * frame.window * channels.size()) + c];
      for (size_t k = 0; k < window.size(); ++k) out[k * channels.size()] = static_cast<float>(window[k]);
    }
  }
  return cut;
}

}  // namespace hg::series
