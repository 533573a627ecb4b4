// A table as a series: which columns order it, its rows on steps of time, and how a step is named to a user.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/pipeline/dataset.h"
#include "data/series/timeline.h"

namespace hg::series {

/// In JSON one name, a list of several, or false for none.
struct ColumnNames : std::vector<std::string> {
  static constexpr const char* kTypeScript = "string | readonly string[] | false";

  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const;
};

/// `TimelineOptions` in src/data/series/types.ts. What is left out is found.
struct TimelineOptions {
  std::optional<ColumnNames> time;
  std::optional<ColumnNames> group;
  Json step;
  int maxGap = 3;

  void declare(Fields& f);
};

/// What a model keeps, to lay later rows out as it did those it learned from. It holds no group's name.
struct Ordering {
  /// None keeps the rows' order.
  std::vector<TimeColumn> time;
  std::optional<ColumnNames> group;
  Clock clock;
  std::optional<DaylightSaving> saving;
  int maxGap = 3;
  /// See Pace.
  bool onlySorts = false;

  /// Its fields stand among the preprocessing's own.
  void declare(Fields& f);
};

struct RecordingName {
  /// The values of the group columns, joined, and each by itself where there are several.
  std::optional<std::string> group;
  std::optional<std::vector<std::string>> groups;
  std::optional<int> recording;

  void declare(Fields& f);
};

struct RecordingSummary : RecordingName {
  int steps = 0;
  Json first;
  Json last;

  void declare(Fields& f);
};

struct Summary {
  ColumnNames time;
  std::optional<ColumnNames> group;
  std::string step;
  std::optional<std::string> calendar;
  int steps = 0;
  int gaps = 0;
  std::vector<RecordingSummary> recordings;

  void declare(Fields& f);
};

/// Some moments of a series, with an entry in each array for each.
struct Places {
  Json times = Json::array();
  TypedArray<int> rows;
  /// Positions in `names`.
  TypedArray<int> recordings;
  std::vector<RecordingName> names;

  void declare(Fields& f);
};

/// One recording's rows in order of time, as a chart draws them.
struct Trace : RecordingName {
  TypedArray<int> rows;
  TypedArray<double> times;

  void declare(Fields& f);
};

struct Series {
  /// It must outlive the series.
  const data::Dataset* dataset = nullptr;
  Ordering ordering;
  /// The positions in the dataset of the columns of time, and of the group's.
  std::vector<int> timeColumns;
  std::vector<int> groupColumns;
  std::vector<std::vector<std::string>> groupNames;
  Timeline line;
  std::vector<DataWarning> warnings;

  /// As a spreadsheet numbers it. The step must have a row.
  int sourceRow(int step) const { return dataset->sourceRows[line.rows[step]]; }
  RecordingName nameOf(int recording) const;
  Summary summary() const;
  std::vector<Trace> traces() const;
  /// The steps' own places, or with `times` as many for each step as there are times for it.
  Places places(std::span<const int> steps, std::span<const double> times = {}) const;
};

/// Finds whatever the options leave out. `target` is its position in the dataset, if there is one.
Result<Series> findSeries(const data::Dataset& dataset, const TimelineOptions& options, std::optional<int> target);

/// Lays rows out as a model does. A single recording needs no group column. See Pace for the last two.
Result<Series> orderedAs(const data::Dataset& dataset, const Ordering& ordering, int unbroken,
                         std::span<const double> target);

}  // namespace hg::series
