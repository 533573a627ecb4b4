// Writes the binary format of WebAssembly.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace hg::wasm {

enum class ValueType : uint8_t { i32 = 0x7f, v128 = 0x7b };

enum class Opcode : uint8_t {
  loop = 0x03,
  beginIf = 0x04,
  end = 0x0b,
  branchIf = 0x0d,
  select = 0x1b,
  localGet = 0x20,
  localSet = 0x21,
  localTee = 0x22,
  i32Load = 0x28,
  i32Load8 = 0x2d,
  i32Store = 0x36,
  i32Const = 0x41,
  i32NotEqual = 0x47,
  i32Less = 0x48,
  i32Greater = 0x4a,
  i32Add = 0x6a,
  i32Mul = 0x6c,
  i32Div = 0x6e,
  i32Rem = 0x70,
  f32FromI32 = 0xb2,
  saturatingPrefix = 0xfc,
  simdPrefix = 0xfd,
};

/// Arithmetic is on four float32 lanes unless the name says otherwise.
enum class Simd : uint16_t {
  load = 0,
  loadSplat = 9,
  store = 11,
  constant = 12,
  shuffle = 13,
  i32Splat = 17,
  splat = 19,
  i32ExtractLane = 27,
  extractLane = 31,
  equal = 65,
  less = 67,
  bitAnd = 78,
  bitAndNot = 79,
  bitSelect = 82,
  load32 = 92,
  floor = 104,
  widenBytes = 137,
  widenShorts = 169,
  i32ShiftLeft = 171,
  i32ShiftRight = 172,
  i32Sub = 177,
  sqrt = 227,
  add = 228,
  sub = 229,
  mul = 230,
  div = 231,
  /// b < a ? b : a, and a < b ? b : a: one instruction each on x86, unlike the forms that order NaN and signed zeros.
  min = 234,
  max = 235,
  fromI32 = 250,
  relaxedMultiplyAdd = 0x105,
  /// Exact where each lane of the mask is all ones or all zeros, as a comparison leaves it.
  relaxedLaneSelect = 0x10b,
};

class Assembler {
 public:
  void byte(uint8_t value) { bytes.push_back(value); }
  void number(uint64_t value);
  void name(std::string_view text);
  /// The size of another assembler's bytes, then the bytes.
  void sized(const std::vector<uint8_t>& content);

  void op(Opcode opcode) { byte(static_cast<uint8_t>(opcode)); }
  void op(Opcode opcode, int immediate);
  void op(Simd opcode);
  /// The alignment and offset that follow a load or a store.
  void memory(int64_t offset);
  void get(int local) { op(Opcode::localGet, local); }
  void set(int local) { op(Opcode::localSet, local); }
  void integer(int64_t value);
  void vector(const std::array<float, 4>& lanes);
  void splat(float value) { vector({value, value, value, value}); }
  /// The same, from a local that is set once. An engine builds a literal vector anew wherever it stands.
  void constant(float value);
  /// Picks four of the eight lanes of two vectors, by octal digits.
  void shuffle(int64_t lanes);

  /// Multiplies the two vectors on the stack, and adds the one that `addend` pushes.
  template <class Push>
  void multiplyAdd(Push addend) {
    if (!relaxed) op(Simd::mul);
    addend();
    op(relaxed ? Simd::relaxedMultiplyAdd : Simd::add);
  }

  std::vector<uint8_t> bytes = {};
  /// Whether the engine has relaxed SIMD.
  bool relaxed = false;
  /// What the locals from `firstConstant` on must hold.
  std::vector<float> constants = {};
  int firstConstant = 0;
};

}  // namespace hg::wasm
