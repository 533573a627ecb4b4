#include "model/custom/call.h"

#include <algorithm>

#include "model/layer_builder.h"
#include "model/padding.h"

namespace hg {

Value Term::reshaped(const Shape& shape) const { return reshape(value, batchShape(value, shape)); }

Value Term::filled(const std::vector<int>& axes, float filling) const {
  Value x = value;
  for (const int axis : axes) x = fillPadding(x, lengths[axis - 1], filling, axis);
  return x;
}

Term argumentTerm(const Flow& flow) {
  const AxisLengths lengths{flow.lengths};
  return {.value = repeatFirstStep(flow.value, lengths), .perExample = true, .lengths = lengths};
}

Value repeatFirstStep(Value x, const AxisLengths& lengths) {
  for (int axis = 1; axis < x.rank(); ++axis) {
    if (lengths[axis - 1]) x = select(realSteps(x, lengths[axis - 1], axis), x, stopGradient(slice(x, axis, 0, 1)));
  }
  return x;
}

Value meanOfReal(const Term& term, const std::vector<int>& axes, bool keepAxes) {
  Value sum = reduceSum(term.filled(axes, 0), axes, keepAxes);
  double count = 1;
  for (const int axis : axes) {
    if (const Value lengths = term.lengths[axis - 1]) {
      sum = sum / alongBatch(lengths, sum);
    } else {
      count *= term.value.size(axis);
    }
  }
  return sum * (1 / count);
}

Result<Term> Scope::resolve(const Place& place, std::string_view what, const Reference& operand) const {
  if (operand.number) return Term{constant(graph(), static_cast<float>(*operand.number), {1}), false, operand.number};
  const auto found = std::ranges::find(names, operand.name);
  if (found != names.end()) return terms[found - names.begin()];
  return place.refuse(what, " holds ", quote(operand.name), "; give a number, an argument such as ", quote(names[0]),
                      ", or an earlier operation such as \"%0\"");
}

std::unexpected<Error> Call::refusePadding() const {
  return refuse("would mix the steps of a sequence with its padding; along the steps use only arithmetic, sums, ",
                "softmax and products, or leave out lengths");
}

Result<int> Call::axis(int given) const {
  const int rank = inputs[0].rank();
  if (given >= -rank && given < rank) return (given + rank) % rank;
  return refuse("the shape ", inputs[0].shape(), " has no axis ", given,
                "; count the axes of one example from 0, or back from -1, leaving out the batch");
}

Result<int> Call::size(std::string_view what, const Reference& given, int min, Value* lengths) const {
  const Range range = Range::whole(min, kMaxExampleSize);
  const Term term = HG_TRY(scope->resolve(place, what, given));
  if (!term.known) {
    return refuse(what, " holds ", quote(given.name), ", which is not known until the model runs; make a size from ",
                  "numbers and size(), with add, sub, mul, div and floor");
  }
  if (!range.holds(*term.known)) return refuse(what, " takes ", range.describe(), ", but got ", *term.known);
  if (term.perExample) {
    const auto hasThem = [&](const Term& other) { return std::ranges::contains(other.lengths, term.value); };
    if (lengths == nullptr || std::ranges::none_of(scope->terms, hasThem)) return refusePadding();
    *lengths = term.value;
  }
  return static_cast<int>(*term.known);
}

Result<Shape> Call::shape(int minSize) {
  Shape sizes;
  for (const Reference& item : traced->shape) {
    sizes.push_back(HG_TRY(size("shape", item, minSize, &result.lengths[sizes.size()])));
  }
  return sizes;
}

Result<> Call::checkSize(const Shape& shape) const {
  if (sizeOf(shape) <= kMaxTermRank && elementCount(shape) <= kMaxExampleSize) return {};
  return fail("tooLarge", place.text, ": its result ", shape, " is past the limit of ", kMaxTermRank, " axes and ",
              kMaxExampleSize, " values; use smaller tensors");
}

Result<Value> Call::pairAxis(const std::vector<int>& axes) {
  Value common;
  int steps = 1;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (axes[i] < 0) continue;
    steps = std::max(steps, inputs[i].shape()[axes[i]]);
    // A loss has only the lengths of its output.
    const Value own = inputs[i].lengths[axes[i]];
    if (own) common = scope->layer != nullptr ? scope->layer->commonLengths(common, own) : own;
  }
  for (size_t i = 0; common && i < inputs.size(); ++i) {
    if (axes[i] < 0) continue;
    const bool hasSteps = inputs[i].shape()[axes[i]] == steps;
    if (inputs[i].lengths[axes[i]] ? hasSteps : !hasSteps || steps == 1) continue;
    // What all examples share has a value for each position.
    if (inputs[i].perExample) return refusePadding();
    result.crossesSteps = true;
  }
  return common;
}

Result<> Call::pairAxes() {
  int rank = 0;
  for (const Term& input : inputs) rank = std::max(rank, input.rank());
  for (int axis = 0; axis < rank; ++axis) {
    std::vector<int> axes;
    for (const Term& input : inputs) axes.push_back(axis - rank + input.rank());
    result.lengths[axis] = HG_TRY(pairAxis(axes));
  }
  return {};
}

}  // namespace hg
