// How much each class counts in a loss.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "model/model_graph.h"

namespace hg {

/// One list for a model whose only classifier it is, or a list under the name of each output.
class ClassWeights {
 public:
  static constexpr const char* kTypeScript = "readonly number[] | Readonly<Record<string, readonly number[]>>";

  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const;

  /// Checks that each list is for an output with that many classes.
  Result<> check(const ModelGraph& network, const Place& place) const;
  /// Empty for equal weights.
  std::span<const double> of(const ModelOutput& output) const;
  /// Weights of 0 and 1 that leave out only the padding: along a sequence, the classes that weigh nothing here.
  ClassWeights paddingAlone(const ModelGraph& network) const;

 private:
  /// A single list has no name.
  ByName<std::vector<double>> lists_;
};

}  // namespace hg
