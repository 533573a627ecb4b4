// CRC-32, as zlib and PNG compute it. It finds accidents, and is no defence against someone who forges a file.
#pragma once

#include <cstdint>
#include <span>

namespace hg {

/// The checksum of whatever gave `earlier`, followed by `bytes`.
uint32_t crc32(std::span<const uint8_t> bytes, uint32_t earlier = 0);

}  // namespace hg
