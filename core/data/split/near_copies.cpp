#include "data/split/near_copies.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "data/ranked.h"
#include "data/split/hash.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

/// The widths of so many intervals multiply within a double.
constexpr int kMostFeatures = 64;
constexpr int kLeaf = 48;
/// No member of a larger set of copies sees a stranger, until the set is thinned.
constexpr int kMostNeighbours = 24;
constexpr int kLeastNeighbours = 6;
/// The neighbours that are kept in all, where the examples are many.
constexpr int kNeighbourBudget = 1 << 22;
/// Above the first size, one tree over a sample of the second says whether a whole search is worth its time.
constexpr int kSearchedAtOnce = 2000;
constexpr int kFirstLook = 20'000;
constexpr double kWorthwhileShare = 0.002;
/// About this share of the gaps that are taken for copies may be chance.
constexpr double kChanceShare = 0.3;
/// Where many neighbours are equally near, as rows of few values are, the steps between them understate chance.
constexpr double kLeastScale = 0.8;
/// A crowd is thinned to this many members, which must stand before a gap of this size.
constexpr int kCrowdWitnesses = 3;
constexpr double kLeastCrowdGap = 2.5;
/// Where fewer sets than this would be left, they are the kinds that there are to learn.
constexpr int kLeastSets = 16;

/// The natural logarithm to within 0.06, from a double's exponent and mantissa.
float roughLog(double value) {
  return static_cast<float>(static_cast<int>(std::bit_cast<uint64_t>(value) >> 32U) *
                            (std::numbers::ln2 / (1U << 20U)));
}

struct Neighbour {
  /// The log of the chance that a stranger is as near in every column, but for a constant.
  float distance = INFINITY;
  int point = -1;
};

/// The nearest neighbours of some examples, which it numbers from 0 as points.
class NeighbourSearch {
 public:
  NeighbourSearch(const std::vector<const Feature*>& features, std::vector<int> rows)
      : features_(features),
        rows_(std::move(rows)),
        kept_(std::min(size() - 1, std::clamp(kNeighbourBudget / size(), kLeastNeighbours, kMostNeighbours))),
        cells_(rows_.size() * features.size()),
        neighbours_(rows_.size() * kept_) {}

  int size() const { return sizeOf(rows_); }
  int rowOf(int point) const { return rows_[point]; }
  /// Nearest first.
  std::span<const Neighbour> neighboursOf(int point) const {
    std::span<const Neighbour> list(&neighbours_[static_cast<size_t>(point) * kept_], kept_);
    while (!list.empty() && list.back().point < 0) list = list.first(list.size() - 1);
    return list;
  }

  Steps run(int trees) {
    for (size_t column = 0; column < features_.size(); ++column) {
      const Feature& feature = *features_[column];
      for (size_t point = 0; point < rows_.size(); ++point) {
        cells_[(point * features_.size()) + column] = feature.placesOf(rows_[point]);
      }
      mismatches_.push_back(feature.isCoded() ? feature.sampleSize() : 0);
      co_yield {};
    }
    const int leaf = size() <= 4 * kLeaf ? size() : kLeaf;
    std::vector<int> points = allRows(size());
    std::vector<int> columns = allRows(sizeOf(features_));
    for (int tree = 0; tree < (leaf == size() ? 1 : trees); ++tree) {
      // Each tree leaves a column out, so that some tree is blind to an edited cell.
      Random random(0, RandomUse::split, tree);
      std::vector<int> order = columns;
      if (trees > 1) order.erase(order.begin() + (tree % sizeOf(order)));
      random.shuffle(order);
      std::vector<Node> nodes{{points, 0}};
      for (int work = 0; !nodes.empty();) {
        Node node = nodes.back();
        nodes.pop_back();
        const int count = sizeOf(node.points);
        if (count <= leaf) {
          compareAll(node.points);
        } else {
          const int cut = divide(node, order, random);
          nodes.push_back({node.points.first(cut), node.turn});
          nodes.push_back({node.points.subspan(cut), node.turn});
        }
        if (work += count <= leaf ? count * count : count; work < 1 << 16) continue;
        work = 0;
        co_yield {};
      }
    }
  }

 private:
  struct Node {
    std::span<int> points;
    /// How many columns its ancestors have tried.
    int turn;
  };

  /// Puts the points on two sides of the next column that parts them, and gives the size of the first. A mean seldom
  /// falls inside a clump of jittered values, as a median would.
  int divide(Node& node, std::span<const int> order, Random& random) const {
    constexpr int kTries = 8;
    const int count = sizeOf(node.points);
    for (int tries = 0; tries < kTries; ++tries) {
      const Feature& feature = *features_[order[node.turn++ % order.size()]];
      const uint64_t salt = random.next();
      double sum = 0;
      int known = 0;
      for (int i = 0; i < count && !feature.isCoded(); i += 1 + (count / 64)) {
        const double value = feature.values[rows_[node.points[i]]];
        sum += std::isfinite(value) ? value : 0;
        known += std::isfinite(value) ? 1 : 0;
      }
      const double mean = sum / known;
      int cut = 0;
      for (int& point : node.points) {
        const int row = rows_[point];
        const bool isFirst = feature.isCoded() ? hashed(salt, feature.codes[row]) % 2 == 0 : feature.values[row] > mean;
        if (isFirst) std::swap(point, node.points[cut++]);
      }
      if (16 * std::min(cut, count - cut) >= count) return cut;
    }
    return count / 2;
  }

  [[gnu::flatten]] void compareAll(std::span<const int> points) {
    const size_t width = features_.size();
    const int* mismatches = mismatches_.data();
    // Most pairs are farther than any neighbour that is kept, which this tells without a look at the lists.
    std::array<float, 4 * kLeaf> farthest;
    for (size_t i = 0; i < points.size(); ++i)
      farthest[i] = neighbours_[((points[i] + size_t{1}) * kept_) - 1].distance;
    for (size_t i = 1; i < points.size(); ++i) {
      const Places* a = &cells_[points[i] * width];
      for (size_t j = 0; j < i; ++j) {
        const Places* b = &cells_[points[j] * width];
        double chance = 1;
        for (size_t k = 0; k < width; ++k) {
          const int low = a[k].low < b[k].low ? a[k].low : b[k].low;
          const int high = a[k].high > b[k].high ? a[k].high : b[k].high;
          const int mismatch = a[k].low != b[k].low ? mismatches[k] : 0;
          chance *= (high - low > mismatch ? high - low : mismatch) + 1;
        }
        const float distance = roughLog(chance);
        if (distance < farthest[i]) farthest[i] = offer(points[i], {distance, points[j]});
        if (distance < farthest[j]) farthest[j] = offer(points[j], {distance, points[i]});
      }
    }
  }

  /// Takes one that is nearer than the point's farthest neighbour, and gives the distance of the farthest after that.
  float offer(int point, Neighbour other) {
    Neighbour* list = neighbours_.data() + (static_cast<size_t>(point) * kept_);
    int place = kept_ - 1;
    while (place > 0 && list[place - 1].distance > other.distance) --place;
    for (int i = place - 1; i >= 0 && list[i].distance == other.distance; --i) {
      if (list[i].point == other.point) return list[kept_ - 1].distance;
    }
    for (int i = kept_ - 1; i > place; --i) list[i] = list[i - 1];
    list[place] = other;
    return list[kept_ - 1].distance;
  }

  const std::vector<const Feature*>& features_;
  std::vector<int> rows_;
  int kept_;
  /// [points, features]
  std::vector<Places> cells_;
  /// The width that two different codes count as. It is 0 for numbers.
  std::vector<int> mismatches_;
  std::vector<Neighbour> neighbours_;
};

/// How many cells may have been edited beside so many that agree and tell something: one, then one in each of the two
/// examples, and then a tenth.
int editsAllowed(int telling) { return telling < 2 ? 0 : 1 + ((telling + 4) / 10); }

/// Whether two examples have one answer and the same categories, and their many numbers differ by jitter that is too
/// strong for `areClose`. Unrelated rows differ by 1.4 spreads in the mean square.
bool areBlurred(const Features& features, int a, int b) {
  constexpr int kLeastNumbers = 6;
  constexpr double kMostBlur = 0.5;
  if (features.target && !features.target->areClose(a, b)) return false;
  int numbers = 0;
  double squares = 0;
  for (const Feature& feature : features.inputs) {
    const double distance = std::abs(feature.at(a) - feature.at(b));
    if (!(distance > 0)) continue;
    if (feature.isCoded()) return false;
    ++numbers;
    squares += std::pow(distance / feature.spread(), 2);
  }
  return numbers >= kLeastNumbers && squares <= kMostBlur * kMostBlur * numbers;
}

/// Whether two examples are close in all cells but a blank one and the edited ones. Another input with another answer
/// is a second measurement, such as of one mixture at a later age, and no edit.
bool areEdited(const Features& features, int a, int b) {
  int telling = 0;
  int different = 0;
  int blank = 0;
  const auto differs = [&](const Feature& feature) {
    if (const int missing = (std::isnan(feature.at(a)) ? 1 : 0) + (std::isnan(feature.at(b)) ? 1 : 0); missing > 0) {
      blank += missing % 2;
      return false;
    }
    const bool isClose = feature.areClose(a, b);
    telling += isClose && !feature.isUsual(a) ? 1 : 0;
    return !isClose;
  };
  for (const Feature& feature : features.inputs) {
    if (differs(feature) && ++different > editsAllowed(sizeOf(features.inputs) + 1)) return false;
  }
  if (features.target && differs(*features.target)) different += different > 0 ? 2 : 1;
  return different + std::max(blank - 1, 0) <= editsAllowed(telling);
}

bool areAlike(const Features& features, int a, int b) {
  return areEdited(features, a, b) || areBlurred(features, a, b);
}

/// For each point, how many of its nearest neighbours are alike to it.
std::vector<int> alikeCounts(const NeighbourSearch& search, const Features& features) {
  std::vector<int> alike(search.size());
  for (int point = 0; point < search.size(); ++point) {
    const std::span<const Neighbour> list = search.neighboursOf(point);
    int& count = alike[point];
    while (count < sizeOf(list) && areAlike(features, search.rowOf(point), search.rowOf(list[count].point))) ++count;
  }
  return alike;
}

struct Gap {
  /// The neighbours before it.
  int place = 0;
  /// A gap this wide is found among strangers with a chance of about exp(-size).
  double size = 0;
};

/// The widest after any of the first `alike` neighbours. Among strangers, the step after the k-th neighbour is
/// exponential, with a mean of some scale over k. The next steps give that scale, less one that may end a category.
Gap widestGap(std::span<const Neighbour> list, int alike) {
  constexpr int kScaleSteps = 10;
  const auto stepAt = [&](int place) -> double { return list[place].distance - list[place - 1].distance; };
  Gap gap;
  for (int place = 1; place <= alike && place + 3 < sizeOf(list); ++place) {
    if (stepAt(place) > gap.size) gap = {place, stepAt(place)};
  }
  const int steps = std::min(kScaleSteps, sizeOf(list) - gap.place - 1);
  if (gap.place == 0) return gap;
  double sum = 0;
  double most = 0;
  for (int place = gap.place + 1; place <= gap.place + steps; ++place) {
    sum += place * stepAt(place);
    most = std::max(most, place * stepAt(place));
  }
  gap.size /= std::max(kLeastScale, (sum - most) / (steps - 1));
  return gap;
}

/// As in Benjamini and Hochberg's procedure, the more wide gaps there are among the points, the narrower one may be.
double leastGapOfCopies(std::vector<Ranked> gaps, int points) {
  constexpr int kLeastFound = 20;
  sortFalling(gaps);
  double least = INFINITY;
  for (int found = 1; found <= sizeOf(gaps); ++found) {
    const double share = found < kLeastFound ? kChanceShare / kLeastFound : kChanceShare;
    if (points * std::exp(-gaps[found - 1].value) <= share * found) least = gaps[found - 1].value;
  }
  return least;
}

struct Pair {
  int a;
  int b;
  double gap;
  /// Whether each stands before the other's gap.
  bool isMutual;
};

/// The pairs of examples that are alike, of which one stands before the other's gap. Two copies with different edits
/// may not be alike, so only their original may see a gap.
std::vector<Pair> copiesAmong(const NeighbourSearch& search, std::span<const int> alike) {
  std::vector<Gap> gaps(search.size());
  for (int point = 0; point < search.size(); ++point) gaps[point] = widestGap(search.neighboursOf(point), alike[point]);
  const auto isAmong = [&](int point, int owner, int first) {
    return std::ranges::contains(search.neighboursOf(owner).first(first), point, &Neighbour::point);
  };

  std::vector<Pair> pairs;
  std::vector<Ranked> widest(search.size());
  int coupled = 0;
  for (int point = 0; point < search.size(); ++point) {
    const std::span<const Neighbour> before = search.neighboursOf(point).first(gaps[point].place);
    for (const auto& [distance, other] : before) {
      const bool isMutual = isAmong(point, other, gaps[other].place);
      if (isMutual ? other > point : !isAmong(point, other, alike[other])) continue;
      const double gap = (gaps[point].size + (isMutual ? gaps[other].size : 0)) / 2;
      pairs.push_back({search.rowOf(point), search.rowOf(other), gap, isMutual});
      for (const int end : {point, other}) widest[end].value = std::max(widest[end].value, gap);
    }
    coupled += !before.empty() && isAmong(point, before[0].point, std::min(1, gaps[before[0].point].place)) ? 1 : 0;
  }
  // By chance, at most two points in three are their nearest neighbour's nearest, in any number of dimensions.
  const bool areCoupled = coupled > (2.0 / 3 * search.size()) + (1.5 * std::sqrt(search.size()));
  const double least = leastGapOfCopies(std::move(widest), search.size());
  std::erase_if(pairs, [&](const Pair& pair) { return pair.gap < least && !(areCoupled && pair.isMutual); });
  return pairs;
}

/// Whether few others lie between two examples in most columns. A few giants make all the other cells look close.
bool areCloseInRank(const Features& features, int a, int b) {
  constexpr double kMostBetween = 0.05;
  int columns = 0;
  int wide = 0;
  for (const int input : spreadSample(sizeOf(features.inputs), kMostFeatures)) {
    const Feature& feature = features.inputs[input];
    if (feature.isCoded()) continue;
    const auto [first, second] = std::pair(feature.placesOf(a), feature.placesOf(b));
    ++columns;
    wide += std::max(first.low - second.high, second.low - first.high) > kMostBetween * feature.sampleSize() ? 1 : 0;
  }
  return 2 * wide <= columns;
}

/// The sets of examples that are so many and so alike that they fill each other's lists of neighbours. Dense data
/// makes such sets too, but they sprawl, so that few members are alike to any one.
std::vector<std::vector<int>> crowdsAmong(const NeighbourSearch& search, const Features& features,
                                          std::span<const int> alike) {
  constexpr int kLinks = kMostNeighbours / 2;
  RowSets sets(allRows(search.size()));
  for (int point = 0; point < search.size(); ++point) {
    const std::span<const Neighbour> list = search.neighboursOf(point);
    const int links = std::min(kLinks, sizeOf(list));
    if (alike[point] < links) continue;
    for (const Neighbour& neighbour : list.first(links)) sets.join(point, neighbour.point);
  }
  const RowLists lists(std::move(sets).firsts(), search.size());
  std::vector<std::vector<int>> crowds;
  for (int list = 0; list < lists.size(); ++list) {
    if (sizeOf(lists[list]) <= kLinks) continue;
    std::vector<int> rows;
    for (const int point : lists[list]) rows.push_back(search.rowOf(point));
    Random(0, RandomUse::split, 3).shuffle(rows);
    const auto isCentral = [&](int centre) {
      const std::span<const int> judged = std::span(rows).first(std::min(sizeOf(rows), kLeaf));
      const auto isNear = [&](int row) {
        return areAlike(features, centre, row) && areCloseInRank(features, centre, row);
      };
      return 3 * std::ranges::count_if(judged, isNear) > 2 * std::ssize(judged);
    };
    if (std::ranges::any_of(std::span(rows).first(kCrowdWitnesses), isCentral)) crowds.push_back(std::move(rows));
  }
  return crowds;
}

/// Sets `pairs` to the copies among `rows`, which are in rising order. Each crowd is thinned to a few witnesses, who
/// then see strangers. If two of them are copies, so are all its members.
Steps searchForCopies(const Features& features, const std::vector<const Feature*>& searched, std::vector<int> rows,
                      int trees, std::vector<Pair>& pairs) {
  std::vector<std::vector<int>> crowds;
  {
    NeighbourSearch search(searched, rows);
    for (Steps steps = search.run(trees); steps.advance();) co_yield {};
    const std::vector<int> alike = alikeCounts(search, features);
    co_yield {};
    pairs = copiesAmong(search, alike);
    crowds = crowdsAmong(search, features, alike);
  }
  if (crowds.empty()) co_return;

  std::vector<int> crowdOf(rows.back() + 1, -1);
  int sets = sizeOf(rows);
  for (int crowd = 0; crowd < sizeOf(crowds); ++crowd) {
    for (const int row : crowds[crowd]) crowdOf[row] = crowd;
    sets -= sizeOf(crowds[crowd]) - 1;
  }
  // Another search is worth its time only if the crowds hold a good share of the rows.
  if (sets < kLeastSets || sets > 0.95 * sizeOf(rows)) co_return;
  std::erase_if(rows, [&](int row) {
    return crowdOf[row] >= 0 && !std::ranges::contains(std::span(crowds[crowdOf[row]]).first(kCrowdWitnesses), row);
  });
  std::vector<Pair> thinned;
  for (Steps steps = searchForCopies(features, searched, std::move(rows), trees, thinned); steps.advance();)
    co_yield {};
  for (const Pair& pair : thinned) {
    if (pair.gap < kLeastCrowdGap) continue;
    pairs.push_back(pair);
    const int crowd = crowdOf[pair.a];
    if (crowd < 0 || crowd != crowdOf[pair.b]) continue;
    for (const int row : std::exchange(crowds[crowd], {})) pairs.push_back({pair.a, row, pair.gap, true});
  }
}

}  // namespace

Steps joinNearCopies(const Features& features, std::vector<int>& firsts) {
  std::vector<const Feature*> searched;
  for (const int input : spreadSample(sizeOf(features.inputs), kMostFeatures - 1))
    searched.push_back(&features.inputs[input]);
  if (features.target) searched.push_back(&*features.target);
  std::erase_if(searched, [](const Feature* feature) { return feature->isConstant(); });
  std::vector<int> rows = allRows(sizeOf(firsts));
  std::erase_if(rows, [&](int row) { return firsts[row] != row; });
  const int count = sizeOf(rows);
  if (searched.size() < 2 || count <= kLeastNeighbours) co_return;

  std::vector<Pair> pairs;
  if (count > kSearchedAtOnce) {
    // Copies may be neighbours in the file, which a sample of one row from each stretch would never hold together.
    std::vector<int> sample = rows;
    Random random(0, RandomUse::split, 0);
    std::erase_if(sample, [&](int) { return random.below(count) >= kFirstLook; });
    const double expected = kWorthwhileShare * sizeOf(sample) * sizeOf(sample) / count;
    for (Steps look = searchForCopies(features, searched, std::move(sample), 1, pairs); look.advance();) co_yield {};
    if (sizeOf(pairs) <= expected) co_return;
  }
  const int trees = count > 100'000 ? 4 : 10;
  for (Steps search = searchForCopies(features, searched, std::move(rows), trees, pairs); search.advance();)
    co_yield {};
  RowSets sets(std::move(firsts));
  for (const Pair& pair : pairs) sets.join(pair.a, pair.b);
  firsts = std::move(sets).firsts();
}

}  // namespace hg::data
