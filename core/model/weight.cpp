#include "model/weight.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/options.h"
#include "base/random.h"
#include "base/series.h"

namespace hg {
namespace {

using Draw = Initializer::Draw;

/// An initialiser whose variance is `gain / fan`, where the fan is the inputs of a unit or their mean with its outputs.
struct Scaled {
  std::string_view name;
  Draw draw;
  double gain;
  bool meanFan = false;
};

constexpr std::array kScaled{
    Scaled{"heUniform", Draw::uniform, 2},           Scaled{"heNormal", Draw::normal, 2},
    Scaled{"glorotUniform", Draw::uniform, 1, true}, Scaled{"glorotNormal", Draw::normal, 1, true},
    Scaled{"lecunUniform", Draw::uniform, 1},        Scaled{"lecunNormal", Draw::normal, 1},
    Scaled{"orthogonal", Draw::orthogonal, 0},       Scaled{"zeros", Draw::uniform, 0},
};

/// Keeps every draw finite in float32.
constexpr double kMaxScale = 1e6;

Result<Initializer> parseObject(const Json& spec, const std::string& place) {
  Options options(spec, cat(place, ": initializer"), "invalidSpec");
  const int type = HG_TRY(options.choice("type", {"uniform", "normal", "constant"}));
  Initializer initializer;
  if (type == 0) initializer = {.spread = options.number("limit", {0, kMaxScale})};
  if (type == 1) initializer = {.spread = options.number("stddev", {0, kMaxScale}), .draw = Draw::normal};
  if (type == 2) initializer = {.centre = options.number("value", {-kMaxScale, kMaxScale})};
  HG_TRY(options.finish());
  return initializer;
}

double signedUniform(Random& random) { return (2 * random.uniform()) - 1; }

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

Result<Initializer> Initializer::parse(const Json& spec, const std::string& place, double fanIn, double fanOut) {
  if (spec.isObject()) return parseObject(spec, place);
  const Json option = Json::object({{"initializer", spec}});
  const Scaled* scaled = HG_TRY(Options(option, place, "invalidSpec").row("initializer", kScaled));
  if (scaled->draw == Draw::orthogonal) return Initializer{.spread = 1, .draw = Draw::orthogonal};
  const double varianceOfDraw = scaled->draw == Draw::uniform ? 1.0 / 3 : 1;
  const double fan = scaled->meanFan ? (fanIn + fanOut) / 2 : fanIn;
  return Initializer{.spread = std::sqrt(scaled->gain / varianceOfDraw / fan), .draw = scaled->draw};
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
  for (float& value : values) {
    value = static_cast<float>(centre + (spread * (draw == Draw::normal ? normal(random) : signedUniform(random))));
  }
  return values;
}

}  // namespace hg
