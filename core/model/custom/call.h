// One operation of a user's function while it is built: its inputs, and strict readers for its attributes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.h"
#include "graph/graph.h"
#include "model/pass.h"

namespace hg {

class LayerBuilder;

/// The most axes that a tensor of a user's function may have.
constexpr int kMaxTermRank = 6;

/// A tensor as a user's function sees it: that of one example. The value has a hidden first axis, which is the batch,
/// or has size 1 if every example shares the tensor. No operation can name that axis, so none can mix examples.
struct Term {
  Value value;
  bool perExample = false;
  /// Set for a number that follows from shapes alone, and so may be a size.
  std::optional<double> known = {};

  Shape shape() const;
  int rank() const { return value.rank() - 1; }
  /// The value in another shape of as many elements.
  Value reshaped(Shape shape) const;
};

/// What the operations so far have made, and what the next may use.
struct Scope {
  Graph* graph;
  /// Where weights are declared; null in a loss.
  LayerBuilder* layer;
  /// The function's arguments, then the result of each operation.
  std::vector<std::string> names;
  std::vector<Term> terms;
  std::vector<std::string> weights = {};

  /// A number, or the term that a reference names. `what` is the attribute that holds it.
  Result<Term> resolve(const Options& options, std::string_view what, const Json& operand) const;
};

/// Whether a call succeeds never depends on the size of the batch, so one trial checks a function for all of them.
struct Call {
  Scope* scope;
  Options options;
  std::vector<Term> inputs = {};
  /// An operation sets this if its result follows from shapes alone.
  std::optional<double> known = {};
  /// An operation sets this if it sums over products: the terms in each element of its result.
  int64_t depth = 0;

  /// An axis of the first input, counted from the start of its visible shape.
  Result<int> axis(const Json& value) const;
  /// The attribute `axis`.
  Result<int> axis() { return axis(options.raw("axis")); }
  /// A whole number from `min`, given outright or as a reference to a known term.
  Result<int> size(std::string_view what, const Json& value, int min) const;
  Result<int> size(std::string_view name, int min) { return size(name, options.raw(name), min); }
  /// The attribute `shape`.
  Result<Shape> shape(int minSize);
  /// Fails with `tooLarge` if a result of this shape would be past the limits.
  Result<> checkSize(const Shape& shape) const;
};

}  // namespace hg
