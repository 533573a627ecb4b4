#include "data/score/coverage.h"

#include <algorithm>

#include "base/shape.h"

namespace hg::score {
namespace {

constexpr int kNone = -1;

class Coverage {
 public:
  Coverage(std::span<const std::vector<int>> units, std::span<const int> classes, std::span<int> deal, int parts)
      : units_(units), classes_(classes), deal_(deal), held_(parts, std::vector<int>(std::ranges::max(classes) + 1)) {
    for (int row = 0; row < sizeOf(deal); ++row) ++held_[deal[row]][classes[row]];
  }

  /// Gives a part each class that it lacks. Parts in `guarded` give only units whose classes they have in others too.
  void fill(int part, std::span<const int> guarded) {
    for (int wanted = 0; wanted < sizeOf(held_[part]); ++wanted) {
      if (held_[part][wanted] > 0) continue;
      const int unit = smallestSpare(wanted, guarded);
      if (unit == kNone) continue;
      const int source = partOf(unit);
      move(unit, part);
      if (std::ranges::max(held_[source]) > 0) continue;
      const int other = smallestSpare(kNone, std::vector{0, part});
      other == kNone || isAlone(other) ? move(unit, source) : move(other, source);
    }
  }

 private:
  int partOf(int unit) const { return deal_[units_[unit].front()]; }

  void move(int unit, int part) {
    for (const int row : units_[unit]) {
      --held_[deal_[row]][classes_[row]];
      ++held_[deal_[row] = part][classes_[row]];
    }
  }

  bool isAlone(int unit) const {
    int rows = 0;
    for (const int count : held_[partOf(unit)]) rows += count;
    return rows == sizeOf(units_[unit]);
  }

  /// Whether the unit's part would still have all of its classes without it.
  bool isSpare(int unit) {
    std::vector<int>& held = held_[partOf(unit)];
    bool isSpare = true;
    for (const int row : units_[unit]) isSpare &= --held[classes_[row]] > 0;
    for (const int row : units_[unit]) ++held[classes_[row]];
    return isSpare;
  }

  /// Among the units that have the class, or among all for kNone. A spare one comes before any other.
  int smallestSpare(int wanted, std::span<const int> guarded) {
    int best = kNone;
    size_t least = 0;
    for (int unit = 0; unit < sizeOf(units_); ++unit) {
      const auto isWanted = [&](int row) { return wanted == kNone || classes_[row] == wanted; };
      if (!std::ranges::any_of(units_[unit], isWanted)) continue;
      const bool spare = isSpare(unit);
      if (!spare && std::ranges::contains(guarded, partOf(unit))) continue;
      const size_t cost = units_[unit].size() + (spare ? 0 : deal_.size());
      if (best != kNone && cost >= least) continue;
      best = unit;
      least = cost;
    }
    return best;
  }

  std::span<const std::vector<int>> units_;
  std::span<const int> classes_;
  std::span<int> deal_;
  /// The rows of each class in each part.
  std::vector<std::vector<int>> held_;
};

}  // namespace

void coverClasses(std::span<const std::vector<int>> units, std::span<const int> classes, std::span<int> deal, int parts,
                  bool hasTest) {
  Coverage coverage(units, classes, deal, parts);
  coverage.fill(0, {});
  if (hasTest) coverage.fill(parts - 1, std::vector{0});
}

}  // namespace hg::score
