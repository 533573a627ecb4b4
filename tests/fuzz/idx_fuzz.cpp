// IDX files: one that is read has as many values as its shape says.
#include "data/arrays/idx.h"
#include "fuzz/fuzz.h"

namespace hg::fuzz {

Result<> tryInput(Bytes input) {
  const IdxHeader header = HG_TRY(readIdxHeader(input));
  const IdxValues values = HG_TRY(readIdxValues(header, input.subspan(header.offset())));
  const int count = std::visit([](const auto& items) { return sizeOf(items); }, values);
  require(count == elementCount(header.shape), "the values fill the shape");
  return {};
}

}  // namespace hg::fuzz
