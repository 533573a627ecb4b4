#include "data/series/windows.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random.h"
#include "base/shape.h"

namespace hg::series {
namespace {

constexpr int kMostBlocks = 20;
constexpr int kEnoughGroups = 5;

int wishedWindow(const Clock& clock, int horizon) {
  if (horizon == 0) return 32;
  int cycles = 32;
  if (clock.unit == Clock::Unit::month) cycles = std::max(8, static_cast<int>(24 / clock.step));
  if (clock.unit == Clock::Unit::weekday) cycles = 20;
  if (clock.unit == Clock::Unit::millisecond && clock.step == kDay) cycles = 14;
  if (clock.unit == Clock::Unit::millisecond && clock.step >= kDay / 96 && clock.step <= kDay / 4) {
    cycles = static_cast<int>(2 * kDay / clock.step);
  }
  return std::max(cycles, std::min(2 * horizon, 512));
}

/// Each key's position among the distinct keys, and how many of those there are.
std::pair<std::vector<int32_t>, int> ranksOf(const std::vector<double>& keys) {
  std::vector<double> distinct = keys;
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  std::vector<int32_t> ranks;
  ranks.reserve(keys.size());
  for (const double key : keys) {
    ranks.push_back(static_cast<int32_t>(std::ranges::lower_bound(distinct, key) - distinct.begin()));
  }
  return {ranks, sizeOf(distinct)};
}

}  // namespace

std::vector<Part> splitRuns(const Timeline& line, const Column& labels, double validation, double test) {
  std::vector<Part> parts(line.size());
  for (int begin = 0, end = 0; begin < line.size(); begin = end) {
    double label = labels.values[begin];
    for (end = begin + 1; end < line.size() && line.groups[end] == line.groups[begin]; ++end) {
      if (std::isnan(label)) label = labels.values[end];
      if (!std::isnan(labels.values[end]) && labels.values[end] != label) break;
    }
    for (int i = begin; i < end; ++i) {
      const double left = (end - i - 0.5) / (end - begin);
      parts[i] = left < test ? Part::test : left < test + validation ? Part::validation : Part::train;
    }
  }
  return parts;
}

void separate(Timeline& line, std::span<const Part> parts) {
  for (int i = 1; i < line.size(); ++i) {
    line.depths[i] = line.depths[i] == 0 || parts[i] != parts[i - 1] ? 0 : line.depths[i - 1] + 1;
  }
}

std::vector<int32_t> findWindows(const Timeline& line, const Column* target, Frame frame) {
  std::vector<int32_t> ends;
  int known = 0;  // The steps in a row, up to `last`, whose target is known.
  for (int last = 0; last < line.size(); ++last) {
    known = target == nullptr || std::isfinite(target->values[last]) ? known + 1 : 0;
    if (known <= frame.horizon || line.depths[last] < frame.window - 1 + frame.horizon) continue;
    if (line.rows[last - frame.horizon] >= 0) ends.push_back(last - frame.horizon);
  }
  return ends;
}

int defaultWindow(const Timeline& line, std::span<const Part> parts, const Column& target, int horizon) {
  const std::vector<int32_t> ends = findWindows(line, &target, {1, horizon});
  int window = wishedWindow(line.clock, horizon);
  for (; window > 1; window /= 2) {
    std::array<int, 3> surplus{};
    for (const int end : ends) surplus[static_cast<int>(parts[end])] += line.depths[end] >= window - 1 ? 1 : -1;
    if (std::ranges::min(surplus) >= 0) break;
  }
  return window;
}

std::vector<int32_t> thin(std::span<const int32_t> ends, int most, uint64_t seed) {
  if (sizeOf(ends) <= most) return {ends.begin(), ends.end()};
  Random random(seed, RandomUse::split, ends.size());
  const auto edge = [&](int share) { return static_cast<int>(int64_t{share} * sizeOf(ends) / most); };
  std::vector<int32_t> kept(most);
  for (int i = 0; i < most; ++i) kept[i] = ends[edge(i) + random.below(edge(i + 1) - edge(i))];
  return kept;
}

std::vector<int32_t> blocksOf(const Timeline& line, std::span<const int32_t> ends, Frame frame, bool byGroup) {
  std::vector<double> keys;
  if (byGroup) {
    for (const int end : ends) keys.push_back(line.groups[end]);
    if (auto [ranks, count] = ranksOf(keys); count >= kEnoughGroups) return ranks;
    keys.clear();
  }
  // Recordings of one period, such as two cities' weather, move together, so they share its block.
  for (const int end : ends) keys.push_back(std::round(line.clock.position(line.times[end])));
  auto [ranks, count] = ranksOf(keys);
  const int blocks = std::clamp(count / (frame.window + frame.horizon), 1, kMostBlocks);
  for (int32_t& rank : ranks) rank = static_cast<int32_t>(int64_t{rank} * blocks / count);
  return ranks;
}

}  // namespace hg::series
