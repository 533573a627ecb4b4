// Reads NumPy's .npy files: a magic string, a version, a Python dict that describes the array, then the values.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/result.h"
#include "base/shape.h"

namespace hg {

constexpr int kMaxNpyRank = 8;
/// The most bytes before the values. NumPy itself refuses a dict above 10,000 bytes.
constexpr int kMaxNpyHeaderBytes = 1 << 16;
/// The most bytes that an array may take once decoded. In the file it may take twice that, as float64 does.
constexpr int64_t kMaxNpyBytes = int64_t{1} << 30;
constexpr int64_t kMaxNpyStrings = int64_t{1} << 24;

/// The enumerators' values are NumPy's letters.
enum class NpyKind : char {
  boolean = 'b',
  integer = 'i',
  natural = 'u',
  real = 'f',
  complex = 'c',
  bytes = 'S',
  text = 'U'
};

struct NpyHeader {
  NpyKind kind = NpyKind::real;
  /// The bytes of one item.
  int width = 4;
  bool bigEndian = false;
  bool fortranOrder = false;
  Shape shape;
  /// Where the values begin.
  int offset = 0;

  int64_t fileSize() const { return offset + (elementCount(shape) * width); }
  bool holdsStrings() const { return kind == NpyKind::bytes || kind == NpyKind::text; }
  bool holdsPixels() const { return kind == NpyKind::natural && width == 1; }
  bool holdsFloats() const { return kind == NpyKind::real || kind == NpyKind::complex; }
  /// A complex array gains a last axis for its real and imaginary parts.
  Shape decodedShape() const;
};

/// Strings as UTF-8, end to end, and where each one ends.
struct NpyStrings {
  std::vector<uint8_t> bytes;
  std::vector<int32_t> ends;
};

/// uint8 stays bytes, booleans and the other integers become int32, and floats become float32.
using NpyValues = std::variant<std::vector<uint8_t>, std::vector<int32_t>, std::vector<float>, NpyStrings>;

/// Reads the header from a file's first bytes, so that a caller can refuse the file before loading the rest.
Result<NpyHeader> readNpyHeader(std::span<const uint8_t> start);

/// Fails unless a file of `size` bytes holds exactly what its header declares.
Result<> checkNpySize(const NpyHeader& header, int64_t size);

/// Decodes a run of whole items, in the file's order. `first` is the number of items before it.
Result<NpyValues> readNpyValues(const NpyHeader& header, std::span<const uint8_t> items, int64_t first);

/// Where in a row-major array each decoded value belongs, for `count` items of a file in Fortran order.
std::vector<int32_t> rowMajorPlaces(const NpyHeader& header, int64_t first, int count);

}  // namespace hg
