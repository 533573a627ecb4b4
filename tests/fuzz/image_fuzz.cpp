// Image headers: one that is read has a size within the limits, and a patch that lies inside the file.
#include "data/image/header.h"
#include "fuzz/fuzz.h"

namespace hg::fuzz {

Result<> tryInput(Bytes input) {
  const image::Header header = HG_TRY(image::readHeader(input));
  require(header.width <= image::kMaxSide && header.height <= image::kMaxSide, "the size is within the limit");
  require(header.patchOffset + header.patch.size() <= input.size(), "the patch lies inside the file");
  require(header.patch.empty() == (header.orientation == 1), "just the files that are turned have a patch");
  return {};
}

}  // namespace hg::fuzz
