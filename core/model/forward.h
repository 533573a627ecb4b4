// Walks a spec's layers and builds their part of a graph. The same walk checks a spec and finds its weights.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.h"
#include "graph/graph.h"
#include "model/activations.h"
#include "model/pass.h"
#include "model/weight.h"

namespace hg {

constexpr int kMaxLayers = 256;
/// Blocks inside blocks.
constexpr int kMaxNesting = 8;
constexpr int kMaxNameBytes = 128;
constexpr int64_t kMaxParameters = int64_t{1} << 26;
/// The most values and axes that one example may have, at the input or after any layer.
constexpr int kMaxExampleSize = 1 << 24;
constexpr int kMaxExampleRank = 4;

struct Layer;

/// One forward pass in the making, with what it has met so far.
struct Forward {
  Forward(Value x, const Pass& given);

  /// Applies a JSON list of layers to x, [batch, ...], inside a block or at the top. Fails with `invalidSpec` or
  /// `tooLarge`, naming the layer.
  Result<Value> apply(const Json& specs, Value x, const Layer* block = nullptr);

  Value input;
  Pass pass;
  Forwarded result;
  std::vector<Weight> weights;
  std::vector<LayerSummary> layers;
  int64_t parameters = 0;
  /// The most values that an example has had, after a layer or inside one.
  int64_t widest;
  /// The smallest vocabulary of any embedding.
  int vocabulary = 0;
  /// The streams of random numbers drawn.
  int streams = 0;
  /// The time steps of all recurrences.
  int unrolled = 0;
  /// The operations of all user-defined layers.
  int traced = 0;
};

/// What a layer's function works with. It reads its options, calls options.finish(), and then builds.
struct Layer {
  Forward* forward;
  Graph* graph;
  Options options;
  /// Its position in Forward::layers.
  int index = 0;
  std::string name = {};
  /// Applied after the function returns; null for none.
  const Activation* activation = nullptr;
  double l1 = 0;
  double l2 = 0;

  bool training() const { return forward->pass.training; }
  LayerSummary& summary() const { return forward->layers[index]; }
  /// Whether this pass may change the layer's weights and statistics.
  bool learns() const { return training() && summary().trainable; }

  /// Declares and reads the weight `<name>.<role>`.
  Result<Value> weight(std::string_view role, const Shape& shape, Initializer initializer = {}) const;
  /// Like weight(), for a value that no gradient changes. A layer sets its next value with update().
  Result<Value> state(std::string_view role, const Shape& shape, Initializer initializer) const;
  void update(std::string_view role, Value next) const;

  /// Reads `initializer`, `l1` and `l2`. A layer that calls matrix() calls this before options.finish().
  void readMatrixOptions();
  /// A weight that those options apply to. With no `initializer` option it starts from `usual`.
  Result<Value> matrix(std::string_view role, const Shape& shape, double fanIn, double fanOut,
                       std::optional<Initializer> usual = {});
  /// He's or Glorot's, whichever suits the activation.
  Initializer scaledInitializer(double fanIn, double fanOut) const;

  /// Notes a value that the layer makes for each example, and fails with `tooLarge` if it is past the limit.
  Result<> reserve(std::string_view what, const Shape& example) const;
  /// Adds `each` operations for every element of one example of x to the summary.
  void countFlops(Value x, int64_t each) const;
  /// [batch, ...]: uniform in [0, 1), and independent of every other draw. Only in training.
  Value uniform(const Shape& shape) const;
};

/// The shape of one example of a batch.
Shape exampleShape(Value batch);
/// The shape of as many examples as `batch` has.
Shape batchShape(Value batch, Shape example);

}  // namespace hg
