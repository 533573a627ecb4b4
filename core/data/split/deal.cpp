#include "data/split/deal.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/random.h"
#include "data/ranked.h"
#include "data/split/coverage.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

/// Portions are positive and sum to 1. A deal gives each row the position of one, or kNoPart.
using Portions = std::vector<double>;
using Deal = std::vector<int>;
constexpr int kNoPart = -1;
constexpr double kNever = std::numeric_limits<double>::infinity();

/// With no classes, all rows are one list.
std::vector<std::vector<int>> rowsOfClasses(const DealPlan& plan) {
  if (plan.classes.empty()) return {allRows(plan.rows)};
  std::vector<std::vector<int>> lists(keyCount(plan.classes));
  for (int row = 0; row < plan.rows; ++row) lists[plan.classes[row]].push_back(row);
  return lists;
}

std::unexpected<Error> tooFew(int count, const std::string& what, const Portions& shares) {
  return fail("invalidData", "cannot split ", count, " ", what, " into ", shares.size(),
              " parts; add data, or hold out fewer parts");
}

/// Goes through the classes in turn, and gives each row to the part that is furthest behind its share.
Result<Deal> dealRows(const DealPlan& plan, const Portions& shares, bool firstNeedsAll) {
  Random random(plan.seed, RandomUse::split, 0);
  Deal deal(plan.rows);
  std::vector<int> sizes(shares.size());
  std::vector<std::vector<int>> classes = rowsOfClasses(plan);
  // How many rows are left that any part may take.
  int left = plan.rows;
  for (const std::vector<int>& rows : classes) left -= firstNeedsAll && !rows.empty() ? 1 : 0;
  int empty = sizeOf(shares) - (firstNeedsAll ? 1 : 0);
  if (left < empty) return tooFew(plan.rows, plan.noun + (plan.classes.empty() ? "" : " of so many classes"), shares);
  int dealt = 0;
  for (std::vector<int>& rows : classes) {
    random.shuffle(rows);
    for (const int row : rows) {
      ++dealt;
      int part = 0;
      if (!firstNeedsAll || row != rows[0]) {
        double most = -plan.rows;
        for (int p = 0; p < sizeOf(shares); ++p) {
          const double behind = (shares[p] * dealt) - sizes[p];
          if (behind <= most || (left == empty && sizes[p] > 0)) continue;
          most = behind;
          part = p;
        }
        --left;
        if (sizes[part] == 0) --empty;
      }
      deal[row] = part;
      ++sizes[part];
    }
  }
  return deal;
}

/// Gives each group, largest first, to the part where it least upsets the shares of its classes.
Result<Deal> dealGroups(const DealPlan& plan, const Portions& shares) {
  const RowLists groups(plan.groups, plan.rows);
  if (groups.size() < sizeOf(shares)) return tooFew(groups.size(), "groups", shares);
  // Sizes are blurred, or the seed would have no say among groups that all differ in size.
  Random random(plan.seed, RandomUse::split, 0);
  std::vector<Ranked> order;
  for (int i = 0; i < groups.size(); ++i) order.push_back({sizeOf(groups[i]) * (1 + random.uniform()), i});
  sortFalling(order);

  const auto classOf = [&](int row) { return plan.classes.empty() ? 0 : plan.classes[row]; };
  const std::vector<std::vector<int>> classes = rowsOfClasses(plan);
  std::vector<std::vector<int>> held(shares.size(), std::vector<int>(classes.size()));
  std::vector<int> sizes(shares.size());
  std::vector<int> own(classes.size());
  Deal deal(plan.rows);
  int left = groups.size();
  for (const Ranked& next : order) {
    const std::span<const int> rows = groups[next.example];
    for (const int row : rows) ++own[classOf(row)];
    const bool mustFill = left-- == std::ranges::count(sizes, 0);
    int part = -1;
    double least = 0;
    for (int p = 0; p < sizeOf(shares); ++p) {
      // The growth of the sum of squares of each class's share, and of the share of all rows.
      double cost = ((2.0 * sizes[p]) + sizeOf(rows)) * sizeOf(rows) / plan.rows;
      for (const int row : rows) {
        const int c = classOf(row);
        cost += ((2.0 * held[p][c]) + own[c]) / sizeOf(classes[c]);
      }
      cost /= shares[p];
      if ((mustFill && sizes[p] > 0) || (part >= 0 && cost >= least)) continue;
      least = cost;
      part = p;
    }
    for (const int row : rows) {
      deal[row] = part;
      ++held[part][classOf(row)];
      own[classOf(row)] = 0;
    }
    sizes[part] += sizeOf(rows);
  }
  return deal;
}

/// Each row's time, or that of the earliest row of its group. An undated row is before all others.
std::vector<double> startsOf(const DealPlan& plan) {
  std::vector<double> starts(plan.times.begin(), plan.times.end());
  if (!plan.groups.empty()) {
    std::vector<double> earliest(keyCount(plan.groups), NAN);
    for (int row = 0; row < plan.rows; ++row) {
      earliest[plan.groups[row]] = std::fmin(earliest[plan.groups[row]], starts[row]);
    }
    starts = entriesAt(earliest, plan.groups);
  }
  for (double& start : starts) start = std::isnan(start) ? -kNever : start;
  return starts;
}

/// Cuts the rows, earliest first, between two times.
Result<Deal> dealTimes(const DealPlan& plan, const Portions& shares) {
  std::vector<Ranked> order;
  order.reserve(plan.rows);
  for (const double start : startsOf(plan)) order.push_back({-start, sizeOf(order)});
  sortFalling(order);
  int left = 1;
  for (int i = 1; i < plan.rows; ++i) left += order[i].value != order[i - 1].value ? 1 : 0;
  if (left < sizeOf(shares)) return tooFew(left, "different times", shares);
  Deal deal(plan.rows);
  std::vector<double> ends(shares.size(), NAN);
  int part = 0;
  double end = shares[0];
  for (int i = 1; i < plan.rows; ++i) {
    if (order[i].value != order[i - 1].value) {
      const int partsLeft = sizeOf(shares) - 1 - part;
      --left;
      if (partsLeft > 0 && (i + 0.5 > end * plan.rows || left == partsLeft)) {
        ends[part] = -order[i].value;
        end += shares[++part];
      }
    }
    deal[order[i].example] = part;
  }
  for (int row = 0; row < plan.rows; ++row) {
    if (plan.times[row] >= ends[deal[row]] || (deal[row] > 0 && std::isnan(plan.times[row]))) deal[row] = kNoPart;
  }
  return deal;
}

Result<Deal> dealOut(const DealPlan& plan, const Portions& shares, bool firstNeedsAll) {
  for (const std::span<const int> keys : {plan.classes, plan.groups}) {
    require(keys.empty() || (sizeOf(keys) == plan.rows && std::ranges::min(keys) >= 0), "each row has a key from 0");
  }
  require(plan.times.empty() || sizeOf(plan.times) == plan.rows, "each row has a time");
  if (plan.rows < sizeOf(shares)) return tooFew(plan.rows, plan.noun, shares);
  if (shares.size() == 1) return Deal(plan.rows);
  if (!plan.times.empty()) return dealTimes(plan, shares);
  return plan.groups.empty() ? dealRows(plan, shares, firstNeedsAll) : dealGroups(plan, shares);
}

}  // namespace

Result<Split> dealParts(const DealPlan& plan, double validation, double test) {
  if (validation < 0 || test < 0 || validation + test >= 1) {
    return fail("invalidOption", "the shares for validation and test, ", validation, " and ", test,
                ", must leave some rows to train on");
  }
  Split split;
  Portions shares{1 - validation - test};
  std::vector parts{&split.train};
  for (const auto& [share, part] : {std::pair{validation, &split.validation}, std::pair{test, &split.test}}) {
    if (share == 0) continue;
    shares.push_back(share);
    parts.push_back(part);
  }
  Deal deal = HG_TRY(dealOut(plan, shares, true));
  if (!plan.tags.empty()) {
    // A copy that the cut left out stays with its original.
    std::ranges::replace(deal, kNoPart, 0);
    coverLabels({plan.groups, plan.rows}, {{}, plan.tags, sizeOf(plan.tags) / plan.rows}, deal, sizeOf(shares),
                test > 0);
  } else if (!plan.classes.empty() && plan.times.empty()) {
    coverLabels({plan.groups, plan.rows}, {plan.classes, {}, keyCount(plan.classes)}, deal, sizeOf(shares), test > 0);
  }
  for (int row = 0; row < plan.rows; ++row) {
    if (deal[row] != kNoPart) parts[deal[row]]->push_back(row);
  }
  return split;
}

Result<std::vector<Split>> dealFolds(const DealPlan& plan, int folds) {
  require(folds >= 2, "there are at least two folds");
  // In order of time, the first stretch is only ever trained on.
  const int skipped = plan.times.empty() ? 0 : 1;
  const Deal deal = HG_TRY(dealOut(plan, Portions(folds + skipped, 1.0 / (folds + skipped)), false));
  std::vector<Split> splits(folds);
  for (int fold = 0; fold < folds; ++fold) {
    for (int row = 0; row < plan.rows; ++row) {
      if (deal[row] == fold + skipped) {
        splits[fold].test.push_back(row);
      } else if (deal[row] != kNoPart && (skipped == 0 || deal[row] <= fold)) {
        splits[fold].train.push_back(row);
      }
    }
  }
  return splits;
}

Split dealRuns(std::span<const int> classes, std::span<const int> recordings, double validation, double test) {
  Split split;
  for (int begin = 0, end = 0; begin < sizeOf(classes); begin = end) {
    int label = classes[begin];
    for (end = begin + 1; end < sizeOf(classes) && recordings[end] == recordings[begin]; ++end) {
      if (label < 0) label = classes[end];
      if (classes[end] >= 0 && classes[end] != label) break;
    }
    for (int step = begin; step < end; ++step) {
      const double left = (end - step - 0.5) / (end - begin);
      (left < test ? split.test : left < test + validation ? split.validation : split.train).push_back(step);
    }
  }
  return split;
}

}  // namespace hg::data
