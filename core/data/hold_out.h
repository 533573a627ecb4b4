// Holds examples out by their own contents. The split then stays when a file is read again, sorted or added to, and
// one example has no say in where another goes, which the accounting of privacy assumes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/random.h"

namespace hg {

/// Folds some bytes into an example's fingerprint.
inline uint64_t fingerprinted(uint64_t print, std::span<const uint8_t> bytes) {
  for (size_t first = 0; first < bytes.size(); first += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[first], std::min(sizeof(word), bytes.size() - first));
    print = Random(print, RandomUse::split, word).next();
  }
  return print;
}

/// A 1 for each example that is held out. Those with one fingerprint stay together if `areGroups`, and otherwise each
/// copy has a draw of its own, or a table of a few categories would lose whole combinations.
inline std::vector<uint8_t> heldOutBy(std::span<const uint64_t> prints, double share, uint64_t seed, bool areGroups) {
  std::unordered_map<uint64_t, uint64_t> copies;
  std::vector<uint8_t> held;
  held.reserve(prints.size());
  for (const uint64_t print : prints) {
    const uint64_t stream = Random(seed, RandomUse::split, print).next();
    held.push_back(Random(stream, RandomUse::split, areGroups ? 0 : copies[print]++).uniform() < share ? 1 : 0);
  }
  return held;
}

}  // namespace hg
