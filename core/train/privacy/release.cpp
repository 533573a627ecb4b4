#include "train/privacy/release.h"

#include <cmath>
#include <numbers>

#include "base/result.h"

namespace hg::privacy {

std::vector<double> withNoise(std::span<const double> values, double deviation, std::span<const uint64_t> entropy) {
  require(deviation > 0 && entropy.size() == 2 * values.size(), "each value gets noise from two random words");
  const auto uniform = [&](size_t i) { return (static_cast<double>(entropy[i]) + 0.5) * 0x1p-64; };
  const double grid = std::ldexp(1, std::ilogb(deviation) - 10);
  std::vector<double> noisy;
  noisy.reserve(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const double radius = std::sqrt(-2 * std::log(uniform(2 * i)));
    const double normal = radius * std::cos(2 * std::numbers::pi * uniform((2 * i) + 1));
    noisy.push_back(std::round((values[i] + (deviation * normal)) / grid) * grid);
  }
  return noisy;
}

}  // namespace hg::privacy
