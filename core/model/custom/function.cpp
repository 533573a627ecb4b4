#include "model/custom/function.h"

#include <algorithm>
#include <cmath>

#include "graph/ops.h"
#include "model/custom/operations.h"

namespace hg {
namespace {

bool isPadded(Value lengths) { return static_cast<bool>(lengths); }

Result<Term> applyOperation(Call& call) {
  const Operation& operation = *call.traced->operation;
  Term& term = call.result;
  for (const Reference& input : call.traced->inputs) {
    call.inputs.push_back(HG_TRY(call.scope->resolve(call.place, "inputs", input)));
    term.perExample = term.perExample || call.inputs.back().perExample;
    term.crossesSteps = term.crossesSteps || call.inputs.back().crossesSteps;
  }
  term.value = HG_TRY(operation.build(call));
  HG_TRY(call.checkSize(term.shape()));
  if (operation.fold == nullptr || !call.inputs.front().known || !call.inputs.back().known) return term;
  const double number = operation.fold(*call.inputs.front().known, *call.inputs.back().known);
  if (!(std::abs(number) <= Range::kUnbounded)) return term;
  term.known = number;
  if (!term.perExample) term.value = constant(call.scope->graph(), static_cast<float>(number), {1});
  return term;
}

}  // namespace

Result<Applied> applyFunction(const TracedFunction& function, const Place& place, Scope scope) {
  Applied applied;
  int position = 0;
  for (const TracedOperation& traced : function.operations) {
    const std::string name = cat("%", position++);
    Call call{&scope, &traced, {cat(place.text, ": operation ", name, " (", traced.operation->name, ")"), place.code}};
    const Term term = HG_TRY(applyOperation(call));
    if (term.perExample) {
      applied.widest = std::max(applied.widest, elementCount(term.shape()));
      applied.multiplyAdds += call.depth * elementCount(term.shape());
    }
    scope.names.push_back(name);
    scope.terms.push_back(term);
  }
  const Term result = HG_TRY(scope.resolve({cat(place.text, ": function"), place.code}, "result", function.result));
  if (std::any_of(result.lengths.begin() + 1, result.lengths.end(), isPadded)) {
    return place.refuse("its result ", result.shape(), " has padded steps along another axis than the first; ",
                        "transpose it, or sum over that axis");
  }
  applied.result = {broadcast(result.value, withLeading(scope.batch(), result.shape())), result.lengths[0]};
  applied.crossesSteps = result.crossesSteps;
  applied.widest = std::max(applied.widest, elementCount(result.shape()));
  return applied;
}

}  // namespace hg
