#include "data/score/blocks.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace hg::score {
namespace {

// The core is compiled for size, and without SIMD for the devices that lack it. So each lane is spelt out, which
// keeps it in a register.

/// So much of a block stays in the first cache while every row goes over it.
constexpr size_t kTile = 256;

static_assert(kLanes == 8);
using Lanes = std::array<double, kLanes>;

[[gnu::flatten, gnu::noinline]] void weigh(double* sums, const double* x, const double* weights, size_t count) {
  Lanes s{sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7]};
  for (const double* end = weights + count; weights != end; ++weights, x += kLanes) {
    const double w = *weights;
    s = {s[0] + (w * x[0]), s[1] + (w * x[1]), s[2] + (w * x[2]), s[3] + (w * x[3]),
         s[4] + (w * x[4]), s[5] + (w * x[5]), s[6] + (w * x[6]), s[7] + (w * x[7])};
  }
  std::memcpy(sums, s.data(), sizeof s);
}

[[gnu::flatten, gnu::noinline]] void multiply(double* sums, const double* x, const double* factors, size_t count) {
  const Lanes f{factors[0], factors[1], factors[2], factors[3], factors[4], factors[5], factors[6], factors[7]};
  for (const double* end = sums + count; sums != end; ++sums, x += kLanes) {
    *sums += (((f[0] * x[0]) + (f[1] * x[1])) + ((f[2] * x[2]) + (f[3] * x[3]))) +
             (((f[4] * x[4]) + (f[5] * x[5])) + ((f[6] * x[6]) + (f[7] * x[7])));
  }
}

}  // namespace

void addWeighted(double* sums, const double* block, size_t count, const double* weights, size_t rows, size_t stride) {
  for (size_t first = 0; first < count; first += kTile) {
    const size_t size = std::min(kTile, count - first);
    for (size_t row = 0; row < rows; ++row) {
      weigh(sums + (row * kLanes), block + (first * kLanes), weights + (row * stride) + first, size);
    }
  }
}

void addProducts(double* sums, size_t stride, const double* block, size_t count, const double* factors, size_t rows) {
  for (size_t first = 0; first < count; first += kTile) {
    const size_t size = std::min(kTile, count - first);
    for (size_t row = 0; row < rows; ++row) {
      multiply(sums + (row * stride) + first, block + (first * kLanes), factors + (row * kLanes), size);
    }
  }
}

}  // namespace hg::score
