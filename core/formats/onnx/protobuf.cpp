#include "formats/onnx/protobuf.h"

namespace hg::onnx {
namespace {

enum class Wire : uint8_t { varint = 0, sized = 2, fixed32 = 5 };

void putVarint(std::vector<uint8_t>& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7U) bytes.push_back(static_cast<uint8_t>(value | 0x80U));
  bytes.push_back(static_cast<uint8_t>(value));
}

void putKey(std::vector<uint8_t>& bytes, int field, Wire wire) {
  putVarint(bytes, (static_cast<uint64_t>(field) << 3U) | static_cast<uint64_t>(wire));
}

}  // namespace

Proto& Proto::integer(int field, int64_t value) {
  putKey(bytes, field, Wire::varint);
  putVarint(bytes, static_cast<uint64_t>(value));
  return *this;
}

Proto& Proto::real(int field, float value) {
  putKey(bytes, field, Wire::fixed32);
  return append(bytesOf<float>({&value, 1}));
}

Proto& Proto::data(int field, std::span<const uint8_t> value) { return open(field, value.size()).append(value); }

Proto& Proto::text(int field, std::string_view value) { return data(field, bytesOf<char>(value)); }

Proto& Proto::open(int field, size_t size) {
  putKey(bytes, field, Wire::sized);
  putVarint(bytes, size);
  return *this;
}

Proto& Proto::append(std::span<const uint8_t> more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
  return *this;
}

}  // namespace hg::onnx
