#include "model/traced_function.h"

#include <utility>

#include "model/custom/operations.h"
#include "model/limits.h"

namespace hg {
namespace {

constexpr int kMaxWeightNameBytes = 64;
constexpr double kMaxExponent = 64;

std::vector<const Operation*> allOperations() {
  std::vector<const Operation*> all;
  for (const auto table : {sourceOperations(), elementwiseOperations(), shapeOperations(), sumOperations()}) {
    for (const Operation& operation : table) all.push_back(&operation);
  }
  return all;
}

/// A function's own fields. Its operations are read one by one, so that each is named in its errors.
struct Header {
  int version = 0;
  std::optional<int> inputs;
  std::vector<Json> operations;
  Reference result;

  void declare(Fields& f) {
    f.requireAll();
    f.add("version", version).range(1);
    f.add("inputs", inputs).range(1, kMaxPorts);
    f.add("operations", operations);
    f.add("result", result);
  }
};

}  // namespace

Result<> Reference::read(const Json& json, std::string_view key, const Place& place) {
  if (Range{-Range::kUnbounded}.holds(json)) number = json.number();
  name = json.string();
  if (number || json.isString()) return {};
  return place.mustBe(key, R"(a number within ±1e38, or a reference such as "%0")", json);
}

void TracedOperation::declare(Fields& f) {
  f.tag("op", operation, allOperations());
  const auto takes = [&](TracedAttribute attribute) { return (operation->attributes & attribute) != 0; };
  if (operation->maxInputs > 0) f.add("inputs", inputs).length(operation->minInputs, operation->maxInputs).required();
  if (takes(kNameAndStart)) f.add("name", name).length(1, kMaxWeightNameBytes).required();
  if (takes(kShape)) f.add("shape", shape).length(0, kMaxTermRank).required();
  if (takes(kNameAndStart)) f.add("initializer", initializer);
  if (takes(kValues)) f.add("values", values).range(-Range::kUnbounded).length(1, kMaxParts).required();
  if (takes(kSize)) f.add("size", size).required();
  if (takes(kAxis)) f.add("axis", axis).required();
  if (takes(kAxes)) f.add("axes", axes);
  if (takes(kKeepAxes)) f.add("keepAxes", keepAxes);
  if (takes(kBounds)) f.add("start", start).required();
  if (takes(kBounds)) f.add("end", end);
  if (takes(kMargins)) f.add("before", before).required();
  if (takes(kMargins)) f.add("after", after).required();
  if (takes(kExponent)) f.add("exponent", exponent).range(-kMaxExponent, kMaxExponent).required();
  if (takes(kFormula)) f.add("formula", formula).required();
}

// JSON leaves out a JavaScript function that was never traced, so a missing one is read too, to name that cure.
void TracedFunction::addTo(Fields& f) {
  f.add("function", *this).required().byDefault({}).help("The function, as it was traced.");
}

Result<> TracedFunction::read(const Json& json, std::string_view key, const Place& place) {
  if (!json.isObject()) {
    return place.refuse(key, " must be traced operations, but got ", quote(json),
                        "; make it with defineLayer or defineLoss");
  }
  const Place inside{cat(place.text, ": ", key), place.code};
  // A later version may differ in any way, so nothing else is judged first.
  if (const double version = json["version"].number(); version > kFunctionVersion) {
    return fail("unsupportedVersion", inside.text, ": it has version ", version, ", but this release reads up to ",
                kFunctionVersion, "; update homegrad");
  }
  if (const int count = sizeOf(json["operations"].items()); count > kMaxOperations) {
    return fail("tooLarge", inside.text, ": it has ", count, " operations, past the limit of ", kMaxOperations,
                "; replace loops with operations on whole tensors");
  }
  const Header header = HG_TRY(readAs<Header>(json, inside));
  inputs = header.inputs;
  result = header.result;
  for (const Json& operation : header.operations) {
    const Place at{cat(place.text, ": operation %", operations.size()), place.code};
    HG_TRY(readJson(operation, operations.emplace_back(), at));
  }
  return {};
}

}  // namespace hg
