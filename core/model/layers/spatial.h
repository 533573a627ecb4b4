// What the layers that work along time, or along height and width, have in common: their options and their windows.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/forward.h"

namespace hg::layers {

/// The most that a window's size, stride, dilation or padding may be along one axis.
constexpr int kMaxWindow = 1024;

/// Fails unless an example is [steps, channels] for one axis, or [height, width, channels] for two.
Result<> expectSpatial(const Layer& layer, Value x, int axes);

/// Every axis of a batch but the last, from `first` on.
std::vector<int> axesBeforeChannels(Value x, int first);

/// Reads an option that is one whole number for all axes, or a list with one for each.
std::vector<int> readPerAxis(Options& options, std::string_view name, int axes, int min, int max,
                             const std::optional<std::vector<int>>& fallback = {});

struct Margins {
  int before = 0;
  int after = 0;
};

/// A window's options, each with an entry for every spatial axis.
struct Sliding {
  enum class Padding : uint8_t { given, same, causal };

  std::vector<int> taps;
  std::vector<int> stride;
  std::vector<int> dilation;
  Padding padding = Padding::given;
  std::vector<Margins> given = {};

  /// Reads the `padding` option.
  void readPadding(Options& options);
  /// The cells from the first tap to the last.
  int span(int axis) const { return ((taps[axis] - 1) * dilation[axis]) + 1; }
  /// The padding of an axis of this size.
  Margins margins(int axis, int size) const;
  /// The windows over a batch of this shape. Fails if one is larger than the padded input.
  Result<std::vector<Window>> windows(const Layer& layer, const Shape& batch) const;
};

}  // namespace hg::layers
