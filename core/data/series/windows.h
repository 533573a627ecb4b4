// Chooses the windows of a series. A window is known by its last step, and lies with its targets inside one part.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/series/timeline.h"

namespace hg::series {

enum class Part : uint8_t { train, validation, test };

/// A window has `window` steps. Its targets are the next `horizon` steps, or with 0 the label of its own last step.
struct Frame {
  int window = 1;
  int horizon = 0;
};

/// Splits each run of one label by time, for a log that holds its classes one after another.
std::vector<Part> splitRuns(const Timeline& line, const Column& labels, double validation, double test);

/// Breaks the timeline wherever the part changes. This is what keeps every window and target inside one part.
void separate(Timeline& line, std::span<const Part> parts);

/// The windows that end on a real row. With a `target`, it must be known there and over the horizon.
std::vector<int32_t> findWindows(const Timeline& line, const Column* target, Frame frame);

/// Two of the clock's natural cycles, or 32 steps; less where that would cost a part half of its windows.
int defaultWindow(const Timeline& line, std::span<const Part> parts, const Column& target, int horizon);

/// At most `most` windows, one at random from each equal share. A fixed stride could fall in step with a cycle.
std::vector<int32_t> thin(std::span<const int32_t> ends, int most, uint64_t seed);

/// Numbers the windows so that those which are not independent share a number: by recording if `byGroup` and there are
/// enough of them, and otherwise by stretches of time, at most 20 and each at least as long as a frame.
std::vector<int32_t> blocksOf(const Timeline& line, std::span<const int32_t> ends, Frame frame, bool byGroup);

}  // namespace hg::series
