#include "data/split/drift.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "data/ranked.h"
#include "data/split/clocks.h"
#include "data/split/hash.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

constexpr int kSample = 20'000;
/// Fewer rows show no drift that a score on a fifth of them could tell.
constexpr int kLeastRows = 20;
constexpr int kLeastStretch = 3;
/// In standard deviations of chance. One test in 2,000 passes the first, and one in 30,000 the second, which is for the
/// many columns that may hold a panel's series.
constexpr double kSignificant = 3.3;
constexpr double kSignificantWithin = 4;
/// The share of the target's variance that time must explain. A class is mostly chance even when its shares shift.
constexpr double kLeastShareOfValues = 0.05;
constexpr double kLeastShareOfClasses = 0.02;
constexpr int kMostSeriesColumns = 8;

/// Some examples in order of time, each with its class or the rank of its value, so that no wild one counts for much.
struct Timeline {
  std::vector<int> rows;
  std::vector<double> times;
  /// Each example adds its weight to one slot: 1 to its class, or its rank to slot 0.
  std::vector<int> slots;
  std::vector<double> weights;

  Timeline(const Examples& examples, std::span<const double> clock, std::span<const int> sample) {
    std::vector<Ranked> order;
    for (const int row : sample) {
      const bool isAnswered =
          examples.classes.empty() ? std::isfinite(examples.values[row]) : examples.classes[row] >= 0;
      if (isAnswered && std::isfinite(clock[row])) order.push_back({-clock[row], row});
    }
    sortFalling(order);
    for (const Ranked& time : order) rows.push_back(time.example);
    times = entriesAt(clock, rows);
    slots = examples.classes.empty() ? std::vector<int>(rows.size()) : entriesAt(examples.classes, rows);
    weights.assign(rows.size(), 1);
    if (!examples.classes.empty()) return;
    for (int i = 0; i < sizeOf(rows); ++i) order[i] = {examples.values[rows[i]], i};
    sortFalling(order);
    for (int first = 0, end = 0; first < sizeOf(order); first = end) {
      while (end < sizeOf(order) && order[end].value == order[first].value) ++end;
      for (int i = first; i < end; ++i) weights[order[i].example] = (first + end) / 2.0;
    }
  }

  /// The sum of squares about the mean of some of them. `sums` is all zeros, before and after.
  double scatter(std::span<const int> members, std::vector<double>& sums) const {
    double squares = 0;
    for (const int i : members) {
      squares += weights[i] * weights[i];
      sums[slots[i]] += weights[i];
    }
    for (const int i : members) {
      squares -= sums[slots[i]] * sums[slots[i]] / sizeOf(members);
      sums[slots[i]] = 0;
    }
    return squares;
  }
};

/// Paulson's normal approximation to the F distribution.
double deviationsOf(double ratio, double between, double within) {
  const double a = 2 / (9 * between);
  const double b = 2 / (9 * within);
  const double root = std::exp(std::log(std::min(ratio, 1e9)) / 3);
  return (((1 - b) * root) - (1 - a)) / std::sqrt((b * root * root) + a);
}

/// An analysis of variance of stretches of time within each series. Gives the share of the variance that they explain,
/// or 0 if that may be chance.
double explainedShare(const Timeline& line, const RowLists& series, int stretches, double significant) {
  std::vector<double> sums(keyCount(line.slots));
  double between = 0;
  double within = 0;
  double betweenFreedom = 0;
  double withinFreedom = 0;
  for (int one = 0; one < series.size(); ++one) {
    const std::span<const int> members = series[one];
    const int count = sizeOf(members);
    const int length = std::max(kLeastStretch, ceilDiv(count, stretches));
    const double whole = line.scatter(members, sums);
    // A series that never changes would make the least change in another look certain.
    if (count < 2 * kLeastStretch || whole < 1e-6) continue;
    between += whole;
    --betweenFreedom;
    for (int first = 0, end = 0; first < count; first = end) {
      end = std::min(first + length, count);
      while (end < count && line.times[members[end]] == line.times[members[end - 1]]) ++end;
      const double own = line.scatter(members.subspan(first, end - first), sums);
      between -= own;
      within += own;
      ++betweenFreedom;
      withinFreedom += end - first - 1;
    }
  }
  if (betweenFreedom < 1 || withinFreedom < 1 || between <= 0) return 0;
  const double total = line.scatter(allRows(sizeOf(line.rows)), sums);
  const double noise = std::max(within, 0.0) / withinFreedom;
  // Several even classes give several looks at each stretch.
  const double looks = sums.size() > 2 ? std::max(1.0, total / (sizeOf(line.rows) - total)) : 1;
  if (deviationsOf(between / betweenFreedom / noise, looks * betweenFreedom, looks * withinFreedom) < significant)
    return 0;
  return (between - (betweenFreedom * noise)) / total;
}

/// A few long stretches show a trend best, and many short ones a walk.
double driftOf(const Timeline& line, std::span<const int> keys, double significant) {
  if (sizeOf(line.rows) < kLeastRows) return 0;
  std::vector<int> own = keys.empty() ? std::vector<int>(line.rows.size()) : entriesAt(keys, line.rows);
  for (int& key : own) ++key;
  const RowLists series(own, sizeOf(own));
  return std::max(explainedShare(line, series, 3, significant), explainedShare(line, series, 12, significant));
}

/// One row of each group, drawn at random, since a person's rows are alike and are often close in time.
std::vector<int> oneOfEach(std::span<const int> rows, std::span<const int> groups) {
  if (groups.empty()) return entriesAt(rows, spreadSample(sizeOf(rows), kSample));
  const RowLists lists(entriesAt(groups, rows), sizeOf(rows));
  Random random(0, RandomUse::split, 2);
  std::vector<int> chosen = spreadSample(lists.size(), kSample);
  for (int& one : chosen) one = rows[lists[one][random.below(sizeOf(lists[one]))]];
  return chosen;
}

/// Of many short series some are taken whole, and of a few long ones some rows.
std::vector<int> sampleOfSeries(std::span<const int> rows, std::span<const int> keys) {
  constexpr int kEnoughSeries = 200;
  const int stride = std::clamp(keyCount(keys) / kEnoughSeries, 1, ceilDiv(sizeOf(rows), kSample));
  std::vector<int> chosen(rows.begin(), rows.end());
  if (stride > 1) std::erase_if(chosen, [&](int row) { return hashed(0, keys[row]) % stride != 0; });
  return entriesAt(chosen, spreadSample(sizeOf(chosen), kSample));
}

/// Whether a category may name a panel's series, as a shop does: it seldom has two rows at one time.
bool marksSeries(const Timeline& line, std::span<const int> keys) {
  std::vector<double> latest(keyCount(keys) + 1, NAN);
  int clashes = 0;
  for (int i = 0; i < sizeOf(line.rows); ++i) {
    clashes += std::exchange(latest[keys[line.rows[i]] + 1], line.times[i]) == line.times[i] ? 1 : 0;
  }
  return 10 * clashes < sizeOf(line.rows);
}

/// Whether the target only follows the seasons, which come round again: the months differ, and each is the same in
/// every year. `share` is what stretches of time explain.
bool isSeasonal(const Timeline& line, double share, double least) {
  constexpr int kMonths = 12;
  constexpr double kYear = 365.2425 * 24 * 3600 * 1000;
  const int count = sizeOf(line.rows);
  if (count < 2 * kLeastStretch * kMonths || line.times.back() - line.times.front() < 1.9 * kYear) return false;
  std::vector<int> keys;
  for (const double time : line.times) {
    keys.push_back(std::min(kMonths - 1, static_cast<int>(kMonths * ((time / kYear) - std::floor(time / kYear)))));
  }
  const RowLists months(keys, count);
  std::vector<double> sums(keyCount(line.slots));
  double within = 0;
  for (int month = 0; month < months.size(); ++month) within += line.scatter(months[month], sums);
  const double seasons = 1 - ((within / (count - months.size())) / (line.scatter(allRows(count), sums) / (count - 1)));
  const int years = static_cast<int>(std::ceil((line.times.back() - line.times.front()) / kYear));
  return seasons > share / 2 && explainedShare(line, months, years, kSignificant) < least;
}

double leastShareOf(const Examples& examples) {
  return examples.classes.empty() ? kLeastShareOfValues : kLeastShareOfClasses;
}

/// A category's codes, or else whole numbers of a narrow range, such as a store's, counted from the least.
std::vector<int> keysOf(const SplitColumn& input) {
  if (input.isCoded()) return {input.codes.begin(), input.codes.end()};
  if (input.isDate || !std::ranges::all_of(input.values, [](double value) { return value == std::floor(value); }))
    return {};
  const auto [least, most] = std::ranges::minmax(input.values);
  std::vector<int> keys;
  if (!(most - least < sizeOf(input.values) / (2.0 * kLeastStretch))) return keys;
  for (const double value : input.values) keys.push_back(static_cast<int>(value - least));
  return keys;
}

/// Whether most examples share their time with another, as a panel's do.
bool sharesTimes(const Timeline& line) {
  int shared = 0;
  for (int i = 1; i < sizeOf(line.times); ++i) shared += line.times[i] == line.times[i - 1] ? 1 : 0;
  return 3 * shared > sizeOf(line.times);
}

/// Within each person, or within each value of a column that names a panel's series.
double driftWithinSeries(const Examples& examples, std::span<const double> clock, std::span<const int> rows,
                         const Groups& groups) {
  if (!groups.kept.empty()) {
    const std::span<const int> keys = groups.columns[groups.kept[0]].people.codes;
    return driftOf({examples, clock, sampleOfSeries(rows, keys)}, keys, kSignificant);
  }
  double most = 0;
  int categories = 0;
  int numbers = 0;
  for (const SplitColumn& input : examples.columns) {
    if (input.role != SplitColumn::Role::input || input.values.data() == clock.data()) continue;
    int& tried = input.isCoded() ? categories : numbers;
    const std::vector<int> keys = tried < kMostSeriesColumns ? keysOf(input) : std::vector<int>();
    if (keys.empty()) continue;
    ++tried;
    const Timeline line(examples, clock, sampleOfSeries(rows, keys));
    if (!marksSeries(line, keys) || (!input.isCoded() && !sharesTimes(line))) continue;
    most = std::max(most, driftOf(line, keys, kSignificantWithin));
  }
  return most;
}

double driftOver(const Examples& examples, const SplitColumn& clock, std::span<const int> rows, const Groups& groups) {
  const Timeline whole(examples, clock.values, oneOfEach(rows, groups.numbers));
  const double share =
      std::max(driftOf(whole, {}, kSignificant), driftWithinSeries(examples, clock.values, rows, groups));
  return clock.isDate && share > 0 && isSeasonal(whole, share, leastShareOf(examples)) ? 0 : share;
}

}  // namespace

const SplitColumn* findDrift(const Examples& examples, std::span<const int> rows, const Groups& groups,
                             std::span<const int> originals) {
  if ((examples.classes.empty() && examples.values.empty()) || sizeOf(rows) < kLeastRows) return nullptr;
  const std::vector<const SplitColumn*> clocks = clocksOf(examples);
  if (clocks.empty()) return nullptr;
  // A copy with its original's answer is no second witness.
  std::vector<int> witnesses(rows.begin(), rows.end());
  std::erase_if(witnesses, [&](int row) {
    if (originals.empty() || originals[row] == row) return false;
    if (!examples.classes.empty()) return examples.classes[row] == examples.classes[originals[row]];
    return groups.kept.empty() || examples.values[row] == examples.values[originals[row]];
  });
  if (sizeOf(witnesses) < kLeastRows) return nullptr;

  const SplitColumn* best = nullptr;
  double least = leastShareOf(examples);
  for (const SplitColumn* clock : clocks) {
    const double share = driftOver(examples, *clock, witnesses, groups);
    // A date is finer than the year beside it, so it wins unless it explains much less.
    const double lead = best == nullptr ? 1 : clock->isDate && !best->isDate ? 0.5 : 1.5;
    if (share < least * lead) continue;
    best = clock;
    least = share;
  }
  return best;
}

}  // namespace hg::data
