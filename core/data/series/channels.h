// Turns columns into a network's channels. Whatever is fitted here sees the training steps alone.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/series/timeline.h"
#include "data/series/windows.h"

namespace hg::series {

struct Channel {
  /// Saved models name these, in this order.
  enum class Transform : uint8_t {
    level,     ///< (value - center) / scale
    change,    ///< (value - the window's last value) / scale
    category,  ///< Whether the code is `center`
    cycle      ///< sin(2 pi (time / scale + center)), of no column
  };
  Transform kind = Transform::level;
  int column = 0;
  double center = 0;
  double scale = 1;

  void declare(Fields& f);
};

/// The training steps of a series, whose first column is the target.
struct Training {
  const Timeline& line;
  std::span<const Column> columns;
  std::span<const Part> parts;
  Frame frame;
};

/// The channels of one column. There are none, and a warning, if it is of no use.
std::vector<Channel> fitChannels(const Training& training, int column, const std::string& name,
                                 std::vector<DataWarning>& warnings);

/// The time of day, the day of the week and the season, where training covers two turns of them.
std::vector<Channel> fitCycles(const Training& training);

/// The root mean square of the target's changes over the horizon, which is the unit that a forecast is learned in.
double changeScale(const Column& target, std::span<const int32_t> ends, int horizon);

/// Gives [windows, steps, channels]. A missing value takes the one before it in its window, or else the first one
/// there, so a window depends on no step outside it.
std::vector<float> cutWindows(const Timeline& line, std::span<const Column> columns, std::span<const Channel> channels,
                              std::span<const int32_t> ends, int window);

}  // namespace hg::series
