#include "data/series/copies.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/shape.h"
#include "data/split/hash.h"

namespace hg::series {
namespace {

/// So many equal steps in a row are no chance, if most of them move.
constexpr int kRun = 12;
constexpr int kMostRuns = 1 << 18;
/// A near-copy differs from its original by this share of the original's own moves from step to step.
constexpr double kNear = 0.05;
constexpr int kNeighbours = 8;

using Numbers = std::vector<std::span<const double>>;

/// A step of a copy, and the step of the original that it repeats.
struct Match {
  int step = -1;
  int original = -1;
};

/// Matches each recording that has half of its runs of steps in one earlier recording, at one offset.
void matchRuns(const Timeline& line, const Numbers& numbers, std::span<const int> starts, std::span<Match> matches) {
  std::vector<uint64_t> hashes(line.size());
  for (const std::span<const double> values : numbers) {
    for (int step = 0; step < line.size(); ++step)
      hashes[step] = data::hashed(hashes[step], std::bit_cast<uint64_t>(values[step]));
  }
  // Runs are sampled by their contents, so that a copy has the same ones.
  const uint64_t sampling = 1 + (line.size() / kMostRuns);
  std::unordered_map<uint64_t, int> firstSeen;
  for (size_t recording = 0; recording < matches.size(); ++recording) {
    std::map<std::pair<int, int>, int> votes;
    int runs = 0;
    int most = 0;
    Match best;
    for (int step = starts[recording]; step + kRun <= starts[recording + 1]; ++step) {
      if (hashes[step] % sampling != 0) continue;
      const std::span<const uint64_t> run(&hashes[step], kRun);
      int fresh = 0;
      uint64_t hash = 0;
      for (int i = 0; i < kRun; ++i) {
        fresh += std::ranges::contains(run.first(i), run[i]) ? 0 : 1;
        hash = std::rotl(hash, 5) ^ run[i];
      }
      if (2 * fresh < kRun) continue;
      ++runs;
      const int original = firstSeen.try_emplace(hash, step).first->second;
      if (original >= starts[recording]) continue;
      const int count = ++votes[{line.recordingOf[original], step - original}];
      if (count > most) best = {step, original};
      most = std::max(most, count);
    }
    if (most == 0) continue;
    const int theirs = starts[line.recordingOf[best.original] + 1] - starts[line.recordingOf[best.original]];
    if (2 * most >= std::min<int64_t>(runs, theirs / static_cast<int64_t>(sampling))) matches[recording] = best;
  }
}

bool areNear(const Numbers& numbers, int a, int b, int length) {
  bool moves = false;
  for (const std::span<const double> values : numbers) {
    double apart = 0;
    double moved = 0;
    for (int i = 1; i < length; ++i) {
      const double distance = std::abs(values[a + i] - values[b + i]);
      const double move = std::abs(values[a + i] - values[a + i - 1]);
      if (std::isnan(distance + move)) continue;
      apart += distance;
      moved += move;
    }
    // A column that stands still is a setting or a name, and may be new in a copy.
    if (moved > 0 && apart > kNear * moved) return false;
    moves = moves || moved > 0;
  }
  return moves;
}

/// Compares recordings of one length whose sums are next to each other.
void matchNearCopies(const Numbers& numbers, std::span<const int> starts, std::span<Match> matches) {
  std::vector<std::pair<int, double>> keys;
  for (size_t recording = 0; recording < matches.size(); ++recording) {
    double sum = 0;
    for (const std::span<const double> values : numbers) {
      for (int step = starts[recording]; step < starts[recording + 1]; ++step)
        sum += std::isnan(values[step]) ? 0 : values[step];
    }
    keys.emplace_back(starts[recording + 1] - starts[recording], std::isnan(sum) ? 0 : sum);
  }
  std::vector<int> order = data::allRows(sizeOf(keys));
  std::ranges::sort(order, {}, [&](int recording) { return keys[recording]; });
  for (int i = 1; i < sizeOf(order); ++i) {
    for (int j = std::max(0, i - kNeighbours); j < i; ++j) {
      const auto [first, later] = std::minmax(order[i], order[j]);
      const int length = keys[first].first;
      if (length < kRun || keys[later].first != length || matches[later].step >= 0) continue;
      if (areNear(numbers, starts[first], starts[later], length)) matches[later] = {starts[later], starts[first]};
    }
  }
}

}  // namespace

Copies findCopiedRecordings(const Timeline& line, std::span<const StepColumn> columns) {
  Copies copies{data::allRows(line.size()), line.times};
  if (line.recordings.size() < 2) return copies;
  Numbers numbers;
  for (const StepColumn& column : columns) {
    if (!column.coded) numbers.emplace_back(column.values);
  }
  const std::vector<int> starts = line.starts();
  std::vector<Match> matches(starts.size() - 1);
  matchRuns(line, numbers, starts, matches);
  matchNearCopies(numbers, starts, matches);
  for (size_t recording = 0; recording < matches.size(); ++recording) {
    const auto [from, to] = matches[recording];
    if (from < 0) continue;
    ++copies.count;
    for (int step = starts[recording]; step < starts[recording + 1]; ++step) {
      const int original = to + step - from;
      const bool isShared = original >= 0 && line.recordingOf[original] == line.recordingOf[to];
      if (isShared) copies.originals[step] = copies.originals[original];
      copies.times[step] = isShared ? copies.times[original] : copies.times[to] + (line.times[step] - line.times[from]);
    }
  }
  return copies;
}

}  // namespace hg::series
