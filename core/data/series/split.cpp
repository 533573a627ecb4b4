#include "data/series/split.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/shape.h"
#include "data/series/copies.h"

namespace hg::series {
namespace {

using data::Part;
using Role = data::SplitColumn::Role;

data::Shares sharesFor(const Timeline& line, int horizon, const SplitWishes& wishes) {
  const std::vector<int> starts = line.starts();
  int longest = 0;
  for (size_t i = 1; i < starts.size(); ++i) longest = std::max(longest, starts[i] - starts[i - 1]);
  const double least = wishes.by == data::SplitKind::group
                           ? 0
                           : std::min((horizon + (longest < 5 * horizon ? 0.0 : 1.0)) / longest, 1.0 / 3);
  return {wishes.validation.value_or(std::clamp(least, 0.15, 0.3)), wishes.test.value_or(std::max(0.2, least))};
}

/// A step that has no row takes the code of the one before.
std::vector<int> codesByStep(const Timeline& line, const data::Column& column) {
  std::vector<int> codes;
  for (const int row : line.rows) codes.push_back(row >= 0 ? column.codes[row] : codes.back());
  return codes;
}

}  // namespace

Result<StepParts> splitSteps(Series& series, const SeriesField& target, std::span<const StepColumn> columns,
                             int horizon, const SplitWishes& wishes) {
  const Timeline& line = series.line;
  const Copies copies = findCopiedRecordings(line, columns);
  std::vector<int> classes;
  for (const double code : target.levels ? columns[0].values : std::span<const double>()) {
    classes.push_back(std::isnan(code) ? -1 : static_cast<int>(code));
  }
  data::Examples steps{.count = line.size(), .noun = "steps", .targetName = target.name, .classes = classes};
  steps.recordings = line.recordingOf;
  if (target.levels) steps.labels = *target.levels;
  if (copies.count > 0) steps.originals = copies.originals;
  steps.columns.push_back(
      {series.ordering.time.size() == 1 ? series.ordering.time[0].name : "", Role::time, copies.times});

  std::deque<std::vector<int>> codes;
  if (line.recordings.size() > 1) {
    std::vector<int>& groups = codes.emplace_back(line.recordingOf);
    if (series.groupNames.size() > 1) {
      for (int& group : groups) group = line.recordings[group].group;
    }
    // An identifier is named below.
    const bool isNamed =
        series.groupColumns.size() == 1 && series.dataset->columns[series.groupColumns[0]].type != data::ColumnType::id;
    steps.columns.push_back({isNamed ? series.ordering.group->front() : "", Role::group, {}, groups});
  }
  for (int i = 0; i < sizeOf(series.dataset->columns); ++i) {
    const data::Column& column = series.dataset->columns[i];
    if (column.type != data::ColumnType::id || i == columns[0].source || std::ranges::contains(series.timeColumns, i))
      continue;
    steps.columns.push_back(
        {column.name, Role::identifier, {}, codes.emplace_back(codesByStep(line, column)), column.levels});
  }

  data::Splitter splitter(std::move(steps), {.by = wishes.by, .seed = wishes.seed, .leastGroups = 2});
  const data::Split split = HG_TRY(splitter.split(sharesFor(line, horizon, wishes)));
  data::SplitReport report = splitter.report();
  std::ranges::stable_partition(report.warnings,
                                [](const DataWarning& warning) { return warning.subject.has_value(); });
  series.warnings.insert(series.warnings.end(), report.warnings.begin(), report.warnings.end());
  if (copies.count > 0) {
    series.warnings.push_back(
        {"copiedRecordings", cat(copies.count, " of ", line.recordings.size(), " recordings repeat another, ",
                                 "and the steps that they share stay on one side of the split")});
  }
  StepParts dealt{std::vector(line.size(), Part::none), report.choice};
  for (const int step : split.train) dealt.parts[step] = Part::train;
  for (const int step : split.validation) dealt.parts[step] = Part::validation;
  for (const int step : split.test) dealt.parts[step] = Part::test;
  if (report.choice.split == data::SplitKind::group)
    dealt.subjects.assign(splitter.groups().begin(), splitter.groups().end());
  return dealt;
}

}  // namespace hg::series
