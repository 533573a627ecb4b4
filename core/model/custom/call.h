// One operation of a user's function while it is built: its inputs, and checks of its attributes against them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.h"
#include "model/pass.h"
#include "model/traced_function.h"

namespace hg {

class LayerBuilder;

/// For each visible axis of a tensor, its lengths if it runs along padded steps. It has room for a result that is one
/// axis past the limit.
using AxisLengths = std::array<Value, kMaxTermRank + 1>;

/// A tensor as a user's function sees it: that of one example. The value has a hidden first axis, which is the batch,
/// or has size 1 if every example shares the tensor. No operation can name that axis, so none can mix examples.
struct Term {
  Value value;
  bool perExample = false;
  /// Set for a number that follows from shapes alone, and so may be a size. If it is perExample, it follows from a
  /// number of steps: this counts the padding, and the value does not.
  std::optional<double> known = {};
  /// Padding repeats the first step, so that whatever is finite at the real steps is finite there, with its gradient.
  AxisLengths lengths = {};
  /// Whether it depends on other steps than its own, or on their number.
  bool crossesSteps = false;

  Shape shape() const { return exampleShape(value); }
  int rank() const { return value.rank() - 1; }
  /// The value with its padding replaced along some of its axes, counted with the hidden one.
  Value filled(const std::vector<int>& axes, float filling) const;
  /// The value in another shape of as many elements.
  Value reshaped(const Shape& shape) const;
};

/// An argument of a function.
Term argumentTerm(const Flow& flow);

/// x with copies of the first step in the padding of each axis. They pass no gradient.
Value repeatFirstStep(Value x, const AxisLengths& lengths);

/// The mean over some axes of the value, counted with the hidden one, leaving out any padding.
Value meanOfReal(const Term& term, const std::vector<int>& axes, bool keepAxes);

/// What the operations so far have made, and what the next may use.
struct Scope {
  /// Where weights are declared; null in a loss.
  LayerBuilder* layer;
  /// The function's arguments, then the result of each operation.
  std::vector<std::string> names;
  std::vector<Term> terms;
  std::vector<std::string> weights = {};

  Graph& graph() const { return *terms[0].value.graph(); }
  int batch() const { return terms[0].value.size(0); }
  /// A number, or the term that a reference names. `what` is the attribute that holds it.
  Result<Term> resolve(const Place& place, std::string_view what, const Reference& operand) const;
};

/// Whether a call succeeds never depends on the size of the batch, so one trial checks a function for all of them.
struct Call {
  Scope* scope;
  const TracedOperation* traced;
  Place place;
  std::vector<Term> inputs = {};
  /// What an operation knows of its result, beside the value that it returns.
  Term result = {};
  /// An operation sets this if it sums over products: the terms in each element of its result.
  int64_t depth = 0;

  template <class... Parts>
  [[gnu::always_inline]] std::unexpected<Error> refuse(const Parts&... parts) const {
    return place.refuse(parts...);
  }
  /// For an operation that cannot give each padded sequence what it would give it alone.
  std::unexpected<Error> refusePadding() const;

  /// An axis of the first input, counted from the start of its visible shape.
  Result<int> axis(int given) const;
  /// The attribute `axis`.
  Result<int> axis() const { return axis(traced->axis); }
  /// A whole number from `min`, given outright or as a reference to a known term. It may be a padded sequence's number
  /// of steps only if there is a place for its `lengths`.
  Result<int> size(std::string_view what, const Reference& given, int min, Value* lengths = nullptr) const;
  /// The attribute `shape`. A size that is a number of steps gives that axis of the result its lengths.
  Result<Shape> shape(int minSize);
  /// Fails with `tooLarge` if a result of this shape would be past the limits.
  Result<> checkSize(const Shape& shape) const;
  /// For an axis of the result, or one that is summed over: the lengths that the inputs have there, if any. `axes` has
  /// that axis of each input, or a negative number for one that lacks it. Fails if one has steps there but no lengths.
  Result<Value> pairAxis(const std::vector<int>& axes);
  /// Pairs the axes of all inputs with those of the result, counted from the last.
  Result<> pairAxes();
};

}  // namespace hg
