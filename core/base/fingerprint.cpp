#include "base/fingerprint.h"

#include <array>
#include <cstring>

namespace hg {
namespace {

/// No two words give the same result from one state, and no two states from one word.
uint64_t mix(uint64_t state, uint64_t word) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const uint64_t sum = state ^ word;
  const uint64_t product = (sum ^ (sum >> 32U)) * kGoldenRatio;
  return product ^ (product >> 29U);
}

}  // namespace

uint64_t fingerprint(std::span<const uint8_t> bytes, uint64_t earlier) {
  // Independent lanes, so that their multiplications overlap.
  std::array<uint64_t, 4> lanes{1, 2, 3, 4};
  const auto add = [&lanes](size_t lane, const uint8_t* at) {
    uint64_t word = 0;
    std::memcpy(&word, at + (lane * sizeof(word)), sizeof(word));
    lanes[lane] = mix(lanes[lane], word);
  };
  const size_t whole = bytes.size() / sizeof(lanes) * sizeof(lanes);
  for (const uint8_t* at = bytes.data(); at != bytes.data() + whole; at += sizeof(lanes)) {
    add(0, at);
    add(1, at);
    add(2, at);
    add(3, at);
  }
  uint64_t result = mix(mix(earlier, 1), bytes.size());
  for (const uint64_t lane : lanes) result = mix(result, lane);
  for (const uint8_t byte : bytes.subspan(whole)) result = mix(result, byte);
  return mix(result, 0) >> 11U;
}

}  // namespace hg
