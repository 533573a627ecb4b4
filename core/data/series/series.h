// One series: its rows are put on steps, its columns are added with the target first, and then windows are cut from it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/series/channels.h"
#include "data/series/timeline.h"
#include "data/series/windows.h"
#include "data/warning.h"

namespace hg::series {

/// The arrays have an entry for each row. See layOut() for the rest.
struct StampedRows {
  ArrayView<double> times;
  ArrayView<int32_t> groups;
  ArrayView<int32_t> sourceRows;
  bool dated = false;
  Json step;
  int maxGap = 0;
  void declare(Fields& f);
};

/// The arrays have an entry for each step.
struct Steps {
  TypedArray<double> times;
  TypedArray<int32_t> groups;
  TypedArray<int32_t> rows;
  Clock clock;
  /// The clock, for people to read.
  std::string step;
  std::vector<DataWarning> warnings;
  void declare(Fields& f);
};

struct ColumnByRow {
  ArrayView<double> values;
  bool coded = false;
  void declare(Fields& f);
};

struct HeldOutShares {
  double validation = 0;
  double test = 0;
  void declare(Fields& f);
};

struct FrameOptions {
  std::optional<int> window;
  std::optional<int> horizon;
  /// For training, each step's part.
  std::optional<ArrayView<Part, uint8_t>> parts;
  void declare(Fields& f);
};

struct FittedChannels {
  std::vector<Channel> channels;
  /// The unit that a forecast is learned in.
  double scale = 1;
  std::vector<DataWarning> warnings;
  void declare(Fields& f);
};

struct WindowChoice {
  /// Whether a window needs its targets.
  bool answered = false;
  Part part = Part::train;
  std::optional<double> most;
  uint64_t seed = 0;
  void declare(Fields& f);
};

struct ChosenWindows {
  /// The last step of each.
  TypedArray<int32_t> ends;
  /// How many there were to choose from.
  int count = 0;
  void declare(Fields& f);
};

struct BlockOptions {
  ArrayView<int32_t> ends;
  bool byGroup = false;
  void declare(Fields& f);
};

class Series {
 public:
  Result<Steps> start(const StampedRows& rows);
  /// Gives the column's value at each step.
  Result<TypedArray<double>> addColumn(const ColumnByRow& column);
  TypedArray<Part, uint8_t> splitByRuns(const HeldOutShares& shares) const;
  /// Gives the window's length.
  int setFrame(const FrameOptions& options);
  /// Takes the columns' names.
  Result<FittedChannels> fit(const std::vector<std::string>& names);
  /// Takes a model's channels in place of fit().
  Result<> setChannels(std::vector<Channel> channels);
  ChosenWindows windows(const WindowChoice& choice) const;

  // These take windows by their last steps.
  TypedArray<float> cut(ArrayView<int32_t> ends) const;
  /// The times of the steps that each window forecasts.
  TypedArray<double> timesAhead(ArrayView<int32_t> ends) const;
  TypedArray<int32_t> blocks(const BlockOptions& options) const;

 private:
  Timeline line_;
  std::vector<Column> columns_;
  std::vector<Part> parts_;
  std::vector<Channel> channels_;
  Frame frame_;
};

}  // namespace hg::series
