// Both functions split off a power of two and sum a short series on what is left.
#include "emit/wasm/transcendental.h"

#include <initializer_list>
#include <limits>
#include <numbers>

namespace hg::wasm {
namespace {

void withConstant(Assembler& code, Simd op, float constant) {
  code.constant(constant);
  code.op(op);
}

/// Pushes a polynomial in local `x`, given its coefficients from the highest power down.
void polynomial(Assembler& code, int x, float highest, std::initializer_list<float> others) {
  code.constant(highest);
  for (const float coefficient : others) {
    code.get(x);
    code.multiplyAdd([&] { code.constant(coefficient); });
  }
}

void shift(Assembler& code, Simd op) {
  constexpr int kMantissaBits = 23;
  code.integer(kMantissaBits);
  code.op(op);
}

}  // namespace

// exp(x) = 2^n exp(r), where n is the whole number nearest to x / ln 2.
void emitExp(Assembler& code, int x, int scratch) {
  // Adding this rounds to a whole number, and leaves n + 127 in the lowest bits.
  constexpr float kRounder = 0x1.8p23F + 127;
  // ln 2 in two parts, so that n times the first is exact.
  constexpr float kLn2High = 355.0F / 512;
  constexpr auto kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);
  const int r = scratch;
  const int rounded = scratch + 1;
  const int n = scratch + 2;

  code.get(x);
  withConstant(code, Simd::max, -88);
  withConstant(code, Simd::min, 89);
  code.op(Opcode::localTee, r);
  code.constant(std::numbers::log2e_v<float>);
  code.multiplyAdd([&] { code.constant(kRounder); });
  code.op(Opcode::localTee, rounded);
  withConstant(code, Simd::sub, kRounder);
  code.set(n);

  for (const float part : {kLn2High, kLn2Low}) {
    code.get(n);
    code.constant(-part);
    code.multiplyAdd([&] { code.get(r); });
    code.set(r);
  }
  polynomial(code, r, 1.0F / 720, {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1, 1});
  code.get(rounded);
  shift(code, Simd::i32ShiftLeft);
  code.op(Simd::mul);
}

// log(m 2^n) = n ln 2 + 2 atanh(s), where m lies within a factor of sqrt(2) of 1 and s = (m - 1) / (m + 1).
void emitLog(Assembler& code, int x, int scratch) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const int n = scratch;
  const int s = scratch + 1;
  const int square = scratch + 2;

  code.get(x);
  code.get(x);
  withConstant(code, Simd::i32Sub, std::numbers::sqrt2_v<float> / 2);
  shift(code, Simd::i32ShiftRight);
  code.op(Opcode::localTee, n);
  shift(code, Simd::i32ShiftLeft);
  code.op(Simd::i32Sub);
  code.op(Opcode::localTee, s);
  withConstant(code, Simd::sub, 1);
  code.get(s);
  withConstant(code, Simd::add, 1);
  code.op(Simd::div);
  code.op(Opcode::localTee, s);
  code.get(s);
  code.op(Simd::mul);
  code.set(square);

  polynomial(code, square, 2.0F / 9, {2.0F / 7, 2.0F / 5, 2.0F / 3, 2});
  code.get(s);
  code.op(Simd::mul);
  code.get(n);
  code.op(Simd::fromI32);
  withConstant(code, Simd::mul, std::numbers::ln2_v<float>);
  code.op(Simd::add);

  // Outside the positive finite numbers, zero gives minus infinity, and the rest is as for the square root.
  code.constant(-kInfinity);
  code.get(x);
  code.op(Simd::sqrt);
  code.get(x);
  withConstant(code, Simd::equal, 0);
  code.op(Simd::bitSelect);
  code.constant(0);
  code.get(x);
  code.op(Simd::less);
  code.get(x);
  withConstant(code, Simd::less, kInfinity);
  code.op(Simd::bitAnd);
  code.op(Simd::bitSelect);
}

}  // namespace hg::wasm
