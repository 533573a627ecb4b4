// How a value of our graph is held in the ONNX graph. ONNX's convolutions want channels first and we have them last, so
// a value stays in whatever order of axes it was made in, and is transposed or broadcast only for a reader that
// insists.
#pragma once

#include <vector>

#include "formats/onnx/writer.h"
#include "formats/transpose.h"

namespace hg::onnx {

using Axes = std::vector<int>;

struct Tensor {
  Name name = Name::none;
  /// Its shape in ONNX.
  Shape sizes = {};
  /// Which of our axes each of those is, or -1 for one of size 1. The value is the same all along any other of ours.
  Axes axes = {};
  DataType type = DataType::float32;

  /// Where one of our axes is held, or the rank if it is not.
  int position(int axis) const;
  /// All `rank` of our axes, in the order that takes no transpose.
  Axes order(int rank) const;
};

/// The order [batch, channels, ...cells], for a value of that rank that has its channels last.
Axes channelsFirst(int rank);

/// A value of that shape, held whole with its axes in `order`.
Tensor heldAs(Name name, const Shape& shape, const Axes& order, DataType type = DataType::float32);

/// The tensor with its axes in `order`, and a size of 1 for those that it lacks. Unless `isFullRank`, it may lack the
/// first of these, as ONNX's broadcasting allows.
Tensor arranged(Writer& writer, const Tensor& x, const Axes& order, bool isFullRank);

}  // namespace hg::onnx
