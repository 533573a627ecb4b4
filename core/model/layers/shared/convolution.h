// What a convolution and its transpose have in common. Both are contractions over windows that are never stored.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "model/layers/shared/sliding.h"

namespace hg::layers {

/// The labels of a contraction's three tensors, from the point of view of a convolution that is not transposed.
struct ConvLabels {
  std::string patches;
  std::string kernel;
  std::string features;
};

struct Convolution : Layer {
  int filters = 1;
  PerAxis kernel;
  PerAxis stride{{1}};
  PerAxis dilation{{1}};
  int groups = 1;
  Padding padding;
  bool bias = true;

  void declare(Fields& f) override;
  /// Checks the options against the input.
  Result<Sliding> slidingOver(const LayerBuilder& layer, Value x) const;
  ConvLabels labels(int axes) const;
  /// [..., channels] as [..., groups, channels / groups]. One group needs no axis.
  Shape grouped(Shape shape) const;
  Value grouped(Value x) const { return reshape(x, grouped(x.shape())); }
  Result<Value> addBias(const LayerBuilder& layer, Value y) const;
};

Shape withLast(Shape shape, int size);

/// The backward pass of a convolution, and the forward pass of its transpose, lay the positions out a stride apart.
Result<> reserveSpread(const LayerBuilder& layer, const std::vector<Window>& windows, int channels);

inline constexpr std::array kConvTensors{TorchTensor{"weight", "weight", true}};

}  // namespace hg::layers
