#include "data/split/hash.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/random.h"
#include "base/shape.h"

namespace hg::data {

uint64_t hashed(uint64_t hash, uint64_t word) { return Random(hash, RandomUse::split, word).next(); }

uint64_t hashed(uint64_t hash, std::span<const uint8_t> bytes) {
  size_t first = 0;
  for (uint64_t word = 0; first + sizeof(word) <= bytes.size(); first += sizeof(word)) {
    std::memcpy(&word, bytes.data() + first, sizeof(word));
    hash = hashed(hash, word);
  }
  if (first == bytes.size()) return hash;
  uint64_t rest = 0;
  std::memcpy(&rest, bytes.data() + first, bytes.size() - first);
  return hashed(hash, rest);
}

uint64_t hashOfText(std::string_view text) {
  return hashed(0, {reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

/// FNV-1a, and then MurmurHash3's finaliser.
uint32_t budgetHash(std::span<const uint8_t> bytes) {
  uint32_t hash = 0x811c9dc5;
  for (const uint8_t byte : bytes) hash = (hash ^ byte) * 0x01000193;
  hash = (hash ^ (hash >> 16U)) * 0x85ebca6b;
  hash = (hash ^ (hash >> 13U)) * 0xc2b2ae35;
  return hash ^ (hash >> 16U);
}

void RowHasher::addBytes(std::span<const uint8_t> bytes, size_t width, size_t first) {
  for (size_t at = 0; at < bytes.size(); at += width, ++first) {
    hashes[first] = hashed(hashes[first], bytes.subspan(at, width));
  }
}

void RowHasher::addNumbers(std::span<const double> values) {
  for (size_t row = 0; row < values.size(); ++row) {
    hashes[row] = hashed(hashes[row], std::bit_cast<uint64_t>(values[row]));
  }
}

void RowHasher::addTexts(std::span<const std::string> texts, std::span<const int> codes) {
  std::vector<uint64_t> words;
  words.reserve(texts.size());
  for (const std::string& text : texts) words.push_back(hashOfText(text));
  for (size_t row = 0; row < codes.size(); ++row) {
    hashes[row] = hashed(hashes[row], codes[row] < 0 ? 0 : words[codes[row]]);
  }
}

void RowHasher::addCodes(std::span<const int> codes) {
  for (size_t row = 0; row < codes.size(); ++row) hashes[row] = hashed(hashes[row], static_cast<uint32_t>(codes[row]));
}

std::vector<int> firstCopies(std::span<const uint64_t> hashes) {
  // These are hashes already, and a table of nodes would allocate for each.
  std::vector<int> slots(std::bit_ceil(2 * hashes.size()), -1);
  const size_t mask = slots.size() - 1;
  std::vector<int> firsts(hashes.size());
  for (int row = 0; row < sizeOf(hashes); ++row) {
    size_t slot = hashes[row] & mask;
    while (slots[slot] >= 0 && hashes[slots[slot]] != hashes[row]) slot = (slot + 1) & mask;
    if (slots[slot] < 0) slots[slot] = row;
    firsts[row] = slots[slot];
  }
  return firsts;
}

}  // namespace hg::data
