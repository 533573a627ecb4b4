#include "data/series/windows.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random.h"
#include "base/shape.h"

namespace hg::series {
namespace {

using data::Part;

constexpr int kMostBlocks = 20;
constexpr int kEnoughGroups = 5;
constexpr int kUsualWindow = 32;

int wishedWindow(const Clock& clock, int horizon, int season) {
  if (horizon == 0) return kUsualWindow;
  int cycles = kUsualWindow;
  if (clock.unit == Clock::Unit::month) cycles = std::max(8, static_cast<int>(24 / clock.step));
  if (clock.unit == Clock::Unit::millisecond && clock.step >= kDay / 96 &&
      (clock.step <= kDay / 4 || clock.step == kDay)) {
    const int cycle = clock.seasons().front();
    cycles = cycle * (clock.step == kDay && cycle <= 5 ? 4 : 2);
  }
  // One step more than a season shows how far the last value is from that of the season before.
  return std::max({cycles, season + 1, std::min(2 * horizon, 512)});
}

using Counts = std::array<int, 3>;

Counts countWindows(const Timeline& line, std::span<const double> target, Frame frame, std::span<const Part> parts) {
  Counts counts{};
  for (const int end : findWindows(line, target, frame, parts, Known::half))
    ++counts[static_cast<int>(parts[end + std::min(frame.horizon, 1)])];
  return counts;
}

/// Each key's position among the distinct keys, and how many of those there are.
std::pair<std::vector<int>, int> ranksOf(const std::vector<double>& keys) {
  std::vector<double> distinct = keys;
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  std::vector<int> ranks;
  ranks.reserve(keys.size());
  for (const double key : keys) {
    ranks.push_back(static_cast<int>(std::ranges::lower_bound(distinct, key) - distinct.begin()));
  }
  return {ranks, sizeOf(distinct)};
}

}  // namespace

int reachOf(const Timeline& line, std::span<const Part> parts, int end, int most) {
  int last = end;
  while (last - end < most && last + 1 < line.size() && line.depths[last + 1] > 0 &&
         (parts.empty() || parts[last + 1] == parts[end + 1])) {
    ++last;
  }
  return last - end;
}

std::vector<int> stepsAhead(const Timeline& line, std::span<const Part> parts, int end, int horizon) {
  std::vector<int> steps;
  for (int step = end + 1; sizeOf(steps) < horizon && step < line.size() && line.depths[step] > 0; ++step) {
    if (!parts.empty() && parts[step] != parts[end + 1]) break;
    if (line.rows[step] != Timeline::kHoliday) steps.push_back(step);
  }
  return steps;
}

std::vector<int> findWindows(const Timeline& line, std::span<const double> target, Frame frame,
                             std::span<const Part> parts, Known known) {
  const int horizon = frame.horizon;
  const int fewest = known == Known::all ? horizon : known == Known::anyInReach ? 1 : ceilDiv(horizon, 2);
  const auto isKnown = [&](int step) { return target.empty() || !std::isnan(target[step]); };
  std::vector<int> ends;
  std::vector<int> open;    // The steps of a stretch that are no holidays,
  std::vector<int> before;  // and how many known ones come before each.
  // A stretch has one part and no break.
  for (int start = 0, stop = 0; start < line.size(); start = stop) {
    stop = start + 1;
    while (stop < line.size() && line.depths[stop] > 0 && (parts.empty() || parts[stop] == parts[start])) ++stop;
    if (!parts.empty() && parts[start] == Part::none) continue;
    open.clear();
    before.assign(1, 0);
    for (int step = frame.looksBack && line.depths[start] > 0 ? start - 1 : start; step < stop; ++step) {
      if (line.rows[step] == Timeline::kHoliday) continue;
      open.push_back(step);
      before.push_back(before.back() + (isKnown(step) ? 1 : 0));
    }
    for (int i = 0; i < sizeOf(open); ++i) {
      const int end = open[i];
      const int seen = frame.looksBack ? line.depths[end] : end - start;
      if (line.rows[end] < 0 || !isKnown(end) || seen < frame.window - 1) continue;
      const int reach = std::min(horizon, sizeOf(open) - 1 - i);
      if (reach < horizon && known <= Known::half) continue;
      if (before[i + 1 + reach] - before[i + 1] >= fewest) ends.push_back(end);
    }
  }
  return ends;
}

std::vector<int> answeredWindows(const Timeline& line, std::span<const double> target, Frame frame,
                                 std::span<const Part> parts, Part part) {
  const auto windows = [&](Known known) {
    std::vector<int> ends = findWindows(line, target, frame, parts, known);
    std::erase_if(ends, [&](int end) { return !parts.empty() && parts[end + std::min(frame.horizon, 1)] != part; });
    return ends;
  };
  std::vector<int> whole = windows(Known::all);
  if (frame.horizon < 2) return whole;
  std::vector<int> gapped = windows(Known::half);
  if (gapped.empty()) return windows(Known::halfInReach);
  return 3 * whole.size() >= gapped.size() ? whole : gapped;
}

Frame chooseFrame(const Timeline& line, std::span<const double> target, std::span<const Part> parts,
                  std::optional<int> window, int horizon, int season) {
  const int wished = wishedWindow(line.clock, horizon, season);
  const Counts all = countWindows(line, target, {1, horizon}, parts);
  const auto keepsHalf = [&](Frame frame) {
    const Counts kept = countWindows(line, target, frame, parts);
    return std::ranges::equal(kept, all, [](int some, int most) { return some > 0 && 2 * some >= most; });
  };
  if (window) {
    const bool hasRoom = std::ranges::min(countWindows(line, target, {*window, horizon}, parts)) > 0;
    return {*window, horizon, horizon > 0 && !hasRoom && *window <= 2 * wished};
  }
  const auto halved = [&](int size) {
    return size > season + 1 ? std::max(size / 2, season + 1) : size > season ? season : size / 2;
  };
  for (int size = wished; size > season; size = halved(size)) {
    if (keepsHalf({size, horizon})) return {size, horizon};
  }
  if (horizon == 0) return {1, 0};
  int size = wished;
  while (size > std::max(season, 1) && !keepsHalf({size, horizon, true})) size = halved(size);
  while (size > 1 && countWindows(line, target, {size, horizon, true}, parts)[0] == 0) size /= 2;
  return {size, horizon, true};
}

bool isShort(const Timeline& line, std::span<const double> target, std::span<const Part> parts, int horizon, int season,
             int fewest) {
  const Counts counts = countWindows(line, target, {std::max(season, 1), horizon, true}, parts);
  return counts[0] < fewest || counts[1] == 0;
}

int shortWindow(const Timeline& line, std::span<const Part> parts, int horizon, int season) {
  int steps = 0;
  for (int step = 0; step < line.size(); ++step) {
    if (parts[step] == Part::train) steps = std::max(steps, line.depths[step] + 1);
  }
  const int least = season > 0 && steps > season ? std::min(season + 1, steps - 1) : 1;
  return std::max(least, std::min(steps / 2, wishedWindow(line.clock, horizon, season)));
}

std::vector<int> thin(std::span<const int> ends, int most, uint64_t seed) {
  if (sizeOf(ends) <= most) return {ends.begin(), ends.end()};
  Random random(seed, RandomUse::split, ends.size());
  const auto edge = [&](int share) { return static_cast<int>(int64_t{share} * sizeOf(ends) / most); };
  std::vector<int> kept(most);
  for (int i = 0; i < most; ++i) kept[i] = ends[edge(i) + random.below(edge(i + 1) - edge(i))];
  return kept;
}

std::vector<int> blocksOf(const Timeline& line, std::span<const int> ends, Frame frame, std::span<const int> groups) {
  std::vector<double> keys;
  if (!groups.empty()) {
    for (const int end : ends) keys.push_back(groups[end]);
    if (auto [ranks, count] = ranksOf(keys); count >= kEnoughGroups) return ranks;
    keys.clear();
  }
  // Recordings of one period, such as two cities' weather, move together, so they share its block.
  for (const int end : ends) keys.push_back(std::round(line.clock.position(line.times[end])));
  auto [ranks, count] = ranksOf(keys);
  const int blocks = std::clamp(count / (frame.window + frame.horizon), 1, kMostBlocks);
  for (int& rank : ranks) rank = static_cast<int>(int64_t{rank} * blocks / count);
  return ranks;
}

}  // namespace hg::series
