// NumPy's .npy files: one that is read has as many values as its shape says, each with a place inside the array.
#include <algorithm>
#include <variant>

#include "data/arrays/npy.h"
#include "fuzz/fuzz.h"

namespace hg::fuzz {
namespace {

int countOf(const NpyStrings& strings) { return sizeOf(strings.ends); }

template <class T>
int countOf(const std::vector<T>& values) {
  return sizeOf(values);
}

}  // namespace

Result<> tryInput(Bytes input) {
  const NpyHeader header = HG_TRY(readNpyHeader(input));
  HG_TRY(checkNpySize(header, sizeOf(input)));
  const NpyValues values = HG_TRY(readNpyValues(header, input.subspan(header.offset), 0));
  const int count = std::visit([](const auto& items) { return countOf(items); }, values);
  require(count == elementCount(header.decodedShape()), "the values fill the shape");
  const std::vector<int32_t> places = rowMajorPlaces(header, 0, static_cast<int>(elementCount(header.shape)));
  require(std::ranges::all_of(places, [&](int place) { return place >= 0 && place < count; }), "places are in range");
  return {};
}

}  // namespace hg::fuzz
