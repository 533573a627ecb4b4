// A network's named weights, and the values that they start from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"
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
  bool operator==(const Initializer&) const = default;
};

/// The value of an `initializer` option, whose scale may wait for the shape of a weight.
struct InitializerOption {
  static constexpr const char* kTypeScript = "Initializer";

  Initializer fixed = {};
  /// If above zero, the variance is `gain / fan`: the fan is the inputs of a unit, or their mean with its outputs.
  double gain = 0;
  bool isMeanFan = false;

  Initializer forFans(double fanIn, double fanOut) const;
  bool operator==(const InitializerOption&) const = default;

  Result<> read(const Json& json, std::string_view name, const Place& place);
  static Json write() { return {}; }
};

/// The options of every layer with a matrix, a kernel or a table.
struct MatrixOptions {
  std::optional<InitializerOption> initializer = {};
  double l1 = 0;
  double l2 = 0;

  void declare(Fields& f);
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
