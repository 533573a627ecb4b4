// Keeps the contrast of 16-bit images that use few of their levels, as those of microscopes, X-ray and thermal cameras
// do.
//
// Brightness may be what tells classes apart, so a dim image is lifted along a curve and not to the full scale, and a
// narrow range is widened about its mean. Saved models name this rule, so its results must never change.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/schema.h"

namespace hg::image {

/// The darkest and the lightest 16-bit value, and the sum and count of the values once they are held between those.
struct Levels {
  int low = 0;
  int high = 0;
  double sum = 0;
  int count = 0;

  /// Adds the levels of more rows.
  void merge(const Levels& other);

  void declare(Fields& f) {
    f.add("low", low);
    f.add("high", high);
    f.add("sum", sum);
    f.add("count", count);
  }
};

/// Of some rows of 16-bit RGBA. It passes over a thousandth of the pixels at each end, which may be dead or hot, and
/// over pure white that covers under a twentieth, as a caption or a scale bar does.
Levels measureLevels(std::span<const uint16_t> rgba);

/// 16-bit RGBA as bytes. Of an image whose `levels` span half of the scale, those are the high bytes.
std::vector<uint8_t> toBytes(std::span<const uint16_t> rgba, const Levels& levels);

}  // namespace hg::image
