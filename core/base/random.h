// Seeded random numbers that are the same on every machine. They are not fit for secrets.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace hg {

/// What a stream of numbers is for. Saved models depend on these values, so they never change.
enum class RandomUse : uint8_t { weights = 1, shuffle = 2, split = 3, doctor = 4, layers = 16, streams = 17 };

/// SplitMix64. Each (seed, use, index) is a stream of its own, so no generator's state needs saving.
class Random {
 public:
  Random(uint64_t seed, RandomUse use, uint64_t index)
      : state_(mix(mix(mix(seed + kIncrement) + static_cast<uint64_t>(use)) + index)) {}

  uint64_t next() { return mix(state_ += kIncrement); }
  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  /// Uniform over the whole numbers below `bound`.
  int below(int bound) { return static_cast<int>(uniform() * bound); }

  /// Fisher-Yates. std::shuffle differs between standard libraries.
  void shuffle(std::vector<int>& items) {
    for (int i = static_cast<int>(items.size()) - 1; i > 0; --i) std::swap(items[i], items[below(i + 1)]);
  }

 private:
  static constexpr uint64_t kIncrement = 0x9e3779b97f4a7c15;

  static uint64_t mix(uint64_t z) {
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
    return z ^ (z >> 31U);
  }

  uint64_t state_;
};

}  // namespace hg
