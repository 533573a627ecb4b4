#include "data/series/use.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/shape.h"
#include "data/pipeline/cited_cells.h"
#include "data/pipeline/names.h"

namespace hg::series {
namespace {

bool needsAnswers(Purpose purpose) { return purpose == Purpose::score || purpose == Purpose::learn; }
bool needsTarget(const Preprocessing& preprocessing, Purpose purpose) {
  return needsAnswers(purpose) || preprocessing.plan.horizon > 0;
}

Result<int> neededColumn(const data::Dataset& dataset, const std::string& name) {
  if (const Result<int> found = dataset.find(name, "")) return found;
  return fail("invalidData", "the model needs the column ", quote(name), ", but the table has ",
              data::listNames(dataset.names()));
}

/// Whether a step may end a window that is answered for. A wild value's row keeps its answer.
bool isUsable(const Encoder& encoder, int step) {
  const StepColumn& target = encoder.target();
  return encoder.series.line.rows[step] >= 0 && (encoder.horizon() == 0 || !std::isnan(target.values[step]) ||
                                                 std::ranges::binary_search(target.wildSteps, step));
}

std::string describe(const RecordingName& name) {
  return cat(name.group.value_or(""), name.group && name.recording ? ", " : "",
             name.recording ? cat("recording ", *name.recording) : "");
}

/// Keeps each recording's latest window.
Result<std::vector<int>> latestOf(Encoder& encoder, std::span<const int> ends) {
  auto& [series, preprocessing, columns, parts] = encoder;
  const std::vector<int> starts = series.line.starts();
  std::vector<int> latest;
  std::vector<std::string> lacking;
  for (int recording = 0; recording + 1 < sizeOf(starts); ++recording) {
    int end = starts[recording + 1] - 1;
    while (end > starts[recording] && !isUsable(encoder, end)) --end;
    if (!std::ranges::binary_search(ends, end)) {
      lacking.push_back(describe(series.nameOf(recording)));
      continue;
    }
    latest.push_back(end);
    if (preprocessing.season) fillFromSeason(series.line, *preprocessing.season, columns[0].values, end);
  }
  if (lacking.empty()) return latest;
  const std::string message =
      cat("there is no prediction for ", lacking[0].empty() ? "the series" : data::listNames(lacking),
          ", with fewer than ", preprocessing.plan.window, " steps up to the last known value");
  if (latest.empty()) return fail("invalidData", message, "; give more rows");
  series.warnings.push_back({"shortHistory", message});
  return latest;
}

Result<> checkClasses(const Encoder& encoder, std::span<const int> ends) {
  const std::optional<std::vector<std::string>>& labels = encoder.preprocessing.fields[0].levels;
  for (const int end : labels ? ends : std::span<const int>()) {
    if (encoder.target().values[end] >= 0) continue;
    return fail("invalidData", "row ", encoder.series.sourceRow(end),
                " has a class that the model does not know; it knows ", data::listNames(*labels));
  }
  return {};
}

void noteSeenWindows(Encoder& encoder, std::span<const int> ends) {
  const Timeline& line = encoder.series.line;
  const std::optional<double> until = encoder.preprocessing.learnedUntil;
  const auto isEarly = [&](int end) {
    return until && line.instant(line.times[end + std::min(1, encoder.horizon())]) <= *until;
  };
  const auto early = std::ranges::count_if(ends, isEarly);
  if (early == 0) return;
  const Json time = line.write(line.clock.followsWall() ? line.zone.toWall(*until) : *until);
  encoder.series.warnings.push_back(
      {"seenInTraining",
       cat(early, " of ", ends.size(), " windows lie before ", time.isString() ? time.string() : time.dump(),
           ", where training ended; if they are the same rows, the score is too good")});
}

/// The warning `outsideTraining` for each column that has outliers.
std::vector<DataWarning> outlierWarnings(const Encoder& encoder, std::span<const Outlier> outliers) {
  const Series& series = encoder.series;
  std::map<int, std::set<int>> rowsOf;
  for (const Outlier& outlier : outliers) {
    const StepColumn& column = encoder.columns[outlier.column];
    // A filled step has its value from an earlier row.
    const auto isBlank = [&](int step) {
      return series.line.rows[step] < 0 || series.dataset->columns[column.source].isMissing(series.line.rows[step]);
    };
    int step = outlier.step;
    while (series.line.depths[step] > 0 && isBlank(step)) --step;
    while (step + 1 < series.line.size() && isBlank(step)) ++step;
    if (!isBlank(step)) rowsOf[column.source].insert(series.line.rows[step]);
  }
  std::vector<DataWarning> warnings;
  for (const auto& [source, rows] : rowsOf) {
    const data::Column& column = series.dataset->columns[source];
    const data::Column numbers{.values = numbersIn(column).value_or(std::vector<double>(column.rows()))};
    const std::string cells =
        data::citeCells(numbers, std::vector(rows.begin(), rows.end()), series.dataset->sourceRows);
    warnings.push_back(
        {"outsideTraining",
         cat("column ", quote(column.name), " has ", cells, ", whose size or change is far outside what the model ",
             "learnt; an answer from there is only a bounded guess, so check the value and its unit"),
         column.name});
  }
  return warnings;
}

}  // namespace

void AnswerPlaces::declare(Fields& f) {
  f.add("places", places);
  f.add("outside", outside);
  f.add("warnings", warnings);
}

data::TableSchema schemaFor(const Preprocessing& preprocessing, Purpose purpose) {
  data::TableSchema schema = preprocessing.schema;
  if (needsTarget(preprocessing, purpose)) return schema;
  std::erase_if(schema.columns,
                [&](const data::SchemaColumn& column) { return column.name == preprocessing.fields[0].name; });
  return schema;
}

Result<Encoder> encoderFor(const data::Dataset& dataset, Preprocessing preprocessing, Purpose purpose) {
  std::span<const double> target;
  if (preprocessing.plan.horizon > 0)
    target = dataset.columns[HG_TRY(neededColumn(dataset, preprocessing.fields[0].name))].values;
  const int unbroken = purpose == Purpose::last ? preprocessing.plan.window : 0;
  Series series = HG_TRY(orderedAs(dataset, preprocessing.ordering, unbroken, target));
  return Encoder{std::move(series), std::move(preprocessing)};
}

Result<> addNextColumn(Encoder& encoder, Purpose purpose) {
  if (encoder.columns.empty() && !needsTarget(encoder.preprocessing, purpose)) {
    encoder.columns.push_back({.values = std::vector<double>(encoder.series.line.size(), NAN), .coded = true});
    return {};
  }
  const std::string& name = encoder.preprocessing.fields[encoder.columns.size()].name;
  return encoder.addColumn(HG_TRY(neededColumn(*encoder.series.dataset, name)), true);
}

Result<std::vector<int>> chooseWindows(Encoder& encoder, Purpose purpose) {
  const Timeline& line = encoder.series.line;
  const SeriesPlan& plan = encoder.preprocessing.plan;
  const bool isAnswered = needsAnswers(purpose);
  if (encoder.preprocessing.season) fillFromSeason(line, *encoder.preprocessing.season, encoder.columns[0].values);
  std::vector<int> ends = isAnswered ? answeredWindows(line, encoder.target().values, encoder.preprocessing.frame())
                                     : findWindows(line, {}, {plan.window});
  std::erase_if(ends, [&](int end) { return !isUsable(encoder, end); });
  if (ends.empty()) {
    const std::string& target = encoder.preprocessing.fields[0].name;
    return fail("invalidData", "the model needs ", plan.window + (isAnswered ? plan.horizon : 0), " steps of ",
                line.clock.describe(), " in a row",
                needsTarget(encoder.preprocessing, purpose) ? cat(", ending with known values of ", quote(target)) : "",
                ", and no recording has that; give more rows");
  }
  if (isAnswered) HG_TRY(checkClasses(encoder, ends));
  if (purpose == Purpose::all || purpose == Purpose::score) HG_TRY(encoder.checkAnswerCount(sizeOf(ends)));
  switch (purpose) {
    case Purpose::last:
      return latestOf(encoder, ends);
    case Purpose::learn:
      return encoder.thinned(ends, {}, 0, "given");
    case Purpose::score:
      noteSeenWindows(encoder, ends);
      break;
    case Purpose::all:
      int unanswered = -sizeOf(ends);
      for (int step = 0; step < line.size(); ++step) unanswered += isUsable(encoder, step) ? 1 : 0;
      if (unanswered == 0) break;
      encoder.series.warnings.push_back({"shortHistory", cat(unanswered, " steps have no prediction, since fewer than ",
                                                             plan.window, " steps lead up to them")});
  }
  return ends;
}

AnswerPlaces placeAnswers(const Encoder& encoder, std::span<const int> ends, std::span<const Outlier> outliers) {
  std::vector<double> times;
  AnswerPlaces answers{.warnings = outlierWarnings(encoder, outliers)};
  for (const int end : ends) {
    for (const StepAhead& step : encoder.ahead(end, false)) times.push_back(step.time);
    const bool isOutside = std::ranges::binary_search(outliers, end, {}, &Outlier::end);
    answers.outside.insert(answers.outside.end(), std::max(1, encoder.horizon()), isOutside ? 1 : 0);
  }
  answers.places = encoder.series.places(ends, times);
  return answers;
}

}  // namespace hg::series
