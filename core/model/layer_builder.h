// What a layer's build() works with: its inputs, its weights, random numbers, and the lengths of padded sequences.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "graph/ops.h"
#include "model/lengths.h"
#include "model/model_graph.h"

namespace hg {

struct Forward;

class LayerBuilder {
 public:
  LayerBuilder(Forward& forward, int position, std::vector<Flow> flows);

  const LayerNode& node;
  /// Such as "layer 2 (dense)".
  const Place place;
  /// Their padding is zeros.
  const std::vector<Flow> inputs;
  /// Those of the output, whose padding is zeroed afterwards. They start as those of the first input.
  Value lengths;
  /// A layer under StepRule::own sets this if it gives the same for a sequence fed in pieces, with its state carried.
  bool isStreamable = false;

  bool training() const;
  /// Whether this pass may change the layer's weights and statistics.
  bool learns() const { return training() && node.trainable; }
  /// Pass::mask.
  Value realRows() const;
  /// 2 for a type that ends in "2d", and otherwise 1.
  int spatialAxes() const { return node.type.ends_with("2d") ? 2 : 1; }

  template <class... Parts>
  [[gnu::always_inline]] std::unexpected<Error> refuse(const Parts&... parts) const {
    return place.refuse(parts...);
  }
  /// Fails unless an example is [steps, channels] for one axis, or [height, width, channels] for two.
  Result<> expectSpatial(Value x, int axes) const;
  /// Notes a value that the layer makes for each example, and fails with `tooLarge` if it is past the limit.
  Result<> reserve(std::string_view what, const Shape& example) const;
  /// Adds `each` operations for every element of one example of x to the summary.
  void countFlops(Value x, int64_t each) const;
  void countFlops(int64_t count) const;

  /// Reads the weight `<owner>.<role>`, which the owner declares by this call.
  Result<Value> weight(std::string_view role, const Shape& shape, Initializer initializer = {}) const;
  /// A weight that `initializer`, `l1` and `l2` apply to. It starts from `usual`, or else at He's or Glorot's scale,
  /// whichever suits the activation.
  Result<Value> matrix(std::string_view role, const Shape& shape, double fanIn, double fanOut,
                       std::optional<Initializer> usual = {}) const;
  /// Like weight(), for a value that no gradient changes. It is as the last update() in this pass left it.
  Result<Value> statistic(std::string_view role, const Shape& shape, Initializer initializer = {}) const;
  void update(std::string_view role, Value next) const;

  /// The state `<name>.<role>` that the pass was given to start from, or else `fallback`.
  Value initialState(std::string_view role, Value fallback) const;
  /// Declares that state, by giving its value after the last step.
  void finalState(std::string_view role, Value last) const;

  /// [batch, ...]: uniform in [0, 1), and independent of every other draw. Only in training.
  Value uniform(const Shape& shape) const;
  /// Adds [batch] to the examples' losses.
  void addLoss(Value perExample) const;
  /// Fails unless x is one of the model's inputs, reshaped at most. That input's values are then checked as ids.
  Result<> expectIds(Value x, int vocabulary) const;
  /// Adds to the operations of the model's user-defined layers, and gives the total.
  int countOperations(int count) const;

  /// Changes `lengths`, if there are any.
  void changeLengths(LengthChange change);
  /// For values that are combined step by step: gives their common lengths, and has each example checked for that.
  Value commonLengths(Value a, Value b) const;

 private:
  Result<Value> declare(std::string_view role, const Shape& shape, Initializer initializer, bool isTrainable) const;

  Forward* forward_;
  int position_;
};

}  // namespace hg
