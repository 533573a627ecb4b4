#include "data/series/spikes.h"

#include <algorithm>
#include <cmath>

#include "base/shape.h"
#include "data/pipeline/transform.h"

namespace hg::series {
namespace {

/// A code such as 9999 may fill this many rows in a row, and still be a spike.
constexpr int kLongestSpike = 5;
/// How many times the largest jump of training a later one must be.
constexpr double kLeap = 7;
/// A spike of this size is a slip however many there are, and whenever they come.
constexpr double kGiant = 50;
/// One of less is none, even among others that are.
constexpr double kLeastSize = 4;

/// The more spikes there are, the larger they must be to be slips. A lost decimal point makes a value ten times as
/// large, and a promotion seldom makes it more than six times.
double leastWildSize(int count) { return count <= 2 ? 6 : count <= 10 ? 7 : kGiant; }

/// The end of a few values in a row that are all giants beside the two around them, as after a slip of the unit.
std::optional<int> endOfGiants(std::span<const double> values, int first) {
  if (first == 0 || values[first - 1] == 0) return {};
  double least = INFINITY;
  for (int end = first + 1; end < sizeOf(values) && end - first <= kLongestSpike; ++end) {
    least = std::min(least, std::abs(values[end - 1]));
    if (least < kGiant * std::abs(values[first - 1])) break;
    if (values[end] != 0 && least >= kGiant * std::abs(values[end])) return end;
  }
  return {};
}

/// Adds each value's distance from the nearer of its two neighbours, or 0 if it lies between them.
void addJumps(std::span<const double> values, std::vector<double>& jumps) {
  const int count = sizeOf(values);
  for (int first = 0, end = 0; first < count; first = end) {
    while (end < count && values[end] == values[first]) ++end;
    end = endOfGiants(values, first).value_or(end);
    // At either end both neighbours are on one side, and equal values there may be a new level.
    const int a = first > 0 ? first - 1 : end + 1;
    const int b = end < count ? end : first - 2;
    const bool isSpike = a < count && b >= 0 && end - first <= (first > 0 && end < count ? kLongestSpike : 1);
    for (const double value : values.subspan(first, end - first)) {
      jumps.push_back(
          isSpike ? value - std::clamp(value, std::min(values[a], values[b]), std::max(values[a], values[b])) : 0);
    }
  }
}

/// The known values of one or more recordings, in order.
struct Trace {
  std::vector<int> rows;
  std::vector<double> values;
  std::vector<double> times;
  std::vector<double> jumps;

  void endRecording() { addJumps(std::span(values).subspan(jumps.size()), jumps); }
  double measuredJump(size_t i, bool hasOwnScale) const {
    const double unit = hasOwnScale ? std::abs(values[i] - jumps[i]) : 1;
    return unit > 0 ? std::abs(jumps[i]) / unit : 0;
  }
};

/// Three or more at even distances, as paydays are, or two a whole number of years apart.
bool recur(std::vector<double> times, bool areDates) {
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  if (times.size() == 2)
    return areDates && times[1] - times[0] > kYear / 2 &&
           std::abs(std::remainder(times[1] - times[0], kYear)) < 7 * kDay;
  for (size_t i = 2; i < times.size(); ++i) {
    if (std::abs(((times[i] - times[i - 1]) / (times[1] - times[0])) - 1) > 0.12) return false;
  }
  return times.size() > 2;
}

void addWildRows(const Trace& trace, const SpikeRule& rule, bool areDates, std::vector<int>& wild) {
  const std::optional<data::Interval> fence = data::fenceOf(trace.jumps);
  if (!fence && !rule.learntJump) return;
  const std::optional<data::Interval> tight = data::fenceOf(trace.jumps, kLeap);
  std::vector<int> suspects;
  double tame = 0;
  for (int i = 0; i < sizeOf(trace.jumps); ++i) {
    // A heavy tail may hold a true giant, but a series that is steady beside its level has none.
    const bool isSteady = tight && kLeap * std::abs(trace.values[i] - trace.jumps[i]) > 3 * (*tight)[1];
    const bool isFar = (!fence || !data::contains(isSteady ? *tight : *fence, trace.jumps[i])) &&
                       (!rule.learntJump || trace.measuredJump(i, rule.hasOwnScale) > kLeap * *rule.learntJump ||
                        (fence && std::abs(trace.jumps[i]) > kLeap * (*fence)[1]));
    // Zero is a shop that was shut, or a machine that stood still.
    if (isFar && trace.values[i] != 0) suspects.push_back(i);
    if (!isFar) tame = std::max(tame, std::abs(trace.jumps[i]));
  }
  // As a multiple of the value or of its neighbours, whichever is smaller.
  const auto sizeAt = [&](int i) {
    return std::abs(trace.jumps[i]) /
           std::max(tame, std::min(std::abs(trace.values[i]), std::abs(trace.values[i] - trace.jumps[i])));
  };
  std::ranges::sort(suspects, std::ranges::greater(), sizeAt);
  int count = 0;
  std::vector<double> times;
  for (int i = 0, spikes = 0; i < sizeOf(suspects); ++i) {
    spikes += i > 0 && trace.values[suspects[i]] == trace.values[suspects[i - 1]] &&
                      std::abs(suspects[i] - suspects[i - 1]) < kLongestSpike
                  ? 0
                  : 1;
    const double next = i + 1 < sizeOf(suspects) ? sizeAt(suspects[i + 1]) : 0;
    const double size = sizeAt(suspects[i]);
    times.push_back(trace.times[suspects[i]]);
    if (size < kLeastSize || size < 2 * next || sizeAt(suspects[i / 2]) < leastWildSize(spikes)) continue;
    if (size >= kGiant || !recur(times, areDates)) count = i + 1;
  }
  for (int i = 0; i < count; ++i) wild.push_back(trace.rows[suspects[i]]);
}

}  // namespace

std::vector<int> findWildRows(const Timeline& line, std::span<const double> byRow, const SpikeRule& rule) {
  std::vector<int> wild;
  Trace trace;
  for (size_t i = 0; i < line.order.size(); ++i) {
    const int row = line.order[i];
    if (std::isfinite(byRow[row])) {
      trace.rows.push_back(row);
      trace.values.push_back(byRow[row]);
      trace.times.push_back(line.times[line.stepOf[i]]);
    }
    const bool isLast = i + 1 == line.order.size();
    if (!isLast && line.recordingOf[line.stepOf[i + 1]] == line.recordingOf[line.stepOf[i]]) continue;
    trace.endRecording();
    if (!isLast && !rule.hasOwnScale) continue;
    addWildRows(trace, rule, line.kind == Times::Kind::date, wild);
    trace = {};
  }
  std::ranges::sort(wild);
  return wild;
}

double largestJump(const Timeline& line, std::span<const double> byStep, std::span<const int> steps, bool hasOwnScale) {
  Trace trace;
  for (size_t i = 0; i < steps.size(); ++i) {
    trace.values.push_back(byStep[steps[i]]);
    if (i + 1 == steps.size() || line.recordingOf[steps[i + 1]] != line.recordingOf[steps[i]]) trace.endRecording();
  }
  double largest = 0;
  for (size_t i = 0; i < steps.size(); ++i) largest = std::max(largest, trace.measuredJump(i, hasOwnScale));
  return std::min(largest, Range::kUnbounded);
}

}  // namespace hg::series
