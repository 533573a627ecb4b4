#include "data/series/encoder.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/shape.h"

namespace hg::series {
namespace {

constexpr int kUsualWindows = 20'000;
/// The input values of one part: by default, and at most.
constexpr int64_t kUsualValues = 1 << 24;
constexpr int64_t kMostValues = 1 << 27;
constexpr int64_t kMostAnswers = 1 << 24;

}  // namespace

Result<> Encoder::addColumn(int source, bool isFitted) {
  if (int64_t{series.line.size()} * (sizeOf(columns) + 1) > kMaxCells) {
    return fail("tooLarge", "the series has more than ", kMaxCells, " values; set a longer step, or ignore columns");
  }
  const FieldUse use = columns.empty() ? FieldUse::target : FieldUse::input;
  columns.push_back(HG_TRY(gatherField(series, source, preprocessing.fields[columns.size()], use, isFitted)));
  return {};
}

int Encoder::width() const { return horizon() > 0 ? horizon() : sizeOf(*preprocessing.fields[0].levels); }

Result<> Encoder::checkAnswerCount(int windows) const {
  if (int64_t{windows} * width() <= kMostAnswers) return {};
  return fail("tooLarge", windows, " windows of ", width(), " answers are more than ", kMostAnswers,
              "; give fewer rows at a time");
}

Cut Encoder::cut(std::span<const int> ends) const {
  return cutWindows(series.line, columns, preprocessing.channels, ends, preprocessing.frame());
}

std::vector<double> Encoder::changes(std::span<const int> ends) const {
  std::vector<double> changes;
  std::vector<double> window(preprocessing.plan.window);
  for (const int end : ends) {
    fillWindow(target().values, end, window);
    const int reach = reachOf(series.line, parts, end, horizon());
    // A series that wakes from standing still would otherwise move by thousands of its own units.
    const double unit = std::max(target().spreadAt(end), target().spreadAt(end + reach) / 1.5);
    double change = 0;
    for (int ahead = 1; ahead <= horizon(); ++ahead) {
      if (ahead <= reach && !std::isnan(target().values[end + ahead]))
        change = target().values[end + ahead] - anchorOf(preprocessing.season, window, ahead);
      changes.push_back(change / unit);
    }
  }
  return changes;
}

std::vector<float> Encoder::targets(std::span<const int> ends) const {
  std::vector<float> targets;
  for (const double change : changes(ends)) targets.push_back(static_cast<float>(preprocessing.change.apply(change)));
  for (const int end : horizon() == 0 ? ends : std::span<const int>())
    targets.push_back(static_cast<float>(target().values[end]));
  return targets;
}

std::vector<StepAhead> Encoder::ahead(int end, bool isScored) const {
  const Timeline& line = series.line;
  const int season = preprocessing.season ? preprocessing.season->steps : 1;
  std::vector<StepAhead> steps;
  const std::vector<int> scored = isScored ? stepsAhead(line, parts, end, horizon()) : std::vector<int>();
  double time = line.times[end];
  for (int count = 1; sizeOf(steps) < horizon();) {
    const bool hasRow = steps.size() < scored.size();
    time = hasRow ? line.times[end + count] : line.next(time);
    const bool isHoliday =
        hasRow ? line.rows[end + count] == Timeline::kHoliday : line.isClosed(line.recordingOf[end], time);
    const int output = count <= horizon() ? count : count - (season * ceilDiv(count - horizon(), season));
    if (!isHoliday) steps.push_back({time, count, (output > 0 ? output : horizon()) - 1});
    // A holiday has a step only where steps are days.
    count += !isHoliday || line.clock.step == kDay ? 1 : 0;
  }
  return steps;
}

Result<std::vector<double>> Encoder::decode(std::span<const int> ends, std::span<const double> outputs,
                                            bool isScored) const {
  if (outputs.size() != ends.size() * width()) {
    return fail("invalidSpec", "the network must give ", width(),
                " outputs for each window; keep the default one's last layer");
  }
  if (horizon() == 0) return std::vector(outputs.begin(), outputs.end());
  std::vector<double> values;
  std::vector<double> window(preprocessing.plan.window);
  for (const int end : ends) {
    fillWindow(target().values, end, window);
    const bool isNonNegative = preprocessing.isNonNegative &&
                               std::ranges::none_of(std::views::iota(end + 1 - sizeOf(window), end + 1), [&](int step) {
                                 return series.line.rows[step] >= 0 && target().values[step] < 0;
                               });
    const std::span<const double> own = outputs.subspan(values.size(), horizon());
    for (const auto [time, distance, output] : ahead(end, isScored)) {
      const double change = target().spreadAt(end) * preprocessing.change.invert(own[output]);
      const double value = anchorOf(preprocessing.season, window, distance) + change;
      values.push_back(isNonNegative && value < 0 ? 0 : value);
    }
  }
  return values;
}

Result<std::vector<int>> Encoder::thinned(std::span<const int> ends, std::optional<int> most, uint64_t seed,
                                          const char* part) {
  const int64_t size = (int64_t{preprocessing.plan.window} * sizeOf(preprocessing.channels)) + horizon();
  const int count = most.value_or(std::min<int64_t>(kUsualWindows, ceilDiv(kUsualValues, size)));
  // Seeds from 2^31 on share one draw.
  std::vector<int> kept = thin(ends, count, std::min<uint64_t>(seed, INT32_MAX));
  if (sizeOf(kept) * size > kMostValues) {
    return fail("tooLarge", kept.size(), " windows of ", size, " values are more than ", kMostValues,
                " values; lower the option maxWindows");
  }
  if (kept.size() < ends.size()) {
    series.warnings.push_back({"thinnedWindows", cat(kept.size(), " of the ", part, " part's ", ends.size(),
                                                     " windows are used, evenly spread")});
  }
  return kept;
}

}  // namespace hg::series
