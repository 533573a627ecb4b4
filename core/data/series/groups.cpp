#include "data/series/groups.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "base/shape.h"
#include "data/pipeline/cited_cells.h"
#include "data/series/clock.h"

namespace hg::series {
namespace {

using data::Column;
using data::ColumnType;

/// Fewer repeats than this may be told apart by chance.
constexpr int kFewestRepeats = 4;
constexpr int kMostColumns = 4;
/// The mean rows of a group: where groups share their times, and where they follow one another.
constexpr int kLeastTogether = 5;
constexpr int kLeastInTurn = 50;

/// Codes from 0 for pairs of codes, with -1 where either is missing.
struct Keys {
  std::vector<int> codes;
  /// The pair that each stands for, in order.
  std::vector<std::pair<int, int>> pairs;
};

Keys crossed(std::span<const int> first, std::span<const int> second) {
  Keys keys;
  std::unordered_map<uint64_t, int> known;
  keys.codes.reserve(first.size());
  for (size_t row = 0; row < first.size(); ++row) {
    if (first[row] < 0 || second[row] < 0) {
      keys.codes.push_back(-1);
      continue;
    }
    const auto [entry, isNew] =
        known.try_emplace((static_cast<uint64_t>(first[row]) << 32) | second[row], sizeOf(known));
    if (isNew) keys.pairs.emplace_back(first[row], second[row]);
    keys.codes.push_back(entry->second);
  }
  std::vector<int> order = data::allRows(sizeOf(keys.pairs));
  std::ranges::sort(order, {}, [&](int code) { return keys.pairs[code]; });
  std::vector<int> ranks(order.size());
  for (int rank = 0; rank < sizeOf(order); ++rank) ranks[order[rank]] = rank;
  for (int& code : keys.codes) code = code < 0 ? -1 : ranks[code];
  keys.pairs = data::take(keys.pairs, order);
  return keys;
}

/// How the rows of some groups fall on the table's distinct times.
struct Fit {
  int repeats = 0;
  /// The share of a group's times that follow its last at once, or after the same wait as before.
  double regularity = 0;
};

/// The rows that have a time, in order of it, and the rank of each one's time.
struct RankedRows {
  std::vector<int> rows;
  std::vector<int> ranks;

  explicit RankedRows(std::span<const double> times) : rows(data::allRows(sizeOf(times))) {
    std::erase_if(rows, [&](int row) { return std::isnan(times[row]); });
    const auto timeOf = [&](int row) { return times[row]; };
    if (!std::ranges::is_sorted(rows, {}, timeOf)) std::ranges::sort(rows, {}, timeOf);
    for (size_t i = 0; i < rows.size(); ++i) {
      ranks.push_back(i == 0 ? 0 : ranks.back() + (times[rows[i]] != times[rows[i - 1]] ? 1 : 0));
    }
  }

  /// Rows with no group count as one more group.
  Fit fit(std::span<const int> codes, int groups) const {
    struct Latest {
      int rank = -1;
      int wait = 0;
    };
    std::vector<Latest> latest(groups + 1);
    int repeats = 0;
    int regular = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      Latest& last = latest[codes[rows[i]] + 1];
      const int wait = last.rank < 0 ? -1 : ranks[i] - last.rank;
      repeats += wait == 0 ? 1 : 0;
      regular += wait == 1 || (wait > 0 && wait == last.wait) ? 1 : 0;
      if (wait != 0) last = {ranks[i], wait};
    }
    return {repeats, regular / std::max(1.0, static_cast<double>(sizeOf(rows) - repeats))};
  }
};

/// Labels, or whole numbers, that repeat often enough to name series.
std::optional<Column> asCandidate(const Column& column) {
  const auto isFraction = [](double value) { return std::abs(value - std::floor(value)) > 0; };
  if (column.type == ColumnType::date || std::ranges::any_of(column.values, isFraction)) return {};
  Column coded = data::asCategory(column);
  const bool suits = coded.levels.size() > 1 && kLeastTogether * sizeOf(coded.levels) <= column.rows();
  return suits ? std::optional(std::move(coded)) : std::nullopt;
}

/// Whether a header is a thing that has a series of its own: "shop", "Store ID".
bool namesSource(std::string_view header) {
  std::string word;
  for (const char c : header) {
    if (const char small = static_cast<char>(c | 0x20); small >= 'a' && small <= 'z') word += small;
  }
  for (const std::string_view end : {"id", "name", "no", "number", "code"}) {
    if (word.ends_with(end)) word.resize(word.size() - end.size());
  }
  constexpr std::string_view kSources =
      " shop store branch outlet restaurant warehouse site location station city country region product item sku "
      "ticker symbol series sensor device meter machine filiale magasin tienda loja ";
  return kSources.contains(cat(" ", word, " "));
}

}  // namespace

Groups groupsIn(const data::Dataset& dataset, std::span<const int> columns) {
  Groups groups{std::vector<int>(dataset.rows()), {{}}};
  for (const int index : columns) {
    const Column& column = dataset.columns[index];
    const Column coded = data::asCategory(column);
    Keys keys = crossed(groups.codes, coded.codes);
    std::vector<std::vector<std::string>> names(keys.pairs.size());
    for (int row = 0; row < dataset.rows(); ++row) {
      if (keys.codes[row] < 0 || !names[keys.codes[row]].empty()) continue;
      std::vector<std::string>& name = names[keys.codes[row]] = groups.names[groups.codes[row]];
      const bool isDate = column.type == ColumnType::date;
      name.push_back(isDate ? data::valueText(column.values[row], column.type) : coded.levels[coded.codes[row]]);
    }
    groups = {std::move(keys.codes), std::move(names)};
  }
  return groups;
}

GroupSearch findGroupColumns(const data::Dataset& dataset, std::span<const double> times, const Groups& groups,
                             std::span<const int> taken) {
  const RankedRows ranked(times);
  const int repeats = ranked.fit(groups.codes, sizeOf(groups.names)).repeats;
  if (repeats < kFewestRepeats) return {};
  std::vector<std::pair<int, Column>> candidates;
  for (int i = 0; i < sizeOf(dataset.columns); ++i) {
    std::optional<Column> coded = std::ranges::contains(taken, i) ? std::nullopt : asCandidate(dataset.columns[i]);
    if (coded) candidates.emplace_back(i, *std::move(coded));
  }
  // Of two that do equally well, a label is likelier to be the name than a number is.
  std::ranges::stable_partition(candidates, [&](const auto& each) { return dataset.columns[each.first].isCoded(); });

  // Columns that make regular series come first. Any reading with many values would tell rows apart too.
  for (const bool areSeries : {true, false}) {
    GroupSearch found{{}, areSeries};
    std::vector<int> codes = groups.codes;
    for (int left = repeats; sizeOf(found.columns) < (areSeries ? kMostColumns : 1);) {
      std::optional<std::pair<int, Keys>> best;
      for (const auto& [index, column] : candidates) {
        if (!areSeries && !dataset.columns[index].isCoded()) continue;
        Keys keys = crossed(codes, column.codes);
        const Fit fit = ranked.fit(keys.codes, sizeOf(keys.pairs));
        const bool suits =
            kLeastTogether * sizeOf(keys.pairs) <= dataset.rows() && (!areSeries || fit.regularity >= 0.7);
        if (!suits || fit.repeats >= left) continue;
        left = fit.repeats;
        best.emplace(index, std::move(keys));
      }
      if (!best) break;
      found.columns.insert(std::ranges::upper_bound(found.columns, best->first), best->first);
      codes = std::move(best->second.codes);
      if (10 * left <= repeats) return found;
    }
  }
  return {};
}

std::optional<int> findTurnsColumn(const data::Dataset& dataset, std::span<const double> times,
                                   std::span<const int> taken) {
  constexpr size_t kSample = 4000;
  const RankedRows ranked(times);
  const std::span<const int> rows = std::span(ranked.rows).first(std::min(ranked.rows.size(), kSample));
  for (int i = 0; i < sizeOf(dataset.columns); ++i) {
    const Column& column = dataset.columns[i];
    const int count = sizeOf(column.levels);
    if (count < 2 || kLeastInTurn * count > sizeOf(rows) || std::ranges::contains(taken, i)) continue;
    std::vector<double> latest(count + 1, NAN);
    std::vector<double> waits;
    int turns = 0;
    for (int before = -1; const int row : rows) {
      const int code = column.codes[row];
      turns += std::exchange(before, code) != code ? 1 : 0;
      if (const double wait = times[row] - std::exchange(latest[code + 1], times[row]); wait > 0) waits.push_back(wait);
    }
    const double usual = usualDistance(waits, true);
    const auto steady = std::ranges::count_if(waits, [&](double wait) { return std::abs(wait - usual) < usual / 5; });
    if (usual < 0.9 * kDay && 5 * turns > 3 * sizeOf(rows) && 20 * steady > 17 * sizeOf(rows)) return i;
  }
  return {};
}

std::optional<int> findSuccessionColumn(const data::Dataset& dataset, std::span<const double> times, bool dated,
                                        std::span<const int> taken) {
  constexpr int kLeastRows = 12;
  if (RankedRows(times).fit(std::vector<int>(times.size()), 1).repeats >= kFewestRepeats) return {};
  struct Span {
    double first = INFINITY;
    double last = -INFINITY;
  };
  for (int i = 0; i < sizeOf(dataset.columns); ++i) {
    const Column& column = dataset.columns[i];
    const bool isNamed = namesSource(column.name);
    if ((!isNamed && !column.isCoded()) || std::ranges::contains(taken, i) || column.countMissing() > 0) continue;
    const std::optional<Column> coded = asCandidate(column);
    if (!coded) continue;
    std::vector<Span> spans(coded->levels.size());
    std::vector<int> counts(spans.size());
    int runs = 0;
    for (int row = 0, before = -1; row < dataset.rows(); ++row) {
      if (std::isnan(times[row])) continue;
      const int code = coded->codes[row];
      runs += std::exchange(before, code) != code ? 1 : 0;
      spans[code] = {std::min(spans[code].first, times[row]), std::max(spans[code].last, times[row])};
      ++counts[code];
    }
    // Sorted by time, two series take turns on the few times that they share.
    if (runs > sizeOf(spans) + (2 * (kFewestRepeats - 1)) || std::ranges::min(counts) < kLeastRows) continue;
    bool overlap = true;
    for (int code = 0; overlap && code < sizeOf(spans); ++code) {
      const Span& own = spans[code];
      const double step = (own.last - own.first) / counts[code];
      overlap = std::ranges::any_of(spans, [&](const Span& other) {
        const double shared = std::min(own.last, other.last) - std::max(own.first, other.first);
        // A clock that goes back in autumn repeats an hour, under another zone's name.
        return &other != &own && shared >= 0 && (!dated || shared + step > 1.5 * kHour);
      });
    }
    if (isNamed || (overlap && runs == sizeOf(spans))) return i;
  }
  return {};
}

std::optional<int> findSessionColumn(const data::Dataset& dataset, std::span<const int> taken) {
  std::optional<int> finest;
  int most = 1;
  for (int i = 0; i < sizeOf(dataset.columns); ++i) {
    const Column& column = dataset.columns[i];
    const int count = sizeOf(column.levels);
    if (column.type != ColumnType::id || count <= most || std::ranges::contains(taken, i)) continue;
    if (kLeastInTurn * int64_t{count} > dataset.rows() || column.countMissing() > 0) continue;
    int runs = 1;
    for (int row = 1; row < dataset.rows(); ++row) runs += column.codes[row] != column.codes[row - 1] ? 1 : 0;
    if (runs != count) continue;
    finest = i;
    most = count;
  }
  return finest;
}

}  // namespace hg::series
