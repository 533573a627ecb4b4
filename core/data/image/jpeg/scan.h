// Decodes a scan, sequential or progressive, and keeps only the low frequencies of each block.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "data/image/jpeg/bits.h"

namespace hg::image::jpeg {

/// For each coefficient in the order of the file, its row times 8 plus its column (figure A.6).
inline constexpr std::array<uint8_t, 64> kZigzag = [] {
  std::array<uint8_t, 64> order{};
  for (int diagonal = 0, k = 0; diagonal < 15; ++diagonal) {
    for (int i = 0; i <= diagonal; ++i) {
      const int row = diagonal % 2 == 1 ? i : diagonal - i;
      if (row < 8 && diagonal - row < 8) order[k++] = static_cast<uint8_t>((row * 8) + diagonal - row);
    }
  }
  return order;
}();

struct Size {
  int x = 1;
  int y = 1;
};

/// Luma, or one of the two chromas.
struct Component {
  int id = 0;
  /// Its blocks in an MCU, the unit in which components take turns.
  Size sampling;
  /// Its blocks that the image reaches. The MCUs may have more.
  Size blocks;
  /// The frequencies of a block that are kept, which become as many pixels.
  Size kept;
  int quantizer = 0;
  /// The quantizer's steps as they were at the component's first scan, in rows of 8. Empty before that.
  std::vector<uint16_t> steps;
  /// Rows of `Frame::stride`, in which each block's kept coefficients lie where its pixels will.
  std::unique_ptr<int16_t[]> coefficients;
  /// In a progressive file, a bit for each coefficient of each block that is not zero, kept or not.
  std::unique_ptr<uint64_t[]> nonzero;
};

struct Frame {
  bool isProgressive = false;
  Size mcus;
  /// The pixels that an MCU becomes.
  Size mcuPixels;
  std::vector<Component> components;

  int stride() const { return mcus.x * mcuPixels.x; }
};

struct Scan {
  struct Part {
    Component* component = nullptr;
    const HuffmanTable* dc = nullptr;
    const HuffmanTable* ac = nullptr;
  };
  std::vector<Part> parts;
  /// The first and the last coefficient that it codes.
  int first = 0;
  int last = 63;
  /// Whether it adds one bit to what earlier scans gave, and the lowest bit that it gives.
  bool isRefinement = false;
  int shift = 0;
  /// The MCUs between two restart markers, or zero.
  int restartInterval = 0;
};

/// Reads the coded data from `at`, and leaves `at` at the marker after it. Gives false if the data is damaged.
bool decodeScan(const Frame& frame, const Scan& scan, Bytes file, Unstuffer& unstuffer, size_t& at);

}  // namespace hg::image::jpeg
