// Keeps the contrast of images that use few of their levels, as those of microscopes, X-ray and thermal cameras do.
//
// A narrow range is widened along a curve and not to the full scale, so of two images the fainter stays the fainter.
// Saved models name these rules, so their results must never change.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/schema.h"

namespace hg::image {

/// From the darkest to the lightest 16-bit value.
struct Levels {
  int low = 0;
  int high = 0;

  void declare(Fields& f) {
    f.add("low", low);
    f.add("high", high);
  }
};

/// Of some rows of 16-bit RGBA. It passes over a thousandth of the pixels at each end, which may be dead or hot.
Levels measureLevels(std::span<const uint16_t> rgba);

/// 16-bit RGBA as bytes. An image whose `levels` span less than a quarter of the scale is widened.
std::vector<uint8_t> toBytes(std::span<const uint16_t> rgba, Levels levels);

/// Brightens an image whose lightest byte is in the lowest quarter of the scale, the more the darker it is.
void brighten(std::span<uint8_t> pixels);

}  // namespace hg::image
