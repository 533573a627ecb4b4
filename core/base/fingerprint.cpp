#include "base/fingerprint.h"

#include <cstring>

namespace hg {
namespace {

/// No two words give the same result from one state, and no two states from one word.
[[gnu::always_inline]] inline uint64_t mix(uint64_t state, uint64_t word) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const uint64_t sum = state ^ word;
  const uint64_t product = (sum ^ (sum >> 32U)) * kGoldenRatio;
  return product ^ (product >> 29U);
}

[[gnu::always_inline]] inline uint64_t wordAt(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

}  // namespace

uint64_t fingerprint(std::span<const uint8_t> bytes, uint64_t earlier) {
  // Independent lanes, so that their multiplications overlap.
  uint64_t a = 1;
  uint64_t b = 2;
  uint64_t c = 3;
  uint64_t d = 4;
  constexpr size_t kStride = 4 * sizeof(uint64_t);
  const size_t whole = bytes.size() / kStride * kStride;
  for (const uint8_t* at = bytes.data(); at != bytes.data() + whole; at += kStride) {
    a = mix(a, wordAt(at));
    b = mix(b, wordAt(at + 8));
    c = mix(c, wordAt(at + 16));
    d = mix(d, wordAt(at + 24));
  }
  uint64_t result = mix(mix(earlier, 1), bytes.size());
  for (const uint64_t lane : {a, b, c, d}) result = mix(result, lane);
  for (const uint8_t byte : bytes.subspan(whole)) result = mix(result, byte);
  return mix(result, 0) >> 11U;
}

}  // namespace hg
