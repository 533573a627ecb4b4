#include "data/score/splits.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "base/shape.h"
#include "data/score/coverage.h"
#include "data/score/ranking.h"

namespace hg::score {
namespace {

/// Shares are positive and sum to 1. A deal gives each row the position of a share.
using Shares = std::vector<double>;
using Deal = std::vector<int>;

/// The rows of each key, or all rows as one list.
Parts gather(std::span<const int> keys, int rows) {
  Parts lists(keys.empty() ? 1 : std::ranges::max(keys) + 1);
  for (int row = 0; row < rows; ++row) lists[keys.empty() ? 0 : keys[row]].push_back(row);
  return lists;
}

/// The rows of each group, or each row alone.
Parts unitsOf(const SplitPlan& plan) {
  Parts units = plan.groups.empty() ? Parts() : gather(plan.groups, plan.rows);
  for (int row = 0; plan.groups.empty() && row < plan.rows; ++row) units.emplace_back(1, row);
  std::erase_if(units, [](const std::vector<int>& rows) { return rows.empty(); });
  return units;
}

std::unexpected<Error> tooFew(int count, const char* what, const Shares& shares) {
  return fail("invalidData", "cannot split ", count, " ", what, " into ", shares.size(),
              " parts; add data, or hold out fewer parts");
}

/// Goes through the classes in turn, and gives each row to the part that is furthest behind its share.
Result<Deal> dealRows(const SplitPlan& plan, const Shares& shares, bool firstNeedsAll) {
  Random random(plan.seed, RandomUse::split, 0);
  Deal deal(plan.rows);
  std::vector<int> sizes(shares.size());
  Parts classes = gather(plan.classes, plan.rows);
  // How many rows are left that any part may take.
  int left = plan.rows;
  for (const std::vector<int>& rows : classes) left -= firstNeedsAll && !rows.empty() ? 1 : 0;
  int empty = sizeOf(shares) - (firstNeedsAll ? 1 : 0);
  if (left < empty) return tooFew(plan.rows, plan.classes.empty() ? "rows" : "rows of so many classes", shares);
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
Result<Deal> dealGroups(const SplitPlan& plan, const Shares& shares) {
  const Parts groups = unitsOf(plan);
  if (groups.size() < shares.size()) return tooFew(sizeOf(groups), "groups", shares);
  // Sizes are blurred, or the seed would have no say among groups that all differ in size.
  Random random(plan.seed, RandomUse::split, 0);
  std::vector<Ranked> order;
  for (const std::vector<int>& rows : groups) order.push_back({sizeOf(rows) * (1 + random.uniform()), sizeOf(order)});
  sortFalling(order);

  const auto classOf = [&](int row) { return plan.classes.empty() ? 0 : plan.classes[row]; };
  const Parts classes = gather(plan.classes, plan.rows);
  Parts held(shares.size(), std::vector<int>(classes.size()));
  std::vector<int> sizes(shares.size());
  std::vector<int> own(classes.size());
  Deal deal(plan.rows);
  int left = sizeOf(groups);
  for (const Ranked& next : order) {
    const std::vector<int>& rows = groups[next.example];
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

/// Cuts the rows, earliest first, between two times.
Result<Deal> dealTimes(const SplitPlan& plan, const Shares& shares) {
  std::vector<Ranked> order;
  order.reserve(plan.rows);
  for (const double time : plan.times) {
    if (std::isnan(time)) return fail("invalidData", "example ", order.size() + 1, " has no time to order it by");
    order.push_back({-time, sizeOf(order)});
  }
  sortFalling(order);
  int left = 1;
  for (int i = 1; i < plan.rows; ++i) left += order[i].value != order[i - 1].value ? 1 : 0;
  if (left < sizeOf(shares)) return tooFew(left, "different times", shares);
  Deal deal(plan.rows);
  int part = 0;
  double end = shares[0];
  for (int i = 1; i < plan.rows; ++i) {
    if (order[i].value != order[i - 1].value) {
      const int partsLeft = sizeOf(shares) - 1 - part;
      --left;
      if (partsLeft > 0 && (i + 0.5 > end * plan.rows || left == partsLeft)) end += shares[++part];
    }
    deal[order[i].example] = part;
  }
  return deal;
}

Result<Deal> dealOut(const SplitPlan& plan, const Shares& shares, bool firstNeedsAll) {
  for (const std::span<const int> keys : {plan.classes, plan.groups}) {
    require(keys.empty() || (sizeOf(keys) == plan.rows && std::ranges::min(keys) >= 0), "each row has a key from 0");
  }
  require(plan.times.empty() || sizeOf(plan.times) == plan.rows, "each row has a time");
  if (!plan.times.empty() && !plan.groups.empty()) {
    return fail("invalidOption", "a split goes by group or by time, not by both; leave one out");
  }
  if (plan.rows < sizeOf(shares)) return tooFew(plan.rows, "rows", shares);
  if (!plan.times.empty()) return dealTimes(plan, shares);
  return plan.groups.empty() ? dealRows(plan, shares, firstNeedsAll) : dealGroups(plan, shares);
}

}  // namespace

Result<Parts> splitRows(const SplitPlan& plan, double validation, double test) {
  if (validation < 0 || test < 0 || validation + test >= 1) {
    return fail("invalidOption", "the shares for validation and test, ", validation, " and ", test,
                ", must leave some rows to train on");
  }
  Shares shares{1 - validation - test};
  if (validation > 0) shares.push_back(validation);
  if (test > 0) shares.push_back(test);
  Deal deal = HG_TRY(dealOut(plan, shares, true));
  if (!plan.classes.empty() && plan.times.empty()) {
    coverClasses(unitsOf(plan), plan.classes, deal, sizeOf(shares), test > 0);
  }
  Parts parts = gather(deal, plan.rows);
  if (validation == 0) parts.emplace(parts.begin() + 1);
  parts.resize(3);
  return parts;
}

Result<Parts> splitFolds(const SplitPlan& plan, int folds) {
  require(folds >= 2, "there are at least two folds");
  // In order of time, the first stretch is only ever trained on.
  const int skipped = plan.times.empty() ? 0 : 1;
  const Deal deal = HG_TRY(dealOut(plan, Shares(folds + skipped, 1.0 / (folds + skipped)), false));
  Parts parts;
  for (int tested = skipped; tested < folds + skipped; ++tested) {
    parts.resize(parts.size() + 2);
    for (int row = 0; row < plan.rows; ++row) {
      if (deal[row] == tested) {
        parts.back().push_back(row);
      } else if (skipped == 0 || deal[row] < tested) {
        parts[parts.size() - 2].push_back(row);
      }
    }
  }
  return parts;
}

}  // namespace hg::score
