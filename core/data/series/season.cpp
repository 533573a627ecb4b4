#include "data/series/season.h"

#include <algorithm>
#include <cmath>

#include "base/shape.h"
#include "data/series/windows.h"

namespace hg::series {
namespace {

constexpr int kLongestSeason = 400;
constexpr int kSample = 1000;
/// Among fewer steps some lag fits by chance.
constexpr int kFewestToSearch = 24;

/// How far values lie from those `lag` steps before, apart from a steady trend. It is NaN if too few have one.
double mismatchAt(const Timeline& line, const StepColumn& target, std::span<const int> steps, int lag) {
  std::vector<double> changes;
  for (const int step : steps) {
    if (line.depths[step] < lag || std::isnan(target.values[step - lag])) continue;
    changes.push_back((target.values[step] - target.values[step - lag]) / target.spreadAt(step));
  }
  if (sizeOf(changes) < std::clamp(lag / 4, 4, kSample / 2)) return NAN;
  double mean = 0;
  double distance = 0;
  for (const double change : changes) mean += change / sizeOf(changes);
  for (const double change : changes) distance += std::abs(change - mean) / sizeOf(changes);
  return distance;
}

}  // namespace

void Season::declare(Fields& f) {
  f.title("SeriesSeason", "The cycle that a target repeats.");
  f.requireAll();
  f.add("steps", steps).range(1, kMaxWindow);
  f.add("repeats", repeats).range(0, kMaxWindow);
  f.add("carry", carry).range(0, 1);
}

int naturalSeason(const Clock& clock) {
  constexpr int kLongestUsual = 96;
  const std::vector<int> seasons = clock.seasons();
  const bool isUsual = !seasons.empty() && seasons[0] <= (clock.length() < kDay ? kLongestUsual : 24);
  return isUsual ? seasons[0] : 0;
}

std::optional<Season> findSeason(const Timeline& line, const StepColumn& target, std::span<const int> steps) {
  std::vector<int> sample = data::evenSample(steps, kSample);
  const auto mismatch = [&](int lag) { return mismatchAt(line, target, sample, lag); };
  if (const std::vector<int> seasons = line.clock.seasons(); !seasons.empty() && seasons[0] <= kLongestSeason) {
    const int season = seasons[0];
    // The lags are compared on the same steps.
    std::erase_if(sample, [&](int step) { return line.depths[step] < season; });
    const bool repeats = mismatch(season) < 0.85 * std::max(mismatch(season / 2), mismatch((season + 3) / 4));
    return repeats ? std::optional(Season{season}) : std::nullopt;
  }
  if (sizeOf(steps) < kFewestToSearch) return {};
  // A season is a deep dip in the mismatch, and so are its multiples.
  std::optional<Season> best;
  double least = INFINITY;
  double peak = mismatch(1);
  double here = mismatch(2);
  for (int lag = 2; lag <= std::min(kLongestSeason, sizeOf(steps) / 3); ++lag) {
    const double next = mismatch(lag + 1);
    if (here < 0.6 * peak && here <= next && here < (best && lag % best->steps == 0 ? 0.5 : 0.8) * least) {
      best = Season{lag};
      least = here;
    }
    peak = std::max(peak, here);
    here = next;
  }
  return best;
}

void fitAnchor(Season& season, const Training& training, std::span<const int> ends) {
  constexpr int kMostRepeats = 4;
  const StepColumn& target = *training.target;
  const auto [window, horizon, looksBack] = training.frame;
  std::vector<Season> trials{{season.steps}};
  for (int repeats = 1; repeats <= std::min(window / season.steps, kMostRepeats); ++repeats) {
    for (const double carry : {0.0, 0.25, 0.5, 0.75, 1.0}) trials.push_back({season.steps, repeats, carry});
  }
  std::vector<double> errors(trials.size());
  std::vector<double> values(window);
  for (const int end : data::evenSample(ends, std::min(kSample, 16 * kSample / horizon))) {
    fillWindow(target.values, end, values);
    for (int ahead = 1, reach = reachOf(training.line, training.parts, end, horizon); ahead <= reach; ++ahead) {
      for (size_t i = 0; i < trials.size() && !std::isnan(target.values[end + ahead]); ++i) {
        errors[i] +=
            std::abs(target.values[end + ahead] - anchorOf(trials[i], values, ahead)) / target.spreadAt(end + ahead);
      }
    }
  }
  season = trials[std::ranges::min_element(errors) - errors.begin()];
}

void fillWindow(std::span<const double> values, int end, std::span<double> window) {
  const std::span<const double> own = values.subspan(end + 1 - window.size(), window.size());
  const auto first = std::ranges::find_if(own, [](double value) { return !std::isnan(value); });
  double last = first == own.end() ? NAN : *first;
  for (size_t i = 0; i < own.size(); ++i) window[i] = last = std::isnan(own[i]) ? last : own[i];
}

double anchorOf(const std::optional<Season>& season, std::span<const double> window, int ahead) {
  if (!season || season->repeats == 0) return window.back();
  const auto meanFrom = [&](int latest) {
    const int count = std::min(season->repeats, 1 + (latest / season->steps));
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += window[latest - (i * season->steps)];
    return sum / count;
  };
  const int start = sizeOf(window) - season->steps;
  const double moved = start > 0 ? window.back() - meanFrom(start - 1) : 0;
  return meanFrom(start + ((ahead - 1) % season->steps)) + (season->carry * moved);
}

void fillFromSeason(const Timeline& line, const Season& season, std::vector<double>& values, std::optional<int> end) {
  double moved = 0;
  int lastKnown = 0;
  for (int step = end ? *end - line.depths[*end] : 0; step <= end.value_or(line.size() - 1); ++step) {
    if (line.depths[step] < season.steps) moved = 0;
    if (line.depths[step] < season.steps || std::isnan(values[step - season.steps])) continue;
    if (!std::isnan(values[step])) {
      moved = values[step] - values[step - season.steps];
      lastKnown = step;
    } else if (end || line.rows[step] == Timeline::kHoliday) {
      // Further on, the season before has been moved itself.
      values[step] = values[step - season.steps] + (step - lastKnown <= season.steps ? moved : 0);
    }
  }
}

}  // namespace hg::series
