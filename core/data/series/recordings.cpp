#include "data/series/recordings.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/shape.h"
#include "data/pipeline/cited_cells.h"
#include "data/series/clock.h"
#include "data/series/occurrences.h"

namespace hg::series {
namespace {

/// Rows are in order if they fall back less often than once in this many.
constexpr int kShortestRun = 8;
/// The most rows at either end of a series that may be slips.
constexpr int kMostStrays = 3;
/// The most rows in a row that may share a slip, as when January is dated with the old year.
constexpr int kLongestSlip = 31;

/// One group's rows as the file has them, but turned round if the newest come first.
struct Log {
  std::vector<int> rows;
  bool isInOrder = false;
};

std::vector<Log> logsOf(std::span<const double> times, std::span<const int> groups) {
  std::vector<Log> logs;
  for (int row = 0; row < sizeOf(times); ++row) {
    if (!(std::abs(times[row]) < Range::kUnbounded) || groups[row] < 0) continue;
    if (groups[row] >= sizeOf(logs)) logs.resize(groups[row] + 1);
    logs[groups[row]].rows.push_back(row);
  }
  for (auto& [rows, isInOrder] : logs) {
    int rises = 0;
    int falls = 0;
    for (size_t i = 1; i < rows.size(); ++i) {
      rises += times[rows[i]] > times[rows[i - 1]] ? 1 : 0;
      falls += times[rows[i]] < times[rows[i - 1]] ? 1 : 0;
    }
    if (falls > rises) std::ranges::reverse(rows);
    isInOrder = kShortestRun * std::min(rises, falls) <= rises + falls + 1;
  }
  return logs;
}

void passMidnights(std::span<double> times, const Log& log) {
  double days = 0;
  for (size_t i = 1; log.isInOrder && i < log.rows.size(); ++i) {
    double& time = times[log.rows[i]];
    if (time + (kDay * days) <= times[log.rows[i - 1]] - (kDay / 2)) ++days;
    time += kDay * days;
  }
}

/// Where a timer goes back to about its start, and carries on from there. Pieces that are out of order do not overlap.
std::vector<int> restartsIn(std::span<const double> times, const Log& log) {
  const auto at = [&](int i) { return times[log.rows[i]]; };
  std::vector<int> restarts;
  for (int i = 1, first = 0; log.isInOrder && i + 2 < sizeOf(log.rows); ++i) {
    if (at(i) >= at(i - 1) || i - first < 3) continue;
    // The rows just before may be slips themselves.
    const double start = at(first);
    const double stop = at(i - 3 > first ? i - 3 : i - 2);
    if (at(i) >= stop || at(i) > start + (0.1 * (stop - start))) continue;
    int end = i + 1;
    while (end < sizeOf(log.rows) && at(end) >= at(end - 1)) ++end;
    // After a slip the times leap back to where they were.
    bool carriesOn = end - i >= 3;
    for (int next = i + 1; next < std::min(end, i + 1 + kLongestSlip); ++next) {
      const double leap = at(next) - at(next - 1);
      carriesOn = carriesOn && leap < (next > i + 2 && at(next) > at(i - 1) ? 0.5 : 1) * (stop - at(i));
    }
    if (!carriesOn) continue;
    if (at(end - 1) > start + (0.1 * std::min(stop - start, at(end - 1) - at(i)))) restarts.push_back(i);
    first = i;
  }
  return restarts;
}

double usualDistanceOf(const Times& times, const OrderedRows& ordered) {
  std::vector<double> distances;
  for (size_t i = 1; i < ordered.order.size(); ++i) {
    const int row = ordered.order[i];
    const int before = ordered.order[i - 1];
    const double distance = times.values[row] - times.values[before];
    if (ordered.recordingOf[row] == ordered.recordingOf[before] && distance > 0) distances.push_back(distance);
  }
  return usualDistance(std::move(distances), times.kind != Times::Kind::number);
}

/// The rows that stand in a hole between their neighbours in the file, with a time far from it that is another row's
/// or is near none.
void findMisfits(std::span<const double> times, const Log& log, const OrderedRows& ordered, std::vector<int>& strays) {
  const auto key = [&](int row) { return std::pair(ordered.recordingOf[row], times[row]); };
  const double far = 10 * ordered.usual;
  const auto at = [&](int i) { return times[log.rows[i]]; };
  for (int first = 1; log.isInOrder && first + 1 < sizeOf(log.rows); ++first) {
    if (std::abs(at(first) - at(first - 1)) <= far) continue;
    int end = first + 1;
    while (end + 1 < sizeOf(log.rows) && end - first < kLongestSlip && std::abs(at(end) - at(end - 1)) <= far) ++end;
    const int count = end - first;
    const double hole = (at(end) - at(first - 1)) / ordered.usual;
    if (hole < count + 0.5 || hole > 3 + (2 * count) || std::abs(at(end) - at(end - 1)) <= far / 2) continue;
    const std::span<const int> rows = std::span(log.rows).subspan(first, count);
    const auto isMisfit = [&](int row) {
      const auto within = [&](double reach) {
        const auto [recording, time] = key(row);
        return std::ranges::upper_bound(ordered.order, std::pair(recording, time + reach), {}, key) -
               std::ranges::lower_bound(ordered.order, std::pair(recording, time - reach), {}, key);
      };
      return within(0) > 1 || within(far) <= count;
    };
    if (2 * std::ranges::count_if(rows, isMisfit) > count) strays.insert(strays.end(), rows.begin(), rows.end());
  }
}

/// The few rows before or after all the others, by a third of the series' length or by whole years.
void findOutliers(const Times& times, const OrderedRows& ordered, std::vector<int>& strays) {
  const int count = sizeOf(ordered.order);
  const int most = std::min(kMostStrays, count / 10);
  if (most == 0) return;
  std::vector<int> rows = ordered.order;
  const auto timeOf = [&](int row) { return times.values[row]; };
  if (!std::ranges::is_sorted(rows, {}, timeOf)) {
    std::ranges::partial_sort(rows, rows.begin() + most + 1, {}, timeOf);
    std::ranges::partial_sort(rows.rbegin(), rows.rbegin() + most + 1, rows.rend() - most - 1, std::ranges::greater(),
                              timeOf);
  }
  const double length = timeOf(rows[count - 1 - most]) - timeOf(rows[most]);
  const auto isFar = [&](int i) {
    const double gap = timeOf(rows[i]) - timeOf(rows[i - 1]);
    const bool isYears =
        times.kind == Times::Kind::date && std::abs(std::remainder(gap - ordered.usual, kYear)) < 3 * kDay;
    return gap > 30 * ordered.usual && (gap > length / 3 || (isYears && gap > kYear));
  };
  for (int few = most; few > 0; --few) {
    if (isFar(few)) strays.insert(strays.end(), rows.begin(), rows.begin() + few);
    if (isFar(count - few)) strays.insert(strays.end(), rows.end() - few, rows.end());
  }
}

void dropStrays(const Times& times, std::span<const Log> logs, std::span<const int> sourceRows, OrderedRows& ordered,
                std::vector<DataWarning>& warnings) {
  std::vector<int> strays;
  for (const Log& log : logs) findMisfits(times.values, log, ordered, strays);
  findOutliers(times, ordered, strays);
  if (strays.empty() || ordered.usual == 0) return;
  std::ranges::sort(strays);
  strays.erase(std::ranges::unique(strays).begin(), strays.end());
  data::Column walls{"", times.kind == Times::Kind::date ? data::ColumnType::date : data::ColumnType::number};
  walls.values = times.values;
  for (const int row : strays) {
    walls.values[row] += kMinute * times.format.offsetAt(times.values[row]);
    ordered.recordingOf[row] = -1;
  }
  std::erase_if(ordered.order, [&](int row) { return ordered.recordingOf[row] < 0; });
  // A recording may have had no other row.
  const std::vector<Recording> before = std::exchange(ordered.recordings, {});
  for (int last = -1; const int row : ordered.order) {
    if (std::exchange(last, ordered.recordingOf[row]) != ordered.recordingOf[row])
      ordered.recordings.push_back(before[last]);
    ordered.recordingOf[row] = sizeOf(ordered.recordings) - 1;
  }
  warnings.push_back(
      {"strayTimes", cat("a time that lies far from those around it is taken for a slip, and its row is ",
                         "left out: ", data::citeCells(walls, strays, sourceRows))});
}

}  // namespace

OrderedRows orderRows(Times& times, std::span<const int> groups, std::span<const int> sourceRows, RowOrder rowOrder,
                      std::vector<DataWarning>& warnings) {
  std::vector<Log> logs = logsOf(times.values, groups);
  for (Log& log : logs) log.isInOrder = log.isInOrder && rowOrder != RowOrder::nothing;
  const auto timeOf = [&](int row) { return times.values[row]; };
  OrderedRows ordered{{}, std::vector<int>(groups.size(), -1)};
  Occurrences restarted;
  for (int group = 0; group < sizeOf(logs); ++group) {
    const std::vector<int>& rows = logs[group].rows;
    if (rows.empty()) continue;
    if (times.kind == Times::Kind::timeOfDay) passMidnights(times.values, logs[group]);
    std::vector<int> ends = rowOrder == RowOrder::all ? restartsIn(times.values, logs[group]) : std::vector<int>();
    for (const int restart : ends) restarted.add(sourceRows[rows[restart]]);
    ends.push_back(sizeOf(rows));
    for (int take = 0; take < sizeOf(ends); ++take) {
      const int first = take == 0 ? 0 : ends[take - 1];
      const auto added = ordered.order.insert(ordered.order.end(), rows.begin() + first, rows.begin() + ends[take]);
      const std::span<int> own(added, ordered.order.end());
      const auto key = [&](int row) { return std::pair(timeOf(row), row); };
      if (!std::ranges::is_sorted(own, {}, key)) std::ranges::sort(own, {}, key);
      for (const int row : own) ordered.recordingOf[row] = sizeOf(ordered.recordings);
      ordered.recordings.push_back({group, ends.size() > 1 ? take + 1 : 0});
    }
  }
  Occurrences unplaced;
  for (int row = 0; row < sizeOf(groups); ++row) {
    if (ordered.recordingOf[row] < 0) unplaced.add(sourceRows[row]);
  }
  unplaced.tell(warnings, "unplacedRows", "rows with no time or no group are left out");
  restarted.tell(warnings, "restartedTimes", "where the time starts again, a new recording starts");
  ordered.usual = usualDistanceOf(times, ordered);
  dropStrays(times, logs, sourceRows, ordered, warnings);
  return ordered;
}

}  // namespace hg::series
