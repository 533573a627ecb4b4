#include "model/custom/function.h"

#include <algorithm>
#include <cmath>

#include "graph/ops.h"
#include "model/custom/operations.h"

namespace hg {
namespace {

std::vector<Operation> allOperations() {
  std::vector<Operation> all;
  for (const auto table : {elementwiseOperations(), shapeOperations(), sumOperations()}) {
    for (const Operation& operation : table) all.push_back(operation);
  }
  return all;
}

Result<> readInputs(const Operation& operation, Call& call) {
  if (operation.maxInputs == 0) return {};
  const Json& list = call.options.raw("inputs");
  const int count = sizeOf(list.items());
  if (!list.isArray() || count < operation.minInputs || count > operation.maxInputs) {
    const std::string least = operation.minInputs < operation.maxInputs ? cat(operation.minInputs, " to ") : "";
    return call.options.refuse("inputs must be a list of ", least, operation.maxInputs, ", but got ", quote(list));
  }
  for (const Json& item : list.items())
    call.inputs.push_back(HG_TRY(call.scope->resolve(call.options, "inputs", item)));
  return {};
}

Result<Term> applyOperation(const Operation& operation, Call& call) {
  HG_TRY(readInputs(operation, call));
  Term term{HG_TRY(operation.build(call))};
  HG_TRY(call.options.finish());
  HG_TRY(call.checkSize(term.shape()));
  term.known = call.known;
  if (operation.fold != nullptr && call.inputs.front().known && call.inputs.back().known) {
    const double number = operation.fold(*call.inputs.front().known, *call.inputs.back().known);
    if (std::abs(number) <= Range::kUnbounded)
      term = {constant(*call.scope->graph, static_cast<float>(number), {1}), false, number};
  }
  term.perExample = !term.known && std::ranges::any_of(call.inputs, &Term::perExample);
  return term;
}

}  // namespace

Result<Applied> applyFunction(const Json& function, const std::string& place, Scope scope) {
  if (!function.isObject()) {
    return fail("invalidSpec", place, ": function must be traced operations, but got ", quote(function),
                "; make it with ", scope.layer != nullptr ? "defineLayer" : "defineLoss");
  }
  Options options(function, cat(place, ": function"), "invalidSpec");
  // A later version may differ in any way, so nothing else is judged first.
  if (const double version = options.number("version", Range::whole(1)); version > kFunctionVersion) {
    return fail("unsupportedVersion", options.place(), ": it has version ", version, ", but this release reads up to ",
                kFunctionVersion, "; update homegrad");
  }
  const Json& operations = options.raw("operations");
  if (!operations.isArray()) options.expect("operations", "a list");
  if (!options.has("result")) options.expect("result", "a reference such as \"%0\"");
  HG_TRY(options.finish());
  if (sizeOf(operations.items()) > kMaxOperations) {
    return fail("tooLarge", options.place(), ": it has ", sizeOf(operations.items()), " operations, past the limit of ",
                kMaxOperations, "; replace loops with operations on whole tensors");
  }

  const std::vector<Operation> table = allOperations();
  Applied applied;
  int position = 0;
  for (const Json& item : operations.items()) {
    const std::string name = cat("%", position++);
    Call call{&scope, Options(item, cat(place, ": operation ", name), "invalidSpec")};
    const Operation& operation = *HG_TRY(call.options.row("op", table));
    call.options.setPlace(cat(call.options.place(), " (", operation.name, ")"));
    const Term term = HG_TRY(applyOperation(operation, call));
    if (term.perExample) {
      applied.widest = std::max(applied.widest, elementCount(term.shape()));
      applied.multiplyAdds += call.depth * elementCount(term.shape());
    }
    scope.names.push_back(name);
    scope.terms.push_back(term);
  }
  const Term result = HG_TRY(scope.resolve(options, "result", options.raw("result")));
  applied.result = broadcast(result.value, withLeading(scope.terms[0].value.size(0), result.shape()));
  applied.widest = std::max(applied.widest, elementCount(result.shape()));
  return applied;
}

}  // namespace hg
