// Chooses the windows of a series. A window is known by its last step, and its targets lie inside one part.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/series/timeline.h"

namespace hg::series {

constexpr int kMaxWindow = 4096;
constexpr int kMaxHorizon = 1024;

/// A window has `window` steps. Its targets are the next `horizon` steps, or with 0 the label of its own last step.
struct Frame {
  int window = 1;
  int horizon = 0;
  /// Whether a window may see steps of an earlier part, as a forecast in use would. Its targets never do.
  bool looksBack = false;
};

/// How many of the `most` steps after a window come before a break, or before its first target's part ends.
int reachOf(const Timeline& line, std::span<const data::Part> parts, int end, int most);

/// The steps that a window forecasts, which skip holidays. They are fewer than `horizon` if its reach is short.
std::vector<int> stepsAhead(const Timeline& line, std::span<const data::Part> parts, int end, int horizon);

/// Which of a window's targets must be known.
enum class Known : uint8_t {
  all,
  /// Half of them, where the others lie in gaps.
  half,
  /// Half of them, or any one, where the others may also lie beyond the window's reach.
  halfInReach,
  anyInReach
};

/// The windows that end on a real row. If there is a `target`, it must be known there too. If there are `parts`, a
/// window's part is that of its first target.
std::vector<int> findWindows(const Timeline& line, std::span<const double> target, Frame frame,
                             std::span<const data::Part> parts = {}, Known known = Known::all);

/// The windows of one part, or with no `parts` all, to learn from or to score. They have all their targets, unless
/// gaps or the part's end would leave few such.
std::vector<int> answeredWindows(const Timeline& line, std::span<const double> target, Frame frame,
                                 std::span<const data::Part> parts = {}, data::Part part = data::Part::test);

/// The window is as given, or else two of the clock's natural cycles or 32 steps, and less where that would cost a
/// part half of its windows. Rather than see less than a `season`, the windows look back into earlier parts.
Frame chooseFrame(const Timeline& line, std::span<const double> target, std::span<const data::Part> parts,
                  std::optional<int> window, int horizon, int season);

/// Whether a forecast has fewer than `fewest` windows of a season's length to fit weights on, or none to validate them
/// on.
bool isShort(const Timeline& line, std::span<const double> target, std::span<const data::Part> parts, int horizon,
             int season, int fewest);

/// A short series' window: half of its training steps, or a season if that is longer and they hold one.
int shortWindow(const Timeline& line, std::span<const data::Part> parts, int horizon, int season);

/// At most `most` windows, one at random from each equal share. A fixed stride could fall in step with a cycle.
std::vector<int> thin(std::span<const int> ends, int most, uint64_t seed);

/// Numbers the windows so that those which are not independent share a number: by their steps' `groups` if any are
/// given and there are enough of them, and otherwise by stretches of time, at most 20 and each as long as a frame.
std::vector<int> blocksOf(const Timeline& line, std::span<const int> ends, Frame frame, std::span<const int> groups);

}  // namespace hg::series
