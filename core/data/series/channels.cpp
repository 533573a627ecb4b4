#include "data/series/channels.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/shape.h"

namespace hg::series {
namespace {

using Transform = Channel::Transform;
constexpr int kMostLevels = 32;
/// Keeps a wild reading finite in float32, through any number of layers.
constexpr double kLargest = 1e6;

/// The training steps at which a column has a value.
std::vector<int32_t> knownSteps(const Training& training, const Column& column) {
  std::vector<int32_t> steps;
  for (int i = 0; i < training.line.size(); ++i) {
    if (training.parts[i] == Part::train && std::isfinite(column.values[i])) steps.push_back(i);
  }
  return steps;
}

double meanOf(std::span<const double> values, std::span<const int32_t> steps) {
  double sum = 0;
  for (const int step : steps) sum += values[step] - values[steps[0]];
  return values[steps[0]] + (sum / sizeOf(steps));
}

/// A root mean square, or 1 if that is not a usable scale.
double scaleOf(double squares, int64_t count) {
  const double scale = count > 0 ? std::sqrt(squares / static_cast<double>(count)) : 0;
  return scale > 0 && scale < Range::kUnbounded ? scale : 1;
}

/// The size of a column's correlation with time, within recordings.
double driftOf(const Timeline& line, const Column& column, std::span<const int32_t> steps) {
  double both = 0;
  double ofTime = 0;
  double ofValue = 0;
  while (!steps.empty()) {
    const auto end = std::ranges::find_if(steps, [&](int step) { return line.groups[step] != line.groups[steps[0]]; });
    const std::span<const int32_t> recording(steps.begin(), end);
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
bool givesAway(const Column& column, const Column& labels, std::span<const int32_t> steps) {
  std::map<double, double> labelOf;
  for (const int step : steps) {
    if (std::isnan(labels.values[step])) continue;
    const double label = labelOf.try_emplace(column.values[step], labels.values[step]).first->second;
    if (label != labels.values[step] || sizeOf(labelOf) > std::min(4 * kMostLevels, sizeOf(steps) / 4)) return false;
  }
  return labelOf.size() > 1;
}

Channel levelOf(const Column& column, int index, std::span<const int32_t> steps) {
  const double mean = meanOf(column.values, steps);
  double squares = 0;
  for (const int step : steps) squares += (column.values[step] - mean) * (column.values[step] - mean);
  return {Transform::level, index, mean, scaleOf(squares, sizeOf(steps))};
}

Channel changeOf(const Training& training, int index, std::span<const int32_t> steps) {
  const std::vector<double>& values = training.columns[index].values;
  double squares = 0;
  int count = 0;
  for (const int step : steps) {
    const int lag = 1 + (step % std::max(1, training.frame.window - 1));
    if (training.line.depths[step] < lag || std::isnan(values[step - lag])) continue;
    squares += (values[step] - values[step - lag]) * (values[step] - values[step - lag]);
    ++count;
  }
  return {Transform::change, index, 0, scaleOf(squares, count)};
}

double encode(const Channel& channel, double value, double last) {
  if (std::isnan(value)) return 0;
  if (channel.kind == Transform::category) return value == channel.center ? 1 : 0;
  if (channel.kind == Transform::cycle)
    return std::sin(2 * std::numbers::pi * ((value / channel.scale) + channel.center));
  const double center = channel.kind == Transform::change ? last : channel.center;
  return std::clamp((value - center) / channel.scale, -kLargest, kLargest);
}

}  // namespace

void Channel::declare(Fields& f) {
  f.place = {"a channel of the model", "invalidFile"};
  f.title("SeriesChannel");
  f.requireAll();
  f.add("kind", kind).oneOf({"level", "change", "category", "cycle"});
  f.add("column", column).range(0);
  f.add("center", center).range(-Range::kUnbounded, Range::kUnbounded);
  f.add("scale", scale).range(Range::positive());
}

std::vector<Channel> fitChannels(const Training& training, int index, const std::string& name,
                                 std::vector<DataWarning>& warnings) {
  const Column& column = training.columns[index];
  const std::vector<int32_t> steps = knownSteps(training, column);
  const auto warn = [&](const char* code, std::string_view what) {
    warnings.push_back({code, cat("the column ", quote(name), " ", what), name});
    return std::vector<Channel>();
  };
  if (steps.empty()) return warn("emptyColumn", "has no value in the training part, and is left out");
  if (std::ranges::all_of(steps, [&](int step) { return column.values[step] == column.values[steps[0]]; })) {
    return warn("constantColumn", "is constant in the training part, and is left out");
  }
  const bool forecasts = training.frame.horizon > 0;
  if (!forecasts && givesAway(column, training.columns[0], steps)) {
    warn("leakingColumn", "gives the target away; ignore it unless it is known when you predict");
  }
  std::vector<Channel> channels;
  if (column.coded) {
    for (const int step : steps) {
      if (std::ranges::find(channels, column.values[step], &Channel::center) != channels.end()) continue;
      if (sizeOf(channels) == kMostLevels) {
        return warn("manyLevels", cat("has more than ", kMostLevels, " categories, and is left out"));
      }
      channels.push_back({Transform::category, index, column.values[step], 1});
    }
    return channels;
  }
  const double drift = driftOf(training.line, column, steps);
  if (index > 0 && drift > 0.9999) return warn("clockColumn", "only counts along with the time, and is left out");
  // The later values of a trend lie outside all that training saw, but its changes do not.
  const bool trends = forecasts && drift > 0.5;
  if (trends || index == 0) channels.push_back(changeOf(training, index, steps));
  if (!trends) channels.push_back(levelOf(column, index, steps));
  return channels;
}

std::vector<Channel> fitCycles(const Training& training) {
  const Timeline& line = training.line;
  const std::vector<int32_t> steps = knownSteps(training, training.columns[0]);
  if (line.clock.unit == Clock::Unit::number || steps.empty()) return {};
  const auto [first, last] = std::ranges::minmax(steps, {}, [&](int step) { return line.times[step]; });
  const double step = line.clock.after(0, 1);
  std::vector<Channel> channels;
  for (const double period : {kDay, 7 * kDay, 365.2425 * kDay}) {
    if (period < 3 * step || line.times[last] - line.times[first] < 2 * period) continue;
    channels.push_back({Transform::cycle, 0, 0, period});
    channels.push_back({Transform::cycle, 0, 0.25, period});
  }
  return channels;
}

double changeScale(const Column& target, std::span<const int32_t> ends, int horizon) {
  double squares = 0;
  for (const int end : ends) {
    for (int ahead = 1; ahead <= horizon; ++ahead) {
      const double change = target.values[end + ahead] - target.values[end];
      squares += change * change;
    }
  }
  return scaleOf(squares, int64_t{horizon} * sizeOf(ends));
}

std::vector<float> cutWindows(const Timeline& line, std::span<const Column> columns, std::span<const Channel> channels,
                              std::span<const int32_t> ends, int window) {
  std::vector<float> x(ends.size() * window * channels.size());
  const auto isKnown = [](double value) { return !std::isnan(value); };
  for (size_t i = 0; i < ends.size(); ++i) {
    require(line.depths[ends[i]] >= window - 1, "a window crosses no break");
    for (size_t c = 0; c < channels.size(); ++c) {
      const Channel& channel = channels[c];
      const std::span<const double> source(channel.kind == Transform::cycle ? line.times
                                                                            : columns[channel.column].values);
      const std::span<const double> values = source.subspan(ends[i] + 1 - window, window);
      const auto first = std::ranges::find_if(values, isKnown);
      if (first == values.end()) continue;
      const double last = *std::find_if(values.rbegin(), values.rend(), isKnown);
      double value = *first;
      for (int step = 0; step < window; ++step) {
        if (isKnown(values[step])) value = values[step];
        x[(((i * window) + step) * channels.size()) + c] = static_cast<float>(encode(channel, value, last));
      }
    }
  }
  return x;
}

}  // namespace hg::series
