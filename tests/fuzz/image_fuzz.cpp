// Image headers: one that is read has a size within the limits, and a patch that lies inside the file.
// A JPEG file's draft, if it has one, is of the size that was asked for.
#include "data/image/draft.h"
#include "data/image/header.h"
#include "fuzz/fuzz.h"

namespace hg::fuzz {

Result<> tryInput(Bytes input) {
  const image::Header header = HG_TRY(image::readHeader(input));
  require(header.width <= image::kMaxSide && header.height <= image::kMaxSide, "the size is within the limit");
  require(header.patchOffset + header.patch.size() <= input.size(), "the patch lies inside the file");
  require(header.patch.empty() == (header.orientation == 1), "just the files that are turned have a patch");
  if (header.format != "jpeg") return {};
  for (const int side : {1, 4, 8}) {
    const auto pixels =
        image::resizeDraft(image::planResizing({side, side}, header.width, header.height, header.orientation), input);
    require(!pixels || std::ssize(*pixels) == 3 * side * side, "a draft is resized whole");
  }
  return {};
}

}  // namespace hg::fuzz
