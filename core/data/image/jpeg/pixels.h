// Turns a frame's kept coefficients into pixels: an inverse DCT of as many points, and JFIF's colours.
#pragma once

#include <cstdint>
#include <span>

#include "data/image/jpeg/scan.h"

namespace hg::image::jpeg {

/// Writes RGBA rows of `size`, from the corner of the frame.
void drawFrame(const Frame& frame, Size size, std::span<uint8_t> rgba);

}  // namespace hg::image::jpeg
