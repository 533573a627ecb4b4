#include "data/split/coverage.h"

#include <algorithm>
#include <vector>

namespace hg::data {
namespace {

constexpr int kNone = -1;

class Coverage {
 public:
  Coverage(const RowLists& units, const Labels& labels, std::span<int> deal, int parts)
      : units_(units), labels_(labels), deal_(deal), held_(parts, std::vector<int>(labels.count)), sizes_(parts) {
    for (int row = 0; row < sizeOf(deal); ++row) count(row, 1);
  }

  /// Gives a part each label that it lacks. Parts in `guarded` give only units whose labels they have in others too.
  void fill(int part, std::span<const int> guarded) {
    for (int wanted = 0; wanted < labels_.count; ++wanted) {
      if (held_[part][wanted] > 0) continue;
      // Images may be in order of time, and then the held-out ones are the latest.
      const int unit = smallestSpare(wanted, guarded, part > 0 && !labels_.tags.empty());
      if (unit == kNone) continue;
      const int source = partOf(unit);
      move(unit, part);
      if (sizes_[source] > 0) continue;
      const int other = smallestSpare(kNone, std::vector{0, part}, false);
      other == kNone || sizes_[partOf(other)] == sizeOf(units_[other]) ? move(unit, source) : move(other, source);
    }
  }

 private:
  int partOf(int unit) const { return deal_[units_[unit].front()]; }

  bool shows(int row, int label) const {
    return labels_.tags.empty() ? labels_.classes[row] == label : labels_.tags[(row * labels_.count) + label] != 0;
  }

  /// Counts a row in or out of its part. Gives whether the part has each of its labels afterwards.
  bool count(int row, int step) {
    std::vector<int>& held = held_[deal_[row]];
    sizes_[deal_[row]] += step;
    if (labels_.tags.empty()) return (held[labels_.classes[row]] += step) > 0;
    bool hasAll = true;
    for (int tag = 0; tag < labels_.count; ++tag) hasAll &= !shows(row, tag) || (held[tag] += step) > 0;
    return hasAll;
  }

  void move(int unit, int part) {
    for (const int row : units_[unit]) {
      count(row, -1);
      deal_[row] = part;
      count(row, 1);
    }
  }

  /// Whether the unit's part would still have all of its labels without it.
  bool isSpare(int unit) {
    bool isSpare = true;
    for (const int row : units_[unit]) isSpare &= count(row, -1);
    for (const int row : units_[unit]) count(row, 1);
    return isSpare;
  }

  /// Among the units that have the label, or among all for kNone. A spare one comes before any other.
  int smallestSpare(int wanted, std::span<const int> guarded, bool prefersLast) {
    int best = kNone;
    size_t least = 0;
    for (int unit = 0; unit < units_.size(); ++unit) {
      if (wanted != kNone && !std::ranges::any_of(units_[unit], [&](int row) { return shows(row, wanted); })) continue;
      const bool spare = isSpare(unit);
      if (!spare && std::ranges::contains(guarded, partOf(unit))) continue;
      const size_t cost = units_[unit].size() + (spare ? 0 : deal_.size());
      if (best != kNone && (prefersLast ? cost > least : cost >= least)) continue;
      best = unit;
      least = cost;
    }
    return best;
  }

  const RowLists& units_;
  Labels labels_;
  std::span<int> deal_;
  /// The rows of each label in each part.
  std::vector<std::vector<int>> held_;
  std::vector<int> sizes_;
};

}  // namespace

void coverLabels(const RowLists& units, const Labels& labels, std::span<int> deal, int parts, bool hasTest) {
  Coverage coverage(units, labels, deal, parts);
  coverage.fill(0, {});
  if (hasTest) coverage.fill(parts - 1, std::vector{0});
}

}  // namespace hg::data
