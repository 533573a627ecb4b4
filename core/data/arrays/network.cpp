#include "data/arrays/network.h"

#include <algorithm>

namespace hg::arrays {
namespace {

/// The shortest side that convolutions are used on by default.
constexpr int kLeastSide = 8;
constexpr int kMostAxes = 4;
constexpr int kUnits = 64;

void addDense(Json& layers, bool hasDropout) {
  layers.push(Json::object({{"type", "dense"}, {"units", kUnits}, {"activation", "relu"}}));
  if (hasDropout) layers.push(Json::object({{"type", "dropout"}, {"rate", 0.1}}));
}

void addConvolutions(Json& layers, bool isImage, int side) {
  int filters = 16;
  do {
    layers.push(Json::object({{"type", isImage ? "conv2d" : "conv1d"},
                              {"kernel", isImage ? 3 : 5},
                              {"filters", filters},
                              {"padding", "same"},
                              {"activation", "relu"}}));
    layers.push(Json::object({{"type", isImage ? "maxPool2d" : "maxPool1d"}, {"size", 2}}));
    filters = std::min(kUnits, 2 * filters);
    side /= 2;
  } while (side >= kLeastSide);
}

}  // namespace

Result<InputLayout> layoutOf(const Shape& example, bool isBytes) {
  const int axes = sizeOf(example);
  if (axes > kMostAxes) {
    return fail("tooLarge", "an example has ", axes, " axes, and may have ", kMostAxes, "; reshape the inputs");
  }
  if (axes < 2) return InputLayout{axes == 0 ? Shape{1} : example};
  const int first = example[0];
  const int second = example[1];
  if (axes == 2) {
    const bool isImage = std::min(first, second) >= kLeastSide && (isBytes || first == second);
    return InputLayout{isImage ? Shape{first, second, 1} : example, 1, isBytes && isImage};
  }
  if (axes == 3 && first <= 4 && example[2] > 4) {
    return InputLayout{{second, example[2], first}, second * example[2], isBytes && first == 1};
  }
  return InputLayout{example, 1, isBytes};
}

Result<Json> bodyFor(const Shape& input, std::optional<Network> network, bool hasDropout) {
  const bool isImage = input.size() == 3;
  const int side = isImage ? std::min(input[0], input[1]) : input.size() == 2 ? input[0] : 0;
  const bool hasConvolutions = network ? network == Network::cnn : side >= kLeastSide;
  if (hasConvolutions && side < 2) {
    return fail("invalidOption", "a cnn needs images or sequences but an example is ", input, "; use mlp");
  }
  Json layers = Json::array();
  if (hasConvolutions) addConvolutions(layers, isImage, side);
  layers.push(Json::object({{"type", "flatten"}}));
  addDense(layers, hasDropout);
  if (!hasConvolutions) addDense(layers, hasDropout);
  return layers;
}

}  // namespace hg::arrays
