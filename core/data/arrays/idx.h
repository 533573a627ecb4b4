// Reads IDX, the format of MNIST: the bytes 0, 0, a type and a rank, then the sizes and the values, all big-endian.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "base/result.h"
#include "base/shape.h"

namespace hg {

constexpr int kMaxIdxRank = 8;
/// The most bytes that an IDX file's values may take, in the file or once decoded.
constexpr int64_t kMaxIdxBytes = int64_t{1} << 30;

/// The enumerators' values are the format's type codes.
enum class IdxType : uint8_t { uint8 = 0x08, int8 = 0x09, int16 = 0x0B, int32 = 0x0C, float32 = 0x0D, float64 = 0x0E };

struct IdxHeader {
  IdxType type;
  Shape shape;

  /// Where the values begin.
  int offset() const { return 4 + (4 * sizeOf(shape)); }
  /// The size of the whole file.
  int64_t fileSize() const;
};

/// Unsigned bytes stay bytes, the other integers widen to 32 bits, and both kinds of float become float32.
using IdxValues = std::variant<std::vector<uint8_t>, std::vector<int32_t>, std::vector<float>>;

/// Reads the header from a file's first bytes, so that a caller can refuse the file before loading the rest.
Result<IdxHeader> readIdxHeader(std::span<const uint8_t> start);

/// Fails unless a file of `size` bytes holds exactly what its header declares.
Result<> checkIdxSize(const IdxHeader& header, int64_t size);

/// Decodes the bytes that follow the header.
Result<IdxValues> readIdxValues(const IdxHeader& header, std::span<const uint8_t> body);

}  // namespace hg
