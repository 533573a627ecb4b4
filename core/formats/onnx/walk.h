// Walks a checked spec's layers, and has each write its ONNX nodes.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/onnx/writer.h"
#include "model/model_graph.h"

namespace hg::onnx {

/// The values of each of ModelGraph::weights.
using Weights = std::vector<std::span<const float>>;

/// A batch on its way through the graph. ONNX's convolutions, pools and norms want channels first, so a batch stays
/// that way from the first such layer until one that does not.
struct Batch {
  Name name;
  /// Of one example, as the spec has it: channels last.
  Shape shape;
  bool isChannelsFirst = false;
  /// Whether it still holds the input's int32 values.
  bool isWhole = false;

  /// With the batch's axis.
  int rank() const { return sizeOf(shape) + 1; }
};

struct Walk {
  Writer* writer;
  const ModelGraph* network;
  const Weights* weights;
  /// The position in ModelGraph::layers of the layer to come.
  int next = 0;

  /// Fails with `internal` for a layer or an activation that has no export.
  Result<Batch> apply(const Json& specs, Batch x);

  /// The batch as floats, in the layout asked for.
  Name arranged(const Batch& x, bool channelsFirst) const;
  Name channelsFirst(const Batch& x) const { return arranged(x, true); }
  Name channelsLast(const Batch& x) const { return arranged(x, false); }
  /// Gives each example another shape.
  Name reshape(const Name& x, Shape example) const;
};

/// What a layer's export works with.
struct Site {
  struct Values {
    Shape shape;
    std::span<const float> values;
  };

  Walk* walk;
  Writer* writer;
  const Json* spec;
  const LayerSummary* summary;

  const Json& option(std::string_view name) const { return (*spec)[name]; }
  /// The weight `<layer>.<role>`. It has no values if the layer has no such weight.
  Values find(std::string_view role) const;
  /// Stores values under that weight's name.
  Name store(std::string_view role, const Shape& shape, std::span<const float> values) const;
  /// Stores the weight as it is. Gives an empty name if there is none.
  Name weight(std::string_view role) const;
  /// The layer's output.
  Batch gives(Name name, bool isChannelsFirst = false) const;
};

}  // namespace hg::onnx
