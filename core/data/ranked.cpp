#include "data/ranked.h"

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace hg {
namespace {

/// Below this, a pass over the 256 values of a byte costs more than inserting each item does.
constexpr size_t kFew = 64;

/// A whole number that rises as the value falls. Adding 0 makes -0 into 0.
[[gnu::always_inline]] inline uint64_t keyOf(double value) {
  const auto bits = std::bit_cast<uint64_t>(value + 0.0);
  return bits >> 63U != 0 ? bits : ~bits & (UINT64_MAX >> 1U);
}

void insertEach(std::vector<Ranked>& items) {
  for (size_t next = 1; next < items.size(); ++next) {
    for (size_t i = next; i > 0 && items[i - 1].value < items[i].value; --i) std::swap(items[i - 1], items[i]);
  }
}

}  // namespace

void sortFalling(std::vector<Ranked>& items) {
  const size_t count = items.size();
  if (count < kFew) return insertEach(items);
  uint64_t varying = 0;
  bool isSorted = true;
  for (const Ranked* item = items.data() + 1; item < items.data() + count; ++item) {
    varying |= std::bit_cast<uint64_t>(item->value) ^ std::bit_cast<uint64_t>(item[-1].value);
    isSorted &= item[-1].value >= item->value;
  }
  if (isSorted) return;

  // A radix sort, from the last byte on. The bytes that all values share need no pass: they follow from the sign.
  std::vector<Ranked> sorted(count);
  for (unsigned shift = 0; shift < 64; shift += 8) {
    if (((varying >> shift) & 0xffU) == 0) continue;
    const Ranked* from = items.data();
    Ranked* to = sorted.data();
    std::array<size_t, 256> counts{};
    size_t* places = counts.data();
    for (size_t i = 0; i < count; ++i) ++places[(keyOf(from[i].value) >> shift) & 0xffU];
    for (size_t byte = 0, place = 0; byte < 256; ++byte) place += std::exchange(places[byte], place);
    for (size_t i = 0; i < count; ++i) to[places[(keyOf(from[i].value) >> shift) & 0xffU]++] = from[i];
    items.swap(sorted);
  }
}

}  // namespace hg
