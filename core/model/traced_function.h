// A user's traced function, read once into typed operations. It may come from a file. docs/custom-layers.md has the
// format.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"
#include "model/weight.h"

namespace hg {

constexpr int kFunctionVersion = 1;
constexpr int kMaxOperations = 512;
/// The most axes that a tensor of a user's function may have.
constexpr int kMaxTermRank = 6;
/// The most numbers in a constant, and the most parts of a concatenation. Each becomes code in a kernel.
constexpr int kMaxParts = 64;

struct Operation;

/// A number, or else the name of an argument or of an earlier operation.
struct Reference {
  static constexpr const char* kTypeScript = "TracedReference";
  std::optional<double> number;
  std::string name;

  Result<> read(const Json& json, std::string_view key, const Place& place);
  static Json write() { return {}; }
};

/// One operation with its inputs, and those attributes that its Operation lists.
struct TracedOperation {
  const Operation* operation = nullptr;
  std::vector<Reference> inputs;
  std::string name;
  std::vector<Reference> shape;
  std::optional<InitializerOption> initializer;
  std::vector<double> values;
  Reference size;
  int axis = 0;
  std::optional<std::vector<int>> axes;
  bool keepAxes = false;
  Reference start;
  std::optional<Reference> end;
  Reference before;
  Reference after;
  double exponent = 1;
  std::string formula;

  void declare(Fields& f);
};

struct TracedFunction {
  static constexpr const char* kTypeScript = "TracedFunction";
  /// How many values a layer reads, if its function takes a list of them.
  std::optional<int> inputs;
  std::vector<TracedOperation> operations;
  Reference result;

  /// Declares the option `function` of a layer or a loss.
  void addTo(Fields& f);
  /// Fails with `unsupportedVersion` and `tooLarge` too. Shapes and references are checked when it is applied.
  Result<> read(const Json& json, std::string_view key, const Place& place);
  static Json write() { return {}; }
};

}  // namespace hg
