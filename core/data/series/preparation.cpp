#include "data/series/preparation.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/shape.h"
#include "data/pipeline/names.h"
#include "data/series/networks.h"
#include "data/series/schema.h"
#include "data/series/spikes.h"

namespace hg::series {
namespace {

using data::ColumnType;
using data::Part;

constexpr std::array kPartNames = {"train", "validation", "test"};

/// The target's classes, or none if it is to be forecast.
Result<std::vector<std::string>> labelsOf(const data::Column& column, const PrepareOptions& options,
                                          std::vector<DataWarning>& warnings) {
  if (options.task == data::Task::classification && options.horizon) {
    return fail("invalidOption", "horizon: a classifier labels the last step of its window; leave it out");
  }
  const bool forecasts = options.horizon || options.task == data::Task::regression;
  if (forecasts && column.type != ColumnType::number) {
    return fail("invalidData", "only numbers can be forecast, and ", quote(column.name), " is of type ",
                data::nameOf(column.type), "; to classify, leave out horizon and task");
  }
  const auto task = forecasts ? data::Task::regression : column.isCoded() ? data::Task::classification : options.task;
  return HG_TRY(data::inferTarget(column, task, data::ExampleKind::steps, warnings)).labels;
}

}  // namespace

void PrepareOptions::declare(Fields& f) {
  timeline.declare(f);
  f.add("target", target);
  f.add("task", task).oneOf(data::kTasks);
  f.add("window", window).range(1, kMaxWindow);
  f.add("horizon", horizon).range(1, kMaxHorizon);
  f.add("ignore", ignore).byDefault(Json::array()).typeScript("readonly string[]");
  f.add("split", split.by).oneOf(data::kSplitKinds);
  f.add("validation", split.validation);
  f.add("test", split.test);
  f.add("seed", split.seed).byDefault(0);
  f.add("maxWindows", maxWindows).range(1);
  f.add("reading", reading);
}

void PreparedSeries::declare(Fields& f) {
  f.add("preprocessing", preprocessing);
  choice.declare(f);
  f.add("spec", spec).typeScript("ModelSpec");
  f.add("fit", fit).typeScript("FitOptions");
  f.add("start", start);
  f.add("ends", ends);
  f.add("warnings", warnings);
}

Result<> Preparation::start(data::Dataset& dataset) {
  const int target = HG_TRY(dataset.find(options_.target, "target"));
  data::Column& column = dataset.columns[target];
  if (std::optional<std::vector<double>> numbers = column.isCoded() ? numbersIn(column) : std::nullopt) {
    column = {column.name, ColumnType::number, column.format, *std::move(numbers)};
  }
  std::vector<DataWarning> warnings;
  data::acceptIdentifierAsTarget(column, options_.reading.matchCase.value_or(false), warnings);
  *encoder_ = {HG_TRY(findSeries(dataset, options_.timeline, target))};
  return chooseFields(target, std::move(warnings));
}

Result<> Preparation::chooseFields(int target, std::vector<DataWarning> warnings) {
  Series& series = encoder_->series;
  const data::Dataset& dataset = *series.dataset;
  std::vector<std::string> labels = HG_TRY(labelsOf(dataset.columns[target], options_, warnings));
  series.warnings.insert(series.warnings.end(), warnings.begin(), warnings.end());
  frame_.horizon = labels.empty() ? options_.horizon.value_or(1) : 0;
  std::vector<int> taken{target};
  for (const std::string& name : options_.ignore) taken.push_back(HG_TRY(dataset.find(name, "ignore")));
  sources_ = inputColumns(series, taken);
  sources_.insert(sources_.begin(), target);

  std::vector<SeriesField>& fields = encoder_->preprocessing.fields;
  const bool forecastsGroups = frame_.horizon > 0 && !series.groupColumns.empty();
  for (const int source : sources_) {
    const data::Column& column = dataset.columns[source];
    SeriesField& field = fields.emplace_back(column.name);
    if (column.isCoded()) field.levels = column.levels;
    field.hasOwnScale = forecastsGroups && !column.isCoded() && (source == target || hasScale(series.line, column));
  }
  if (!labels.empty()) fields[0].levels = std::move(labels);
  return {};
}

Result<double> Preparation::advance() {
  const int fields = sizeOf(sources_);
  if (done_ < fields) {
    HG_TRY(encoder_->addColumn(sources_[done_], false));
  } else if (done_ == fields) {
    HG_TRY(splitAndFrame());
  } else if (done_ <= 2 * fields) {
    HG_TRY(fitField(done_ - fields - 1));
  } else if (done_ == (2 * fields) + 1) {
    HG_TRY(finish());
  } else if (linearFit_.advance()) {
    --done_;
  }
  return ++done_ / ((2.0 * fields) + 3);
}

Result<> Preparation::splitAndFrame() {
  auto& [series, preprocessing, columns, parts] = *encoder_;
  const Timeline& line = series.line;
  dealt_ = HG_TRY(splitSteps(series, preprocessing.fields[0], columns, frame_.horizon, options_.split));
  parts = dealt_.parts;
  const int horizon = frame_.horizon;
  int season = horizon > 0 ? fitSeason() : 0;
  // On real monthly series, the years before and a trend do better than weights fitted on a few years. But a window
  // that is given may be too short to repeat a season from.
  const bool isPlainYear = preprocessing.season && line.clock.unit == Clock::Unit::month && columns.size() == 1;
  const int seen = std::min(season, options_.window.value_or(season));
  const int fewest = seen < season ? 1 : isPlainYear ? 32 : 8;
  isShort_ = horizon > 0 && dealt_.choice.split == data::SplitKind::time && !options_.split.validation &&
             isShort(line, columns[0].values, parts, horizon, seen, fewest);
  if (isShort_) {
    std::ranges::replace(dealt_.parts, Part::validation, Part::train);
    season = fitSeason();
    frame_ = {options_.window.value_or(shortWindow(line, parts, horizon, season)), horizon, true};
    series.warnings.push_back({"shortSeries",
                               "the series has too few windows to train a network on, so the forecast only carries on "
                               "any season and trend; to learn more, add rows or shorten the horizon"});
  } else {
    frame_ = chooseFrame(line, columns[0].values, parts, options_.window, horizon, season);
  }
  preprocessing.plan = {line.clock.describe(), frame_.window, frame_.horizon, dealt_.choice.split};
  return {};
}

/// Gives the steps that a window should cover.
int Preparation::fitSeason() {
  auto& [series, preprocessing, columns, parts] = *encoder_;
  preprocessing.season = findSeason(series.line, columns[0], training().knownSteps(columns[0]));
  if (!preprocessing.season) return naturalSeason(series.line.clock);
  fillFromSeason(series.line, *preprocessing.season, columns[0].values);
  return preprocessing.season->steps;
}

Result<> Preparation::fitField(int index) {
  auto& [series, preprocessing, columns, parts] = *encoder_;
  SeriesField& field = preprocessing.fields[index];
  if (index == 0 && frame_.horizon == 0) return {};
  const std::vector<Channel> added = fitChannels(training(), columns[index], index, field.name, series.warnings);
  if (index == 0 && added.empty()) {
    return fail("invalidData", "the target ", quote(field.name), " never changes in the training part; choose another");
  }
  preprocessing.channels.insert(preprocessing.channels.end(), added.begin(), added.end());
  if (!field.levels)
    field.jump =
        largestJump(series.line, columns[index].values, training().knownSteps(columns[index]), field.hasOwnScale);
  return {};
}

/// A column with no channel need not be there when the model is used.
void Preparation::dropUnusedFields() {
  auto& [series, preprocessing, columns, parts] = *encoder_;
  int kept = 1;
  for (int last = 0; Channel & channel : preprocessing.channels) {
    if (channel.column > last) {
      last = channel.column;
      std::swap(preprocessing.fields[kept], preprocessing.fields[last]);
      std::swap(columns[kept++], columns[last]);
    }
    channel.column = kept - 1;
  }
  preprocessing.fields.resize(kept);
  columns.resize(kept);
}

void Preparation::fitForecast(std::span<const int> ends) {
  auto& [series, preprocessing, columns, parts] = *encoder_;
  if (preprocessing.season) fitAnchor(*preprocessing.season, training(), ends);
  preprocessing.change = {fitChanges(encoder_->changes(ends), preprocessing.fields[0].hasOwnScale)};
  const auto isNegative = [&](int step) {
    return encoder_->series.line.rows[step] >= 0 && encoder_->target().values[step] < 0;
  };
  preprocessing.isNonNegative = std::ranges::none_of(training().knownSteps(columns[0]), isNegative);
}

Result<std::vector<int>> Preparation::windowsOf(Part part) {
  if (isShort_ && part == Part::validation) return std::vector<int>();
  const Timeline& line = encoder_->series.line;
  const std::span<const double> target = encoder_->target().values;
  const char* name = kPartNames[static_cast<size_t>(part)];
  std::vector<int> ends;
  if (isShort_ && part == Part::train) {
    ends = findWindows(line, target, frame_, dealt_.parts, Known::anyInReach);
    std::erase_if(ends, [&](int end) { return dealt_.parts[end + 1] != part; });
  } else {
    ends = answeredWindows(line, target, frame_, dealt_.parts, part);
  }
  if (ends.empty()) {
    return fail("invalidData", "a window needs ", frame_.window + frame_.horizon, " steps of ", line.clock.describe(),
                " in a row, with a known target, and the ", name,
                " part has none; shorten the window or the horizon, raise the option maxGap, or add data");
  }
  // A holiday has no value to learn, so windows that forecast one teach only where there are few others.
  std::vector<int> plain = ends;
  std::erase_if(plain, [&](int end) {
    const int reach = reachOf(line, dealt_.parts, end, frame_.horizon);
    return std::ranges::contains(std::span(line.rows).subspan(end + 1, reach), Timeline::kHoliday);
  });
  const bool hasEnoughPlain = part != Part::test && 2 * plain.size() > ends.size();
  return encoder_->thinned(hasEnoughPlain ? plain : ends, options_.maxWindows, options_.split.seed, name);
}

/// The groups' names stay out of the model, since they may be people's, and so does all that was held out.
data::TableSchema Preparation::schema() const {
  const auto& [series, preprocessing, columns, parts] = *encoder_;
  std::vector<int> sources;
  for (const StepColumn& column : columns) sources.push_back(column.source);
  data::TableSchema schema = schemaOf(series, options_.reading, sources);
  for (size_t i = 0; i < columns.size(); ++i) {
    data::ColumnFormat& format = schema.columns[series.timeColumns.size() + i].format;
    if (!format.range || columns[i].coded) continue;
    const std::vector<double> learnt = data::take(columns[i].values, training().knownSteps(columns[i]));
    format.range = data::NumberTransform::fitted(data::statisticsOf(learnt)).range;
  }
  return schema;
}

Result<> Preparation::finish() {
  auto& [series, preprocessing, columns, parts] = *encoder_;
  const Timeline& line = series.line;
  if (preprocessing.channels.empty())
    return fail("invalidData", "no column but the target changes in the training part; add one");
  dropUnusedFields();
  if (frame_.horizon > 0) {
    for (const Channel& cycle : fitCycles(line, training().knownSteps(columns[0])))
      preprocessing.channels.push_back(cycle);
  }
  PreparedSeries& prepared = prepared_ = {.choice = dealt_.choice};
  auto& [train, validation, test] = prepared.ends;
  train = HG_TRY(windowsOf(Part::train));
  validation = HG_TRY(windowsOf(Part::validation));
  test = HG_TRY(windowsOf(Part::test));
  HG_TRY(encoder_->checkAnswerCount(sizeOf(test)));
  preprocessing.plan.windows = {sizeOf(train), sizeOf(validation), sizeOf(test)};
  if (frame_.horizon > 0) fitForecast(train);

  preprocessing.schema = schema();
  preprocessing.ordering = series.ordering;
  if (const std::vector<TimeColumn>& time = series.ordering.time; !time.empty()) {
    preprocessing.timeName.push_back(time[0].part == TimeColumn::Part::whole ? time[0].name : "time");
    for (int step = 0; step < line.size() && dealt_.choice.split == data::SplitKind::time; ++step) {
      if (dealt_.parts[step] < Part::test)
        preprocessing.learnedUntil = std::max(preprocessing.learnedUntil, {line.times[step]});
    }
    if (preprocessing.learnedUntil) preprocessing.learnedUntil = line.instant(*preprocessing.learnedUntil);
  }
  prepared.preprocessing = preprocessing;
  prepared.warnings = series.warnings;
  const int channels = sizeOf(preprocessing.channels);
  if (const std::optional<std::vector<std::string>>& labels = preprocessing.fields[0].levels) {
    std::vector<int> classes;
    for (const double code : columns[0].values) classes.push_back(std::isnan(code) ? -1 : static_cast<int>(code));
    for (DataWarning& warning : data::coverageWarnings(*labels, classes, data::Split{train, {}, test})) {
      prepared.warnings.push_back(std::move(warning));
    }
    prepared.spec = classifier(frame_.window, channels, sizeOf(*labels));
  } else {
    prepared.spec = forecaster(frame_.window, channels, frame_.horizon);
    if (isShort_) {
      prepared.start = driftStart(*encoder_, training().knownSteps(columns[0]));
    } else {
      linearFit_ = fitLinearStart(*encoder_, train, prepared.start);
    }
  }
  prepared.fit = isShort_ ? shortFitOptions() : fitOptions(sizeOf(train), frame_.horizon == 0);
  return {};
}

}  // namespace hg::series
