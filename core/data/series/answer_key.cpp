#include "data/series/answer_key.h"

#include <algorithm>
#include <cmath>

#include "base/shape.h"
#include "data/pipeline/cited_cells.h"

namespace hg::series {
namespace {

constexpr int kEnoughBlocks = 5;

void addForecasts(const Encoder& encoder, std::span<const int> ends, AnswerKey& key) {
  const Timeline& line = encoder.series.line;
  const std::vector<double>& values = encoder.target().values;
  const Preprocessing& preprocessing = encoder.preprocessing;
  const bool hasSeason = preprocessing.season && preprocessing.season->steps <= preprocessing.plan.window;
  const Season lastSeason{hasSeason ? preprocessing.season->steps : 1, 1};
  std::vector<double> window(preprocessing.plan.window);
  double error = 0;
  int known = 0;
  int furthest = 0;
  for (const int end : ends) {
    fillWindow(values, end, window);
    const int reach = sizeOf(stepsAhead(line, encoder.parts, end, encoder.horizon()));
    for (int count = 0; const StepAhead& step : encoder.ahead(end, true)) {
      const double actual = count++ < reach ? values[end + step.distance] : NAN;
      key.actual.push_back(actual);
      key.trivial.push_back(values[end]);
      key.times.push_back(line.instant(step.time));
      key.localTimes.push_back(line.zone.toWall(key.times.back()));
      if (std::isnan(actual)) continue;
      error += std::abs(actual - anchorOf(lastSeason, window, step.distance));
      ++known;
      furthest = std::max(furthest, count);
    }
  }
  if (hasSeason) key.seasonal = {lastSeason.steps, error / known};
  if (furthest == encoder.horizon()) return;
  key.warnings.push_back({"shortScore", cat("the rows score forecasts only up to ", furthest, " of ", encoder.horizon(),
                                            " steps ahead; expect larger errors further on")});
}

void noteWildTargets(const Encoder& encoder, AnswerKey& key) {
  const std::span<const data::Part> parts = encoder.parts;
  const Series& series = encoder.series;
  const StepColumn& target = encoder.target();
  std::vector<int> rows;
  for (size_t i = 0; i < target.wildRows.size(); ++i) {
    if (parts.empty() || parts[target.wildSteps[i]] == data::Part::test) rows.push_back(target.wildRows[i]);
  }
  if (rows.empty()) return;
  const data::Column& column = series.dataset->columns[target.source];
  key.warnings.push_back({"unscoredCells",
                          cat("the score leaves out the windows that end on or forecast a wild cell of ",
                              quote(column.name), ": ", data::citeCells(column, rows, series.dataset->sourceRows)),
                          column.name});
}

}  // namespace

void SeasonalBaseline::declare(Fields& f) {
  f.requireAll();
  f.add("steps", steps);
  f.add("mae", mae);
}

void AnswerKey::declare(Fields& f) {
  f.add("actual", actual);
  f.add("trivial", trivial);
  f.add("times", times);
  f.add("localTimes", localTimes);
  f.add("groups", groups);
  f.add("blocks", blocks);
  f.add("seasonal", seasonal);
  f.add("places", places);
  f.add("timeline", summary);
  f.add("warnings", warnings);
}

AnswerKey answerKey(const Encoder& encoder, std::span<const int> ends, std::span<const int> subjects) {
  const Series& series = encoder.series;
  AnswerKey key{.places = series.places(ends), .summary = series.summary()};
  if (encoder.horizon() > 0) {
    addForecasts(encoder, ends, key);
  } else {
    key.actual = data::take(encoder.target().values, ends);
  }
  const bool isByGroup = encoder.preprocessing.plan.split == data::SplitKind::group;
  key.groups = blocksOf(series.line, ends, encoder.preprocessing.frame(),
                        isByGroup && subjects.empty() ? series.line.recordingOf : subjects);
  key.blocks = std::ranges::max(key.groups) + 1;
  if (key.blocks < kEnoughBlocks) {
    key.warnings.push_back({"fewBlocks", cat("the scored windows overlap so much that they count as ", key.blocks,
                                             ", so the intervals say little; add data, or shorten the window")});
  }
  noteWildTargets(encoder, key);
  return key;
}

}  // namespace hg::series
