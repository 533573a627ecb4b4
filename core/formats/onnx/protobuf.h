// The little of Protocol Buffers' wire format that writing an ONNX file takes.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace hg::onnx {

/// An encoded message. Each call appends a field, so a repeated field is one call for each item.
struct Proto {
  std::vector<uint8_t> bytes;

  Proto& integer(int field, int64_t value);
  Proto& real(int field, float value);
  Proto& data(int field, std::span<const uint8_t> value);
  Proto& text(int field, std::string_view value);
  Proto& message(int field, const Proto& value) { return data(field, value.bytes); }
  /// Starts a field whose `size` bytes the caller then appends, which spares a copy of something large.
  Proto& open(int field, size_t size);
  Proto& append(std::span<const uint8_t> more);
};

template <class T>
std::span<const uint8_t> bytesOf(std::span<const T> values) {
  return {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()};
}

}  // namespace hg::onnx
