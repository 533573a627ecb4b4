#include "model/weight.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "base/series.h"

namespace hg {
namespace {

using Draw = Initializer::Draw;

struct NamedInitializer {
  std::string_view name;
  InitializerOption option;
};

constexpr Initializer kNormal{.draw = Draw::normal};
constexpr auto kNamed = std::to_array<NamedInitializer>({
    {"heUniform", {{}, 2}},
    {"heNormal", {kNormal, 2}},
    {"glorotUniform", {{}, 1, true}},
    {"glorotNormal", {kNormal, 1, true}},
    {"lecunUniform", {{}, 1}},
    {"lecunNormal", {kNormal, 1}},
    {"orthogonal", {{.spread = 1, .draw = Draw::orthogonal}}},
    {"zeros", {}},
});

/// An initialiser that is given as an object.
struct Distribution {
  /// Keeps every draw finite in float32.
  static constexpr double kMaxScale = 1e6;
  static constexpr std::array kTypes{"uniform", "normal", "constant"};

  Initializer initializer;

  void declare(Fields& f) {
    int type = 0;
    f.tag("type", type, kTypes);
    if (type == 0) f.add("limit", initializer.spread).range(0, kMaxScale).required();
    if (type == 1) f.add("stddev", initializer.spread).range(0, kMaxScale).required();
    if (type == 2) f.add("value", initializer.centre).range(-kMaxScale, kMaxScale).required();
    if (type == 1) initializer.draw = Draw::normal;
  }
};

[[gnu::flatten, gnu::always_inline]] inline double signedUniform(Random& random) { return (2 * random.uniform()) - 1; }

/// Marsaglia's polar method.
double normal(Random& random) {
  while (true) {
    const double u = signedUniform(random);
    const double v = signedUniform(random);
    const double square = (u * u) + (v * v);
    if (square > 0 && square < 1) return u * std::sqrt(-2 * logarithm(square) / square);
  }
}

/// Gram-Schmidt on normal draws. The rows are orthonormal, or the columns if there are fewer of those.
std::vector<double> orthogonalMatrix(Random& random, size_t rows, size_t columns) {
  std::vector<double> matrix(rows * columns);
  std::vector<std::vector<double>> basis;
  while (basis.size() < std::min(rows, columns)) {
    std::vector<double> next(std::max(rows, columns));
    const auto dot = [&](const std::vector<double>& other) {
      return std::inner_product(next.begin(), next.end(), other.begin(), 0.0);
    };
    for (double& value : next) value = normal(random);
    for (const std::vector<double>& earlier : basis) {
      const double overlap = dot(earlier);
      for (size_t i = 0; i < next.size(); ++i) next[i] -= overlap * earlier[i];
    }
    const double length = std::sqrt(dot(next));
    for (size_t i = 0; i < next.size(); ++i) {
      next[i] /= length;
      matrix[rows < columns ? (basis.size() * columns) + i : (i * columns) + basis.size()] = next[i];
    }
    basis.push_back(std::move(next));
  }
  return matrix;
}

}  // namespace

Initializer Initializer::he(double fanIn) { return {.spread = std::sqrt(6 / fanIn)}; }

Initializer Initializer::glorot(double fanIn, double fanOut) { return {.spread = std::sqrt(6 / (fanIn + fanOut))}; }

Initializer InitializerOption::forFans(double fanIn, double fanOut) const {
  if (gain == 0) return fixed;
  const double varianceOfDraw = fixed.draw == Draw::uniform ? 1.0 / 3 : 1;
  const double fan = isMeanFan ? (fanIn + fanOut) / 2 : fanIn;
  return {.spread = std::sqrt(gain / varianceOfDraw / fan), .draw = fixed.draw};
}

Result<> InitializerOption::read(const Json& json, std::string_view name, const Place& place) {
  if (json.isObject()) {
    fixed = HG_TRY(readAs<Distribution>(json, {cat(place.text, ": ", name), place.code})).initializer;
    return {};
  }
  const auto named = std::ranges::find(kNamed, json.string(), &NamedInitializer::name);
  if (named == kNamed.end()) {
    return place.refuse("unknown ", name, " ", quote(json), "; ", suggest(json.string(), schema::namesOf(kNamed)));
  }
  *this = named->option;
  return {};
}

void MatrixOptions::declare(Fields& f) {
  f.add("initializer", initializer)
      .help(
          "How its matrices start. Default: `heUniform` before an activation of the ReLU family, and otherwise "
          "`glorotUniform`.");
  f.add("l1", l1).range(0).help("Adds `l1 · Σ abs(w)` to the training loss.");
  f.add("l2", l2).range(0).help("Adds `l2 · Σ w²` to the training loss.");
}

std::vector<float> initialValues(const Weight& weight, uint64_t seed, int position) {
  Random random(seed, RandomUse::weights, position);
  const auto [centre, spread, draw] = weight.initializer;
  std::vector<float> values(static_cast<size_t>(elementCount(weight.shape)));
  if (draw == Draw::orthogonal) {
    const size_t columns = weight.shape.back();
    const std::vector<double> matrix = orthogonalMatrix(random, values.size() / columns, columns);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(centre + (spread * matrix[i]));
    return values;
  }
  // A first model is made before the engine has optimised anything, when each call in this loop would count.
  for (float *value = values.data(), *end = value + values.size(); value != end; ++value) {
    *value = static_cast<float>(centre + (spread * (draw == Draw::normal ? normal(random) : signedUniform(random))));
  }
  return values;
}

}  // namespace hg
