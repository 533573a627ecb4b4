// All of a model that is not a tensor: its network, and how far its training has come. The tensors are on a device.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/model_graph.h"
#include "model/optimizers.h"
#include "model/summary.h"
#include "train/shards.h"
#include "train/train_state.h"

namespace hg {

struct Model {
  ModelGraph network;
  TrainState state = {};
  /// That of the last fit's data, so that learn() can use its program.
  DataLayout layout = {};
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

}  // namespace hg
