#include "nn/weight.h"

#include <cmath>

#include "base/random.h"

namespace hg {

Initializer Initializer::he(int fanIn) { return {.spread = std::sqrt(6.0 / fanIn)}; }

Initializer Initializer::glorot(int fanIn, int fanOut) { return {.spread = std::sqrt(6.0 / (fanIn + fanOut))}; }

std::vector<float> initialValues(const Weight& weight, uint64_t seed, int position) {
  Random random(seed, RandomUse::weights, position);
  const auto [centre, spread] = weight.initializer;
  std::vector<float> values(static_cast<size_t>(elementCount(weight.shape)));
  for (float& value : values) value = static_cast<float>(centre + (spread * ((2 * random.uniform()) - 1)));
  return values;
}

}  // namespace hg
