#include "compile/sort.h"

#include <bit>

#include "compile/layout.h"
#include "compile/prepare.h"
#include "compile/split.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// The longest run that is sorted by comparing all of its pairs, which is quicker than a dispatch for each merge.
constexpr int kLongestRun = 512;

/// The largest whole number up to `most` for which `holds` is true. It must hold up to some number, and not beyond.
template <class Predicate>
Value binarySearch(Value like, int most, Predicate holds) {
  Value found = constant(*like.graph(), 0, like.shape());
  for (int step = static_cast<int>(std::bit_floor(static_cast<unsigned>(most))); step > 0; step /= 2) {
    found = select(holds(found + step), found + step, found);
  }
  return found;
}

Sorted reorder(const Sorted& from, Value order) {
  return {storedCopy(gather(from.keys, order)), storedCopy(gather(from.positions, order))};
}

/// For each of `runs` runs of `length`: the position of the key that belongs at each place. [runs * length].
Value orderWithinRuns(Value keys, int runs, int length, const Target& target) {
  const Shape pairs{runs, length, length};
  const Value other = iota(*keys.graph(), pairs, 1);
  const Value own = iota(*keys.graph(), pairs, 2);
  const auto asOther = [&](Value x) { return reshape(x, {runs, length, 1}); };
  const auto sumOverOthers = [&](Value x) { return splitReduction(Op::reduceSum, x, {1}, target); };
  const Value ownKey = reshape(keys, {runs, 1, length});
  const Value ranks =
      sumOverOthers(select(equal(asOther(keys), ownKey), less(other, own), less(asOther(keys), ownKey)));
  const Value order = sumOverOthers(select(equal(asOther(storedCopy(ranks)), own), other, 0));
  return reshape(order + (iota(*keys.graph(), {runs, length}, 0) * length), {runs * length});
}

/// The same for each pair of sorted runs. A place searches for how many of the keys before it come from the left run.
Value orderOfMerge(Value keys, int length) {
  const Shape pairs{keys.size(0) / (2 * length), 2 * length};
  const Value left = reshape(iota(*keys.graph(), pairs, 0), keys.shape()) * (2 * length);
  const Value place = reshape(iota(*keys.graph(), pairs, 1), keys.shape());
  const Value right = left + length + place;
  // Whether the left run's key number `i` comes no later than the right run's key number `place - i - skipped`.
  const auto comesFirst = [&](Value i, int skipped) {
    const Value isInOrder = select(less(gather(keys, right - i - skipped), gather(keys, left + i)), 0, 1);
    return select(less(i, length), select(less(place - i - skipped, length), isInOrder, 1), 0);
  };
  const Value taken =
      binarySearch(keys, length, [&](Value count) { return select(less(place, count), 0, comesFirst(count - 1, 1)); });
  return select(comesFirst(taken, 0), left + taken, right - taken);
}

}  // namespace

Value padRows(Value x, int size, float filling) {
  Shape shape = x.shape();
  shape[0] = size;
  return pad(x, shape, std::vector<Stride>(shape.size()), filling);
}

Sorted sortKeys(Value keys, int limit, const Target& target) {
  const int count = keys.size(0);
  int runs = 1;
  while (ceilDiv(count, runs) > kLongestRun) runs *= 2;
  int length = ceilDiv(ceilDiv(count, runs), kLanes) * kLanes;
  keys = storedCopy(padRows(keys, runs * length, static_cast<float>(limit)));

  const Value order = storedCopy(orderWithinRuns(keys, runs, length, target));
  Sorted sorted{storedCopy(gather(keys, order)), order};
  for (; runs > 1; runs /= 2, length *= 2) sorted = reorder(sorted, orderOfMerge(sorted.keys, length));
  return {slice(sorted.keys, 0, 0, count), slice(sorted.positions, 0, 0, count)};
}

Value searchSorted(Value sorted, Value wanted) {
  const int last = sorted.size(0) - 1;
  // Past the end, the gather repeats the last key.
  return min(binarySearch(wanted, last, [&](Value at) { return select(less(wanted, gather(sorted, at)), 0, 1); }),
             last);
}

}  // namespace hg
