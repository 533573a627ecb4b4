#include "model/noise.h"

#include <utility>

#include "base/random.h"
#include "graph/ops.h"

namespace hg {
namespace {

// The hash is a Feistel network on two words of 12 bits, the most whose square float32 holds. A word is kept as a
// fraction, a multiple of 1 / kWord, so that dropping the whole part does what overflow does for an integer.
constexpr int kWord = kRandomKeyBound;
constexpr double kUnit = 1.0 / kWord;
/// The round at which the row joins the state. Earlier rounds are the same for the whole batch.
constexpr int kRowRound = 3;

Value fraction(Value x) { return x - floor(x); }

/// The low and the high word of a whole number below 2^24.
std::pair<Value, Value> words(Value number) { return {fraction(number * kUnit), floor(number * kUnit) * kUnit}; }

/// Each element's row-major position.
Value positions(Graph& graph, const Shape& shape) {
  Value position = constant(graph, 0, shape);
  for (int axis = sizeOf(shape) - 1, stride = 1; axis >= 0; stride *= shape[axis--]) {
    if (shape[axis] > 1) position = position + (iota(graph, shape, axis) * stride);
  }
  return position;
}

}  // namespace

std::array<float, kRandomKeys> randomKeys(uint64_t seed, uint64_t step) {
  Random random(seed, RandomUse::layers, step);
  std::array<float, kRandomKeys> keys{};
  for (float& key : keys) key = static_cast<float>(random.below(kWord));
  return keys;
}

Value uniformNoise(Value keys, int stream, const Shape& shape) {
  Shape example = shape;
  example[0] = 1;
  Shape rows(shape.size(), 1);
  rows[0] = shape[0];
  auto [a, b] = words(positions(*keys.graph(), example));
  Random offsets(0, RandomUse::streams, stream);
  for (int round = 0; round < kRandomKeys; ++round) {
    if (round == kRowRound) {
      const auto [low, high] = words(positions(*keys.graph(), rows));
      a = fraction(a + low);
      b = b + high;
    }
    const Value key = (reshape(slice(keys, 0, round, 1), {}) + offsets.below(kWord)) * kUnit;
    const Value middle = floor(a * a * 0x1p20) * kUnit;  // The square without its lowest four bits.
    b = std::exchange(a, fraction(b + key + middle));
  }
  return a + (b * kUnit);
}

// Formula 26.2.23 of Abramowitz and Stegun, on the nearer tail.
Value normalFromUniform(Value uniform) {
  const Value isLow = less(uniform, 0.5);
  const Value tail = select(isLow, uniform + 0x1p-25, (1 - uniform) - 0x1p-25);
  const Value t = sqrt(log(tail) * -2);
  const Value magnitude =
      t - ((2.515517 + (t * (0.802853 + (t * 0.010328)))) / (1 + (t * (1.432788 + (t * (0.189269 + (t * 0.001308)))))));
  return select(isLow, -magnitude, magnitude);
}

}  // namespace hg
