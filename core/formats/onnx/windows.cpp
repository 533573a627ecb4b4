// Finds convolutions and pools among the primitives. Their windows are never stored, and Gather would store them.
#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "formats/onnx/labels.h"
#include "formats/onnx/translator.h"

namespace hg::onnx {
namespace {

/// The attributes that convolutions and pools share, with an entry for each window.
struct Geometry {
  Axes taps;
  Axes strides;
  Axes dilations;
  Axes before;
  Axes after;

  void add(const Window& window, int stride, int marginBefore, int marginAfter) {
    taps.push_back(window.taps);
    strides.push_back(stride);
    dilations.push_back(std::abs(window.dilation));
    before.push_back(marginBefore);
    after.push_back(marginAfter);
  }

  std::vector<Attribute> attributes() const {
    Axes pads = before;
    pads.insert(pads.end(), after.begin(), after.end());
    return {{"kernel_shape", taps}, {"strides", strides}, {"pads", pads}};
  }
};

int spanOf(const Window& window) { return ((window.taps - 1) * std::abs(window.dilation)) + 1; }

/// Windows that ONNX can slide: forwards, from the first cell or before it, and for as long as they fit.
std::optional<Geometry> slidingGeometry(Value patches) {
  Geometry geometry;
  for (const Window& window : patches.node().windows) {
    const int end = ((window.positions - 1) * window.stride) + spanOf(window) + window.offset;
    const int after = end - patches.input(0).size(window.axis);
    if (window.dilation < 1 || window.offset > 0 || after <= -window.stride) return {};
    geometry.add(window, window.stride, -window.offset, std::max(after, 0));
  }
  return geometry;
}

/// A transposed convolution slides backwards over cells that are laid a stride apart. Its margins crop.
struct Transposed {
  Value cells;
  Geometry geometry = {};
  /// ONNX adds fewer outputs than the stride. A short kernel may need more, which cells of zeros give.
  Axes extraOutputs = {};
  Axes extraCells = {};
};

std::optional<Transposed> transposedGeometry(Value patches) {
  const Value spread = patches.input(0);
  const bool hasGaps = spread.node().op == Op::pad && spread.node().value == 0;
  Transposed result{hasGaps ? spread.input(0) : spread};
  std::vector<Stride> strides = hasGaps ? spread.node().strides : std::vector<Stride>(spread.rank());
  Shape expected = result.cells.shape();
  for (const Window& window : patches.node().windows) {
    const int stride = std::exchange(strides[window.axis].step, 1);
    if (window.dilation > -1 || window.stride != 1 || window.offset < 0 || stride < 1) return {};
    expected[window.axis] = ((expected[window.axis] - 1) * stride) + 1;
    const int after = expected[window.axis] - 1 + spanOf(window) - window.offset - window.positions;
    result.geometry.add(window, stride, window.offset, std::max(after, 0));
    result.extraOutputs.push_back(std::max(-after, 0) % stride);
    result.extraCells.push_back(std::max(-after, 0) / stride);
  }
  if (expected != spread.shape() || strides != std::vector<Stride>(spread.rank())) return {};
  return result;
}

/// The labels of a contraction over windows, by their part in a convolution.
struct ConvolutionLabels : ProductLabels {
  std::string positions;
  std::string taps;

  /// `rows` is left with the batch, and `inner` with the channels that are read.
  ConvolutionLabels(const Node& product, const std::vector<Window>& windows)
      : ProductLabels(product.labels[0], product.labels[1], product.labels[2]),
        taps(product.labels[0].substr(product.labels[0].size() - windows.size())) {
    for (const Window& window : windows) positions += product.labels[0][window.axis];
    size_t found = 0;
    for (const char label : positions) found += std::erase(rows, label);
    for (const char label : taps) found += std::erase(inner, label);
    isSound = found == 2 * windows.size() && rows.size() == 1;
  }

  /// Two groups of a tensor's axes, and then one for each of the `spatial` labels.
  static std::vector<Axes> groups(const std::string& own, const std::string& first, const std::string& second,
                                  const std::string& spatial) {
    std::vector<Axes> all = apart(axesOf(spatial, own));
    all.insert(all.begin(), {axesOf(first, own), axesOf(second, own)});
    return all;
  }

  bool isSound = false;
};

}  // namespace

std::optional<Rule> convolutionRule(Value product, Value y, Value bias) {
  const Value patches = product.input(0);
  if (patches.node().op != Op::unfold || patches.node().value != 0) return {};
  const ConvolutionLabels parts(product.node(), patches.node().windows);
  const std::vector<std::string> labels = product.node().labels;
  const std::optional<Geometry> sliding = slidingGeometry(patches);
  const std::optional<Transposed> transposed = transposedGeometry(patches);
  if (!parts.isSound || (!sliding && !transposed)) return {};
  // A bias runs along the last axis of y, which must then be all of the channels.
  const int rank = sizeOf(parts.positions) + 2;
  const Shape shape = product.shape();
  const bool endsInChannels = labels[2] == parts.rows + parts.positions + parts.stacks + parts.columns;
  if (bias && (!endsInChannels || y.rank() != rank || sizeOf(shape) < rank ||
               !std::equal(shape.begin(), shape.begin() + rank - 1, y.node().shape.begin()))) {
    return {};
  }

  const Value x = transposed ? transposed->cells : patches.input(0);
  const Value kernel = product.input(1);
  const auto write = [=](Translator& t) {
    const Geometry& geometry = transposed ? transposed->geometry : *sliding;
    int groups = 1;
    for (const int axis : axesOf(parts.stacks, labels[0])) groups *= x.size(axis);
    std::vector<Attribute> attributes = geometry.attributes();
    attributes.insert(attributes.end(), {{"dilations", geometry.dilations}, {"group", groups}});

    Name input = t.merged(x, parts.groups(labels[0], parts.rows, parts.stacks + parts.inner, parts.positions));
    const auto [outer, inner] =
        transposed ? std::pair(parts.inner, parts.columns) : std::pair(parts.columns, parts.inner);
    const Name weight = t.merged(kernel, parts.groups(labels[1], parts.stacks + outer, inner, parts.taps));
    if (transposed) {
      attributes.emplace_back("output_padding", transposed->extraOutputs);
      Axes margins(rank + 2);
      margins.insert(margins.end(), transposed->extraCells.begin(), transposed->extraCells.end());
      if (margins != Axes(margins.size())) input = t.writer.node("Pad", {input, t.writer.integers(margins)});
    }
    const Name name = t.writer.node(transposed ? "ConvTranspose" : "Conv",
                                    {input, weight, bias ? t.whole(bias).name : Name::none}, attributes);
    if (bias) return heldAs(name, y.shape(), channelsFirst(rank));
    return t.split(name, y, parts.groups(labels[2], parts.rows, parts.stacks + parts.columns, parts.positions));
  };
  return Rule{bias ? std::vector{x, kernel, bias} : std::vector{x, kernel}, write};
}

std::optional<Rule> poolRule(Value y) {
  const bool isMaximum = y.node().op == Op::reduceMax;
  if (!isMaximum && y.node().op != Op::reduceSum) return {};
  const Value patches = y.input(0);
  const float neutral = isMaximum ? std::numeric_limits<float>::lowest() : 0;
  if (patches.node().op != Op::unfold || patches.node().value != neutral) return {};

  const Value x = patches.input(0);
  const std::optional<Geometry> geometry = slidingGeometry(patches);
  const std::vector<Window>& windows = patches.node().windows;
  if (!geometry || sizeOf(windows) != x.rank() - 2 || y.rank() != x.rank()) return {};
  for (int i = 0; i < sizeOf(windows); ++i) {
    const bool isInside = std::max(geometry->before[i], geometry->after[i]) < windows[i].taps;
    if (windows[i].axis != i + 1 || windows[i].dilation != 1 || !isInside || y.node().ints[i] != x.rank() + i) {
      return {};
    }
  }
  const auto taps = static_cast<float>(elementCount(geometry->taps));

  return Rule{{x}, [=](Translator& t) {
                std::vector<Attribute> attributes = geometry->attributes();
                if (!isMaximum) attributes.emplace_back("count_include_pad", 1);
                const Axes order = channelsFirst(x.rank());
                Name name = t.writer.node(isMaximum ? "MaxPool" : "AveragePool", {t.whole(x, order).name}, attributes);
                if (!isMaximum) name = t.writer.node("Mul", {name, t.writer.scalar(taps)});
                return heldAs(name, y.shape(), order);
              }};
}

}  // namespace hg::onnx
