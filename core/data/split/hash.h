// Hashes examples by their contents. Splits by hash and stored privacy budgets stand on these values, so they never
// change.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hg::data {

/// Folds some bytes into a hash.
uint64_t hashed(uint64_t hash, std::span<const uint8_t> bytes);
uint64_t hashed(uint64_t hash, uint64_t word);
uint64_t hashOfText(std::string_view text);
/// The short hash by which a privacy budget knows an example again. The lowest of them are a fair sample.
uint32_t budgetHash(std::span<const uint8_t> bytes);

/// A hash for each example, which sums up whatever has been added of it.
struct RowHasher {
  std::vector<uint64_t> hashes;

  explicit RowHasher(size_t rows) : hashes(rows) {}

  /// Takes `width` bytes for each of the examples from `first` on, so a tensor may come in slices.
  void addBytes(std::span<const uint8_t> bytes, size_t width, size_t first = 0);
  void addNumbers(std::span<const double> values);
  /// Takes each example's position among `texts`, or -1 for none.
  void addTexts(std::span<const std::string> texts, std::span<const int> codes);
  void addCodes(std::span<const int> codes);
};

/// For each example, the first with the same hash.
std::vector<int> firstCopies(std::span<const uint64_t> hashes);

}  // namespace hg::data
