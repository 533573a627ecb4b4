// The header of a safetensors file. The tensors' bytes stay with the host, so a file is never copied whole.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "graph/graph.h"

namespace hg::safetensors {

/// The format allows 100 MB, but the largest model's header is under this.
constexpr int kMaxHeaderBytes = 1 << 25;
/// Bounds the memory that parsing takes, since a value of two bytes becomes one of sixty.
constexpr int kMaxJsonValues = 1 << 20;
/// The header's length comes first, in this many bytes.
constexpr int kLengthBytes = 8;

/// The element types that a reader takes. A model file has only float32.
enum class Types : uint8_t { float32, any };

struct Entry {
  std::string name;
  Shape shape;
  /// Where its bytes begin, from the start of the file.
  int64_t offset = 0;
  int64_t bytes = 0;
  /// As the format spells it, such as "F32".
  std::string dtype = {};
};

struct Header {
  /// An object of strings.
  Json metadata;
  std::vector<Entry> entries;
};

/// The start of a file, which the float32 values of `tensors` follow in order.
std::vector<uint8_t> writeHeader(const std::vector<Source>& tensors, const Json& metadata);

/// Reads the header from the start of a file of `fileSize` bytes: the first kLengthBytes + kMaxHeaderBytes, or all.
/// Fails with `invalidFile` unless the tensors have those types and cover the rest of the file exactly.
Result<Header> readHeader(std::span<const uint8_t> start, int64_t fileSize, Types types = Types::float32);

}  // namespace hg::safetensors
