// Finds the convolutions of a prepared graph, with their gradients, and rewrites them to take fewer multiplications.
#pragma once

#include <string>
#include <vector>

#include "compile/labelled.h"
#include "compile/target.h"

namespace hg {

/// A contraction of the windows of `input` with another operand.
struct WindowProduct {
  struct Axis {
    char position = 0;
    char tap = 0;
    /// Over the input as it is after spreading. Whatever lies outside is zero.
    Window window;
    /// The input's elements are this far apart, with zeros between, as in the gradient of a strided convolution.
    int spread = 1;
  };

  /// Each windowed axis has the label of its positions.
  Labelled input;
  std::vector<Axis> axes;
  /// The filter, or the gradient of the output.
  Labelled other;
  std::string result;
  /// Whether it sums over the positions and keeps the taps. A convolution does the opposite.
  bool isFilterGradient = false;
  /// Whether it belongs to the first section of its graph, the forward pass.
  bool isForward = true;
};

/// A cheaper form of a contraction, or no value. `node` need not be in the graph yet.
Value rewriteConvolution(Graph& graph, const Node& node, const Target& target);

}  // namespace hg
