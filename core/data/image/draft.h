// Resizes a large JPEG file from a draft: the picture at a half, a quarter or an eighth of its size, which the lowest
// frequencies of its blocks give. Neither browsers nor Node's decoder offer that everywhere.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/image/resize.h"

namespace hg::image {

/// What `finishResizing` gives. There is none for a file that is too small, unusual or damaged: decode that whole.
std::optional<std::vector<uint8_t>> resizeDraft(const Resizing& resizing, std::span<const uint8_t> jpeg);

}  // namespace hg::image
