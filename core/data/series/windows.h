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

/// The steps that a window forecasts, which skip holidays. They must be on the timeline.
std::vector<int> stepsAhead(const Timeline& line, int end, int horizon);

/// The windows that end on a real row. If there is a `target`, it must be known there and over the horizon. If there
/// are `parts`, a window's part is that of its first target.
std::vector<int> findWindows(const Timeline& line, std::span<const double> target, Frame frame,
                             std::span<const data::Part> parts = {});

/// The window is as given, or else two of the clock's natural cycles or 32 steps, and less where that would cost a
/// part half of its windows. Rather than see less than a `season`, the windows look back into earlier parts.
Frame chooseFrame(const Timeline& line, std::span<const double> target, std::span<const data::Part> parts,
                  std::optional<int> window, int horizon, int season);

/// At most `most` windows, one at random from each equal share. A fixed stride could fall in step with a cycle.
std::vector<int> thin(std::span<const int> ends, int most, uint64_t seed);

/// Numbers the windows so that those which are not independent share a number: by their steps' `groups` if any are
/// given and there are enough of them, and otherwise by stretches of time, at most 20 and each as long as a frame.
std::vector<int> blocksOf(const Timeline& line, std::span<const int> ends, Frame frame, std::span<const int> groups);

}  // namespace hg::series
