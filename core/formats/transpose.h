// Reorders the axes of a weight, between our layouts and those of ONNX and PyTorch.
#pragma once

#include <span>
#include <vector>

#include "base/shape.h"

namespace hg {

/// Axis i of the result is axis order[i] of `shape`.
Shape transposed(const Shape& shape, const std::vector<int>& order);
std::vector<float> transposed(std::span<const float> values, const Shape& shape, const std::vector<int>& order);

/// The order that changes nothing: 0, 1, ... up to `rank`.
std::vector<int> firstAxes(int rank);
/// The order that takes our [...taps, a, b] to the [b, a, ...taps] of ONNX and PyTorch. A matrix has no taps.
std::vector<int> outputsFirst(int rank);
/// The order that undoes another.
std::vector<int> inverse(const std::vector<int>& order);

}  // namespace hg
