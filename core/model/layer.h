// What a kind of layer is. Each file in model/layers defines one LayerDef, named after the file, and the build lists
// them. layers/dense.cpp is a short one to start from.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/schema.h"
#include "graph/graph.h"
#include "model/pytorch_module.h"

namespace hg {

class LayerBuilder;

/// One layer's own options, and the graph that it builds from them.
struct Layer {
  Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  /// Gives the layer's title and its options. Those that all layers take are declared for it.
  virtual void declare(Fields& f) = 0;
  /// From its first input, [batch, ...], to its output before the activation. It builds the same for any batch size,
  /// so one trial meets every error. `layer` has any other inputs.
  virtual Result<Value> build(LayerBuilder& layer, Value x) const = 0;
};

/// What a layer does along the steps of a sequence. That decides whether it takes padded sequences, and whether it can
/// be given a few steps at a time.
enum class StepRule : uint8_t {
  /// It takes neither.
  unknown,
  /// It works on each value alone.
  eachValue,
  /// It works on each step alone, along the last axis.
  eachStep,
  /// Its build() sees to LayerBuilder::lengths and LayerBuilder::isStreamable.
  own,
};

struct LayerDef {
  /// The `type` in a spec. A layer that slides along axes has two: "conv1d" and "conv2d".
  std::array<std::string_view, 2> types;
  /// makeLayer<TheLayer>.
  Layer* (*create)();
  /// How many values it reads.
  int minInputs = 1;
  int maxInputs = 1;
  /// Whether it calls LayerBuilder::matrix(), and so takes `initializer`, `l1` and `l2`.
  bool hasMatrices = false;
  StepRule steps = StepRule::unknown;
  /// For a block, the options that hold its branches. Each branch starts from what the block reads, and build() gets
  /// their ends as its inputs.
  std::array<std::string_view, 2> branches = {};
  TorchModule pytorch = {};
};

/// The caller owns it.
template <class T>
Layer* makeLayer() {
  return new T();
}

/// A `type` that a spec may name.
struct LayerType {
  std::string_view name;
  const LayerDef* def;
};

std::vector<LayerType> layerTypes();

namespace layers {
#define HG_LAYER(name) extern const LayerDef name;
#include "model/layer_list.inc"
#undef HG_LAYER
}  // namespace layers

}  // namespace hg
