#include "base/crc.h"

#include <array>

namespace hg {
namespace {

using Table = std::array<uint32_t, 256>;

/// Made at run time, since a kilobyte of noise would not compress.
Table makeTable() {
  constexpr uint32_t kPolynomial = 0xedb88320;
  Table table;
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * kPolynomial);
    table[byte] = crc;
  }
  return table;
}

}  // namespace

uint32_t crc32(std::span<const uint8_t> bytes, uint32_t earlier) {
  static const Table kTable = makeTable();
  const uint32_t* table = kTable.data();
  uint32_t crc = ~earlier;
  for (const uint8_t byte : bytes) crc = (crc >> 8U) ^ table[(crc ^ byte) & 0xffU];
  return ~crc;
}

}  // namespace hg
