// Random numbers on the device. Each is a keyed hash of its position, so no state is kept and gradients can draw it
// again. Every step of the hash is exact in float32, so all back ends draw the same numbers.
#pragma once

#include <array>
#include <cstdint>

#include "graph/graph.h"

namespace hg {

constexpr int kRandomKeys = 8;
constexpr int kRandomKeyBound = 4096;

/// One step's keys: whole numbers below the bound. No two steps of a model's life should share a `step`.
std::array<float, kRandomKeys> randomKeys(uint64_t seed, uint64_t step);

/// [batch, ...]: multiples of 2^-24, uniform in [0, 1). The streams of one step are independent. Neither the batch nor
/// one of its rows may have more than 2^24 elements.
Value uniformNoise(Value keys, int stream, const Shape& shape);

/// The standard normal quantile of uniformNoise(), to within 5e-4.
Value normalFromUniform(Value uniform);

}  // namespace hg
