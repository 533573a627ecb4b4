// Tells recurrences from other layers. ONNX and PyTorch both give them a direction and names of their own.
#pragma once

#include "model/layers/shared/recurrence.h"

namespace hg {

/// The options of a GRU or an LSTM, and otherwise null.
inline const layers::Recurrence* recurrenceOf(const LayerNode& node) {
  if (node.def != &layers::kGru && node.def != &layers::kLstm) return nullptr;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): its LayerDef says what it is.
  return static_cast<const layers::Recurrence*>(node.layer.get());
}

}  // namespace hg
