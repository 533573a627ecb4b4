// What an image file says of itself. Decoding it whole is a library's work, or the browser's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace hg::image {

constexpr int kMaxSide = 32'767;
constexpr int kMaxMegapixels = 64;

struct Header {
  /// "png", "jpeg" or "webp". Any other is a format that only some browsers decode, and has no size here.
  std::string_view format;
  int width = 0;
  int height = 0;
  /// Whether it is a PNG of 16 bits.
  bool isDeep = false;
  /// EXIF's, from 1 to 8.
  int orientation = 1;
  /// Bytes that, put at `patchOffset`, make the file claim to be upright. Decoders disagree on which formats to turn.
  size_t patchOffset = 0;
  std::vector<uint8_t> patch = {};
};

/// Takes a whole file. Refuses one that is no image, is cut short, or is past the limits.
Result<Header> readHeader(std::span<const uint8_t> file);

Result<> checkSize(int64_t width, int64_t height);

}  // namespace hg::image
