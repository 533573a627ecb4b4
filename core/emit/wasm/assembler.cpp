// Variable-length numbers and immediates.
#include "emit/wasm/assembler.h"

#include <algorithm>
#include <bit>

namespace hg::wasm {

void Assembler::number(uint64_t value) {
  for (; value >= 0x80; value >>= 7) byte(static_cast<uint8_t>(value | 0x80));
  byte(static_cast<uint8_t>(value));
}

void Assembler::name(std::string_view text) { sized({text.begin(), text.end()}); }

void Assembler::sized(const std::vector<uint8_t>& content) {
  number(content.size());
  bytes.insert(bytes.end(), content.begin(), content.end());
}

void Assembler::op(Opcode opcode, int immediate) {
  op(opcode);
  number(immediate);
}

void Assembler::op(Simd opcode) { op(Opcode::simdPrefix, static_cast<int>(opcode)); }

void Assembler::memory(int64_t offset) {
  byte(0);
  number(offset);
}

void Assembler::integer(int64_t value) {
  op(Opcode::i32Const);
  auto rest = static_cast<int32_t>(value);
  for (; rest < -0x40 || rest >= 0x40; rest >>= 7) byte(static_cast<uint8_t>(rest | 0x80));
  byte(static_cast<uint8_t>(rest & 0x7f));
}

void Assembler::vector(const std::array<float, 4>& lanes) {
  op(Simd::constant);
  for (const float lane : lanes) {
    for (int shift = 0; shift < 32; shift += 8) byte(static_cast<uint8_t>(std::bit_cast<uint32_t>(lane) >> shift));
  }
}

void Assembler::constant(float value) {
  const auto place = std::ranges::find(constants, value) - constants.begin();
  if (place == std::ssize(constants)) constants.push_back(value);
  get(firstConstant + static_cast<int>(place));
}

void Assembler::shuffle(int64_t lanes) {
  op(Simd::shuffle);
  for (int shift = 9; shift >= 0; shift -= 3) {
    for (int i = 0; i < 4; i++) byte(static_cast<uint8_t>((((lanes >> shift) & 7) * 4) + i));
  }
}

}  // namespace hg::wasm
