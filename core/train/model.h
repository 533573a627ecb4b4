// All of a model that is not a tensor: its network, and how far its training has come. The tensors are on a device.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/model_graph.h"
#include "model/optimizers.h"

namespace hg {

/// What learn() takes over from the last fit.
struct Recipe {
  int batchSize = 32;
  /// Zero for no clipping.
  double clipNorm = 0;
  /// Empty for equal weights.
  std::vector<double> classWeights = {};
  /// The fewest device buffers that x and y are spread over. A file leaves them out.
  int xPages = 1;
  int yPages = 1;
};

struct Model {
  ModelGraph network;
  uint64_t seed = 0;
  /// That of the last fit, if there was one.
  std::optional<Optimizer> optimizer = {};
  /// The steps that the optimiser has taken since its state was reset.
  int64_t step = 0;
  /// The epochs begun, which picks the next order of rows and the random keys. After an abort, both are thus new.
  int64_t epochs = 0;
  Recipe recipe = {};
  /// While only learn() has trained the weights: the rows that its batches have had. Zero once they come from
  /// elsewhere.
  int onlineBatch = 1;

  /// Whether training with `next` goes on from the present optimiser's state.
  bool continuesWith(const Optimizer& next) const {
    return optimizer && optimizer->type == next.type && (optimizer->proximal > 0) == (next.proximal > 0);
  }
  /// Makes `next` the optimiser. The caller resets the slots unless continuesWith() held.
  void adopt(const Optimizer& next);
};

std::vector<Source> weightSources(const ModelGraph& network);
std::vector<Source> trainableSources(const ModelGraph& network);
std::vector<Value> inputsOf(Graph& graph, const std::vector<Source>& sources);
/// Only trainable weights have slots.
std::vector<Source> slotSources(const ModelGraph& network, const Optimizer& optimizer);
/// The weights, and then the present optimiser's slots.
std::vector<Source> stateSources(const Model& model);

/// How many labels name a network's classes, or else the last axis of its output.
int labelCount(const ModelGraph& network);
/// The spec's layers with their shapes, and the totals: the `Summary` of src/base/types/results.ts.
Json summarize(const ModelGraph& network);
/// The position in ModelGraph::layers of a name that the caller gave at `place`. Fails with `invalidOption`.
Result<int> findLayer(const ModelGraph& network, std::string_view name, std::string_view place);

}  // namespace hg
