// A network's named weights, and the values that they start from.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/shape.h"

namespace hg {

/// Values are `centre + spread * draw`.
struct Initializer {
  /// Uniform from -1 to 1; standard normal; or a matrix of [the other axes, the last axis] that keeps lengths.
  enum class Draw : uint8_t { uniform, normal, orthogonal };

  double centre = 0;
  double spread = 0;
  Draw draw = Draw::uniform;

  /// Keeps the variance through a layer whose activation silences half of its outputs.
  static Initializer he(double fanIn);
  static Initializer glorot(double fanIn, double fanOut);
  /// Reads the value of an `initializer` option. Fails with `invalidSpec`, naming `place`.
  static Result<Initializer> parse(const Json& spec, const std::string& place, double fanIn, double fanOut);
};

struct Weight {
  std::string name;
  Shape shape;
  Initializer initializer;
  /// The name of the layer that owns it.
  std::string layer = {};
  /// False for running statistics, and in a layer that the spec freezes.
  bool trainable = true;
};

/// The first values of the weight at `position` in a network's list.
std::vector<float> initialValues(const Weight& weight, uint64_t seed, int position);

}  // namespace hg
