// Walks a spec's layers and builds their part of a graph. The same walk checks a spec and finds its weights.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.h"
#include "graph/graph.h"
#include "nn/activations.h"
#include "nn/weight.h"

namespace hg {

constexpr int kMaxLayers = 256;
constexpr int kMaxNameBytes = 128;
constexpr int64_t kMaxParameters = int64_t{1} << 26;
/// The most values that one example may have, at the input or after any layer.
constexpr int kMaxExampleSize = 1 << 24;

/// One forward pass in the making.
class Forward {
 public:
  /// Applies a JSON list of layers to x, [batch, ...]. Fails with `invalidSpec` or `tooLarge`, naming the layer.
  Result<Value> apply(const Json& layers, Value x);

  /// The weights met so far, in order.
  const std::vector<Weight>& weights() const { return weights_; }
  /// The most values that an example has had after any layer.
  int64_t widest() const { return widest_; }

 private:
  friend struct Layer;

  Result<Value> applyLayer(const Json& spec, Value x);

  std::vector<Weight> weights_;
  std::vector<std::string> names_;
  std::map<std::string_view, int> countOfType_;
  int64_t parameters_ = 0;
  int64_t widest_ = 1;
};

/// What a layer's function works with. It reads its options, calls options.finish(), and then builds.
struct Layer {
  Forward* forward;
  Graph* graph;
  Options options;
  std::string name = {};
  /// Applied after the function returns; null for none.
  const Activation* activation = nullptr;

  /// Declares and reads the weight `<name>.<role>`.
  Result<Value> weight(std::string_view role, const Shape& shape, Initializer initializer = {}) const;
  /// He's or Glorot's, whichever suits the activation.
  Initializer scaledInitializer(int fanIn, int fanOut) const;
};

/// The shape of one example of a batch.
Shape exampleShape(Value batch);

}  // namespace hg
