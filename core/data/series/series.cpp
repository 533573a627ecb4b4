#include "data/series/series.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/shape.h"
#include "data/pipeline/names.h"
#include "data/series/groups.h"

namespace hg::series {
namespace {

constexpr int kMaxGap = 1024;
constexpr const char* kTime = "string | number";

/// One text may name several columns, as "store,item" does, unless a column has that very name.
std::vector<std::string> eachName(const data::Dataset& dataset, const std::optional<ColumnNames>& names) {
  if (!names) return {};
  if (names->size() != 1 || dataset.find(names->front(), "")) return *names;
  std::vector<std::string> split;
  for (const auto name : std::views::split(names->front(), ',')) split.emplace_back(name.begin(), name.end());
  if (split.empty()) return *names;
  return split;
}

std::vector<std::string> namesAt(const data::Dataset& dataset, std::span<const int> columns) {
  std::vector<std::string> names;
  for (const int column : columns) names.push_back(dataset.columns[column].name);
  return names;
}

/// With no column of times each group counts its own rows, since groups may take turns in the file.
Result<Times> timesOf(const data::Dataset& dataset, std::span<const TimeColumn> columns, const Groups& groups) {
  if (!columns.empty()) return readTimes(dataset, columns);
  Times times;
  std::vector<int> seen(groups.names.size());
  for (const int code : groups.codes) times.values.push_back(code < 0 ? NAN : static_cast<double>(++seen[code]));
  return times;
}

/// Rows of different series are never averaged: this finds the columns that tell them apart, or asks for them.
Result<> completeGroup(Series& series, const TimelineOptions& options, std::span<const int> taken) {
  const data::Dataset& dataset = *series.dataset;
  // With both a group and a step, the user has said what is to be averaged.
  if (options.group && (options.group->empty() || !options.step.isNull())) return {};
  const std::optional<int> session = options.group ? std::nullopt : findSessionColumn(dataset, taken);
  GroupSearch found;
  if (!series.ordering.time.empty()) {
    const Times times = HG_TRY(readTimes(dataset, series.ordering.time));
    found = findGroupColumns(dataset, times.values, groupsIn(dataset, series.groupColumns), taken);
    const bool mayTakeTurns =
        found.columns.empty() && !options.group && options.step.isNull() && times.kind == Times::Kind::date;
    if (const std::optional<int> turns = mayTakeTurns ? findTurnsColumn(dataset, times.values, taken) : std::nullopt)
      found = {{*turns}, true};
    const bool mayFollow = found.columns.empty() && !options.group && !session && times.kind != Times::Kind::timeOfDay;
    const bool dated = times.kind == Times::Kind::date;
    if (const auto label = mayFollow ? findSuccessionColumn(dataset, times.values, dated, taken) : std::nullopt) {
      series.groupColumns = {*label};
      series.warnings.push_back(
          {"assumedGroup", cat("each value of ", data::listNames(namesAt(dataset, series.groupColumns)),
                               " has a stretch of rows, and so its own series; to read them as one, ",
                               "set the option group to none (false in code)")});
      return {};
    }
  }
  const std::string names = data::listNames(namesAt(dataset, found.columns));
  const auto isIdentifier = [&](int column) { return dataset.columns[column].type == data::ColumnType::id; };
  if (session &&
      (found.columns.empty() || !found.areSeries || found.columns.size() > 1 || isIdentifier(found.columns[0]))) {
    series.groupColumns = {*session};
  } else if (found.areSeries && !options.group) {
    series.groupColumns = found.columns;
    if (std::ranges::all_of(found.columns, isIdentifier)) return {};
    series.warnings.push_back(
        {"assumedGroup",
         cat("rows of one time, or nearly so, differ in ", names, ", so each value has its own series; ",
             "to average them, set the option group to none (false in code) and give a step")});
  } else if (!found.columns.empty() && options.step.isNull()) {
    found.columns.insert(found.columns.begin(), series.groupColumns.begin(), series.groupColumns.end());
    return fail("invalidData", "rows that repeat a time differ in ", names,
                "; if they are several series, set the option group to ", join(namesAt(dataset, found.columns), ","),
                "; to average them, give the option step");
  }
  return {};
}

Result<Series> laidOut(Series series, const Pace& pace) {
  const data::Dataset& dataset = *series.dataset;
  Groups groups = groupsIn(dataset, series.groupColumns);
  Times times = HG_TRY(timesOf(dataset, series.ordering.time, groups));
  series.line = HG_TRY(layOut(std::move(times), groups.codes, dataset.sourceRows, pace, series.warnings));
  series.groupNames = std::move(groups.names);
  series.ordering.group.reset();
  if (!series.groupColumns.empty()) series.ordering.group = {namesAt(dataset, series.groupColumns)};
  series.ordering.clock = series.line.clock;
  series.ordering.saving = series.line.zone.saving();
  series.ordering.maxGap = pace.maxGap;
  return series;
}

}  // namespace

Result<> ColumnNames::read(const Json& json, std::string_view name, const Place& place) {
  clear();
  if (json.isString()) push_back(json.string());
  for (const Json& item : json.items()) push_back(item.string());
  const bool isList = json.isArray() && std::ranges::all_of(json.items(), &Json::isString);
  if (json.isString() || isList || (json.isBoolean() && !json.boolean())) return {};
  return place.mustBe(name, "a column's name, a list of names, or false", json);
}

Json ColumnNames::write() const {
  return empty()       ? Json(false)
         : size() == 1 ? Json(front())
                       : Json(static_cast<const std::vector<std::string>&>(*this));
}

void TimelineOptions::declare(Fields& f) {
  f.place = {"series", "invalidOption"};
  f.add("time", time);
  f.add("group", group);
  f.add("step", step).nullable().byDefault(Json()).typeScript(kTime);
  f.add("maxGap", maxGap).range(0, kMaxGap).byDefault(3);
}

void Ordering::declare(Fields& f) {
  f.add("timeColumns", time);
  f.add("group", group);
  f.add("clock", clock);
  f.add("saving", saving);
  f.add("maxGap", maxGap).range(0, kMaxGap);
  f.add("onlySorts", onlySorts).byDefault(false);
}

void RecordingName::declare(Fields& f) {
  f.add("group", group);
  f.add("groups", groups);
  f.add("recording", recording);
}

void RecordingSummary::declare(Fields& f) {
  f.requireAll();
  RecordingName::declare(f);
  f.add("steps", steps);
  f.add("first", first).typeScript(kTime);
  f.add("last", last).typeScript(kTime);
}

void Summary::declare(Fields& f) {
  f.title("SeriesTimeline", "How the rows of a table fall on steps of time.");
  f.requireAll();
  f.add("time", time);
  f.add("group", group);
  f.add("step", step).help("Such as `15 min`.");
  f.add("calendar", calendar).help("Such as `Monday to Saturday`. Closed times are neither steps nor gaps.");
  f.add("steps", steps);
  f.add("gaps", gaps);
  f.add("recordings", recordings);
}

void Trace::declare(Fields& f) {
  f.title("SeriesTrace", "One recording's rows in order of time.");
  f.requireAll();
  RecordingName::declare(f);
  f.add("rows", rows).help("Positions in the table, from 0.");
  f.add("times", times).help("Each row's step: a number, or milliseconds on the file's own clock.");
}

void Places::declare(Fields& f) {
  f.title("SeriesPlaces", "Some moments of a series. `recordings` are positions in `names`.");
  f.requireAll();
  f.add("times", times).typeScript("(string | number)[]");
  f.add("rows", rows);
  f.add("recordings", recordings);
  f.add("names", names);
}

RecordingName Series::nameOf(int recording) const {
  const auto [group, take] = line.recordings[recording];
  const std::vector<std::string>& values = groupNames[group];
  RecordingName name;
  if (!values.empty()) name.group = join(values, ", ");
  if (values.size() > 1) name.groups = values;
  if (take > 0) name.recording = take;
  return name;
}

Summary Series::summary() const {
  Summary summary{{{namesAt(*dataset, timeColumns)}}};
  summary.group = ordering.group;
  summary.step = line.clock.describe();
  if (line.clock.calendar) summary.calendar = line.clock.calendar->describe();
  summary.gaps = line.gaps;
  const std::vector<int> starts = line.starts();
  for (size_t i = 1; i < starts.size(); ++i) {
    const std::span<const int> rows(line.rows.begin() + starts[i - 1], line.rows.begin() + starts[i]);
    const int steps = sizeOf(rows) - static_cast<int>(std::ranges::count(rows, Timeline::kHoliday));
    summary.steps += steps;
    summary.recordings.push_back({nameOf(line.recordingOf[starts[i - 1]]), steps, line.write(line.times[starts[i - 1]]),
                                  line.write(line.times[starts[i] - 1])});
  }
  return summary;
}

std::vector<Trace> Series::traces() const {
  std::vector<Trace> traces;
  int recording = -1;
  for (size_t i = 0; i < line.order.size(); ++i) {
    const int step = line.stepOf[i];
    if (line.recordingOf[step] != recording) traces.push_back({nameOf(line.recordingOf[step])});
    recording = line.recordingOf[step];
    traces.back().rows.push_back(line.order[i]);
    traces.back().times.push_back(line.zone.toWall(line.instant(line.times[step])));
  }
  return traces;
}

Places Series::places(std::span<const int> steps, std::span<const double> times) const {
  Places places;
  for (int recording = 0; recording < sizeOf(line.recordings); ++recording) places.names.push_back(nameOf(recording));
  const size_t each = times.empty() ? 1 : times.size() / steps.size();
  for (size_t i = 0; i < each * steps.size(); ++i) {
    const int step = steps[i / each];
    places.times.push(line.write(times.empty() ? line.times[step] : times[i]));
    places.rows.push_back(sourceRow(step));
    places.recordings.push_back(line.recordingOf[step]);
  }
  return places;
}

Result<Series> findSeries(const data::Dataset& dataset, const TimelineOptions& options, std::optional<int> target) {
  Series series{&dataset};
  for (const std::string& name : eachName(dataset, options.group)) {
    series.groupColumns.push_back(HG_TRY(dataset.find(name, "group")));
  }
  std::vector<int> taken = series.groupColumns;
  if (target) taken.push_back(*target);
  if (!options.time || !options.time->empty()) {
    // A step that is a number counts in the units of one column.
    const bool mayJoin = !options.step.isNumber() && !Json::parse(options.step.string());
    series.ordering.time = HG_TRY(findTime(dataset, eachName(dataset, options.time), taken, mayJoin));
  }
  for (const TimeColumn& column : series.ordering.time)
    series.timeColumns.push_back(HG_TRY(dataset.find(column.name, "time")));
  taken.insert(taken.end(), series.timeColumns.begin(), series.timeColumns.end());
  std::ranges::sort(taken);
  if (std::ranges::adjacent_find(taken) != taken.end()) {
    return fail("invalidOption", "target, time and group must be different columns");
  }
  HG_TRY(completeGroup(series, options, taken));
  Pace pace{.step = options.step, .maxGap = options.maxGap};
  if (target) pace.target = dataset.columns[*target].values;
  return laidOut(std::move(series), pace);
}

Result<Series> orderedAs(const data::Dataset& dataset, const Ordering& ordering, int unbroken,
                         std::span<const double> target) {
  Series series{&dataset, ordering};
  for (const TimeColumn& column : ordering.time)
    series.timeColumns.push_back(HG_TRY(dataset.find(column.name, "time")));
  for (const std::string& name : ordering.group.value_or(ColumnNames())) {
    const Result<int> column = dataset.find(name, "group");
    if (column && dataset.columns[*column].countMissing() < dataset.rows()) series.groupColumns.push_back(*column);
  }
  return laidOut(std::move(series),
                 {Json(), ordering.clock, ordering.saving, ordering.maxGap, unbroken, target, ordering.onlySorts});
}

}  // namespace hg::series
