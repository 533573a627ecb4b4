// The sizes of a row-major tensor.
#pragma once

#include <cstdint>
#include <vector>

namespace hg {

using Shape = std::vector<int>;

/// The product of the sizes. It saturates at 2^62, so a caller can compare it with a limit.
int64_t elementCount(const Shape& shape);

constexpr int64_t ceilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int ceilDiv(int a, int b) { return static_cast<int>(ceilDiv(int64_t{a}, int64_t{b})); }

/// A container's size as an int, which is how axes and ids are counted.
template <class Container>
constexpr int sizeOf(const Container& container) {
  return static_cast<int>(container.size());
}

}  // namespace hg
