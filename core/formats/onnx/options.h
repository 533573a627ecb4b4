// The options of exportOnnx.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "formats/onnx/writer.h"
#include "model/model_graph.h"

namespace hg::onnx {

struct ExportOptions {
  /// One type, or an object of them by input.
  Json input;
  /// A flag, or a list of inputs.
  Json lengths;
  /// A layer, or a list of them.
  Json from;
  std::optional<std::string> layer;
  bool initialState = false;
  bool returnState = false;
  /// A number, or an object of them by input.
  Json steps;

  void declare(Fields& f);
  /// Whether they ask for anything but the whole model with its usual inputs.
  bool asksForNetwork() const;
};

/// The part of a model that the options ask for, and how the file takes each of that part's inputs.
struct ExportedModel {
  ModelGraph model;
  std::vector<DataType> types = {};
  std::vector<bool> isPadded = {};
};

/// Fails with `invalidOption`, or with `tooLarge` for too many steps.
Result<ExportedModel> applyOptions(const ModelGraph& model, const ExportOptions& options);

}  // namespace hg::onnx
