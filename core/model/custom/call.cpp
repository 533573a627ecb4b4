#include "model/custom/call.h"

#include <algorithm>
#include <utility>

#include "graph/ops.h"
#include "model/forward.h"

namespace hg {

Shape Term::shape() const { return exampleShape(value); }

Value Term::reshaped(Shape shape) const { return reshape(value, withLeading(value.size(0), std::move(shape))); }

Result<Term> Scope::resolve(const Options& options, std::string_view what, const Json& operand) const {
  if (Range{-Range::kUnbounded}.holds(operand)) {
    return Term{constant(*graph, static_cast<float>(operand.number()), {1}), false, operand.number()};
  }
  const auto found = std::ranges::find(names, operand.string());
  if (found != names.end()) return terms[found - names.begin()];
  return options.refuse(what, " holds ", quote(operand), "; give a number within ±1e38, an argument such as ",
                        quote(names[0]), ", or an earlier operation such as \"%0\"");
}

Result<int> Call::axis(const Json& value) const {
  const int rank = inputs[0].rank();
  if (Range::whole(-rank, rank - 1).holds(value)) return (value.integer() + rank) % rank;
  return options.refuse("the shape ", inputs[0].shape(), " has no axis ", quote(value),
                        "; count the axes of one example from 0, or back from -1, leaving out the batch");
}

Result<int> Call::size(std::string_view what, const Json& value, int min) const {
  const Range range = Range::whole(min, kMaxExampleSize);
  const std::optional<double> number = HG_TRY(scope->resolve(options, what, value)).known;
  if (!number) {
    return options.refuse(what, " holds ", quote(value), ", which is not known until the model runs; make a size from ",
                          "numbers and size(), with add, sub, mul, div and floor");
  }
  if (!range.holds(*number)) return options.refuse(what, " takes ", range.describe(), ", but got ", *number);
  return static_cast<int>(*number);
}

Result<Shape> Call::shape(int minSize) {
  const Json& list = options.raw("shape");
  if (!list.isArray() || sizeOf(list.items()) > kMaxTermRank) {
    return options.refuse("shape must be a list of at most ", kMaxTermRank, " sizes, but got ", quote(list));
  }
  Shape sizes;
  for (const Json& item : list.items()) sizes.push_back(HG_TRY(size("shape", item, minSize)));
  return sizes;
}

Result<> Call::checkSize(const Shape& shape) const {
  if (sizeOf(shape) <= kMaxTermRank && elementCount(shape) <= kMaxExampleSize) return {};
  return fail("tooLarge", options.place(), ": its result ", shape, " is past the limit of ", kMaxTermRank, " axes and ",
              kMaxExampleSize, " values; use smaller tensors");
}

}  // namespace hg
