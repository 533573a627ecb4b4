// What the layers that work along time, or along height and width, have in common: their options and their windows.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/layer_builder.h"

namespace hg::layers {

/// The most that a window's size, stride, dilation or padding may be along one axis.
constexpr int kMaxWindow = 1024;

/// Every axis of a batch but the last, from `first` on.
std::vector<int> axesBeforeChannels(Value x, int first);

/// An option that is one whole number for all spatial axes, or a list with one for each.
struct PerAxis {
  static constexpr const char* kTypeScript = "PerAxis";

  std::vector<int> values = {};
  int min = 1;
  int max = kMaxWindow;
  bool isList = false;
  std::string name = {};

  /// A number for each axis.
  Result<Shape> along(int axes, const Place& place) const;

  Result<> read(const Json& json, std::string_view key, const Place& place);
  Json write() const;
};

struct Margins {
  int before = 0;
  int after = 0;
};

/// The option `padding`.
struct Padding {
  static constexpr const char* kTypeScript = "Padding";
  enum class Mode : uint8_t { given, same, causal };

  Mode mode = Mode::given;
  /// One for all axes, or one for each.
  std::vector<Margins> margins = {{}};
  bool isList = false;

  Result<> read(const Json& json, std::string_view name, const Place& place);
  static Json write() { return "valid"; }
};

/// A batch, with the windows that slide over it.
struct Windowed {
  Value x;
  std::vector<Window> windows;
  /// [batch]: how far the real steps of x have been moved, if they have.
  Value shift = {};
};

/// A window's options, each with an entry for every spatial axis.
struct Sliding {
  Shape taps;
  Shape stride;
  Shape dilation;
  Padding padding;

  /// Checks the options against a layer and its input.
  static Result<Sliding> of(const LayerBuilder& layer, const PerAxis& taps, const PerAxis& stride,
                            const PerAxis& dilation, const Padding& padding);

  /// The cells from the first tap to the last.
  int span(int axis) const { return ((taps[axis] - 1) * dilation[axis]) + 1; }
  /// The padding of an axis of this size.
  Margins margins(int axis, int size) const;
  /// The windows over x, which give each padded sequence what they would give it alone, as long as its padding and all
  /// that lies outside it read as `filling`. Changes the layer's lengths. Fails if a window is larger than x.
  Result<Windowed> over(LayerBuilder& layer, Value x, float filling = 0) const;
};

/// The options of both pools.
struct PoolOptions {
  PerAxis size;
  PerAxis stride;
  Padding padding;

  void declare(Fields& f);
  Result<Windowed> over(LayerBuilder& layer, Value x, float filling) const;
};

/// The axes that unfold() adds for the taps.
std::vector<int> tapAxes(const LayerBuilder& layer);

/// Checks the input of a global pool, and gives the axes to reduce. The output has no lengths.
Result<std::vector<int>> globalPoolAxes(LayerBuilder& layer, Value x);

}  // namespace hg::layers
