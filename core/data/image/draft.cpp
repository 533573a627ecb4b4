#include "data/image/draft.h"

#include <algorithm>
#include <memory>

#include "base/shape.h"
#include "data/image/jpeg/pixels.h"
#include "data/image/jpeg/segments.h"

namespace hg::image {
namespace {

/// A draft has at least this many pixels across for each one of the result.
constexpr double kLeastOversampling = 2;
/// A draft is made in one call and held whole.
constexpr int kMostPixels = 1 << 22;

}  // namespace

std::optional<std::vector<uint8_t>> resizeDraft(const Resizing& resizing, std::span<const uint8_t> jpeg) {
  int eighths = 1;
  while (eighths < 8 && eighths < 8 * kLeastOversampling * std::max(resizing.x.scale(), resizing.y.scale())) {
    eighths *= 2;
  }
  Resizing reduced = resizing;
  for (Axis* axis : {&reduced.x, &reduced.y}) {
    axis->size = ceilDiv(axis->size * eighths, 8);
    axis->from *= eighths / 8.0;
    axis->to *= eighths / 8.0;
  }
  if (eighths == 8 || reduced.x.size * reduced.y.size > kMostPixels) return {};
  const auto frame = jpeg::readFrame(jpeg, {resizing.along().size, resizing.across().size}, eighths);
  if (!frame) return {};
  // Compiled for size, a vector would clear itself one byte at a time.
  const size_t bytes = size_t{4} * reduced.x.size * reduced.y.size;
  const auto storage = std::make_unique_for_overwrite<uint8_t[]>(bytes);
  const std::span rgba(storage.get(), bytes);
  jpeg::drawFrame(*frame, {reduced.along().size, reduced.across().size}, rgba);
  return finishResizing(reduced, narrowRows(reduced, rgba));
}

}  // namespace hg::image
