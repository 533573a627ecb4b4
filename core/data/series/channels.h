// Turns columns into a network's channels. Whatever is fitted here sees the training steps alone.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/pipeline/transform.h"
#include "data/series/fields.h"
#include "data/series/windows.h"

namespace hg::series {

struct Channel {
  /// Saved models name these, in this order. The first two are in the recording's own scale, if the field has one.
  enum class Kind : uint8_t {
    level,     ///< The transform of the value
    change,    ///< The transform of the value less the window's last
    category,  ///< Whether the code is the transform's mean
    cycle      ///< sin(2 pi (time / scale + mean)), of no column
  };
  Kind kind = Kind::level;
  int column = 0;
  data::NumberTransform transform = {};

  void declare(Fields& f);
};

/// The training steps of a series.
struct Training {
  const Timeline& line;
  std::span<const data::Part> parts;
  Frame frame;
  /// Null if there is none.
  const StepColumn* target = nullptr;

  /// Those at which a column has a value.
  std::vector<int> knownSteps(const StepColumn& column) const;
};

/// The channels of the column at `index`. There are none, and a warning, if it is of no use.
std::vector<Channel> fitChannels(const Training& training, const StepColumn& column, int index, const std::string& name,
                                 std::vector<DataWarning>& warnings);

/// The time of day, the day of the week and the season, where the steps cover two turns of them.
std::vector<Channel> fitCycles(const Timeline& line, std::span<const int> steps);

/// For changes, which centre on none and may go either way.
data::NumberTransform fitChanges(std::span<const double> changes, bool hasOwnScale);

/// A value that lies far outside what was learnt, or that is wild.
struct Outlier {
  /// The window's last step.
  int end;
  int column;
  int step;
};

struct Cut {
  /// [windows, steps, channels]
  std::vector<float> x;

  std::vector<Outlier> outliers;
};

Cut cutWindows(const Timeline& line, std::span<const StepColumn> columns, std::span<const Channel> channels,
               std::span<const int> ends, Frame frame);

}  // namespace hg::series
