// Decides which of a model's weights the tensors of setWeights() fill. The host holds their values and writes them.
#pragma once

#include <string>
#include <vector>

#include "base/schema.h"
#include "model/model_graph.h"

namespace hg {

struct SetWeightsOptions {
  bool partial = false;

  void declare(Fields& f);
};

struct WeightsReport {
  std::vector<std::string> filled;
  ByName<Shape> partlyFilled;
  std::vector<std::string> kept;
  std::vector<std::string> unused;

  void declare(Fields& f);
};

/// `tensors` is an object of what parseTensorInfo() reads. Fails with `invalidWeights`.
Result<WeightsReport> matchWeights(const ModelGraph& network, const Json& tensors, SetWeightsOptions options);

}  // namespace hg
