// Walks a JPEG file's segments (annex B of ITU-T T.81), and has its scans decoded.
#pragma once

#include <optional>

#include "data/image/jpeg/scan.h"

namespace hg::image::jpeg {

/// The coefficients that make `eighths` eighths of the image's `size`: 1, 2 or 4. It gives none unless the file is
/// undamaged, Huffman-coded, of 8 bits, and grey or YCbCr with chroma that is at most halved.
std::optional<Frame> readFrame(Bytes file, Size size, int eighths);

}  // namespace hg::image::jpeg
