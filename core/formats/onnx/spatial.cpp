// Convolutions, pools and upsampling, as ONNX's own operators over channels-first maps.
#include <algorithm>

#include "formats/onnx/layers.h"
#include "formats/transpose.h"
#include "model/layers/shared/sliding.h"

namespace hg::onnx {
namespace {

using layers::Sliding;

int axesOf(const Batch& x) { return x.rank() - 2; }

std::vector<int> perAxis(const Site& site, const Batch& x, std::string_view name, const std::vector<int>& fallback) {
  layers::PerAxis option{.min = 0};
  return option.read(site.option(name), name, {}) ? *option.along(axesOf(x), {}) : fallback;
}

Sliding slidingOf(const Site& site, const Batch& x, bool isPool) {
  const std::vector<int> ones(axesOf(x), 1);
  const std::vector<int> taps = perAxis(site, x, isPool ? "size" : "kernel", ones);
  Sliding sliding{taps, perAxis(site, x, "stride", isPool ? taps : ones), perAxis(site, x, "dilation", ones)};
  if (const Json& padding = site.option("padding"); !padding.isNull()) sliding.padding.read(padding, "", {}).value();
  return sliding;
}

/// Every axis's start, then every axis's end.
std::vector<int> padsOf(const Sliding& sliding, const Batch& x) {
  std::vector<int> starts;
  std::vector<int> ends;
  for (int axis = 0; axis < axesOf(x); ++axis) {
    const auto [before, after] = sliding.margins(axis, x.shape[axis]);
    starts.push_back(before);
    ends.push_back(after);
  }
  starts.insert(starts.end(), ends.begin(), ends.end());
  return starts;
}

Batch convolve(const Site& site, std::string_view op, const Name& x, const Sliding& sliding,
               std::vector<Attribute> attributes) {
  const auto [shape, values] = site.find("weight");
  const std::vector<int> order = outputsFirst(sizeOf(shape));
  const Name kernel = site.store("weight", transposed(shape, order), transposed(values, shape, order));
  attributes.emplace_back("kernel_shape", sliding.taps);
  attributes.emplace_back("strides", sliding.stride);
  attributes.emplace_back("dilations", sliding.dilation);
  attributes.emplace_back("group", std::max(site.option("groups").integer(), 1));
  return site.gives(site.writer->node(op, {x, kernel, site.weight("bias")}, attributes), true);
}

Batch pool(const Site& site, std::string_view op, const Batch& x, std::vector<Attribute> attributes) {
  const Sliding sliding = slidingOf(site, x, true);
  attributes.emplace_back("kernel_shape", sliding.taps);
  attributes.emplace_back("strides", sliding.stride);
  attributes.emplace_back("pads", padsOf(sliding, x));
  return site.gives(site.writer->node(op, {site.walk->channelsFirst(x)}, attributes), true);
}

Batch globalPool(const Site& site, const Batch& x, std::string_view pooling, std::string_view reduction) {
  Writer& writer = *site.writer;
  if (x.isChannelsFirst) return site.gives(writer.node("Flatten", {writer.node(pooling, {x.name})}));
  std::vector<int> axes;
  for (int axis = 1; axis <= axesOf(x); ++axis) axes.push_back(axis);
  return site.gives(writer.node(reduction, {site.walk->channelsLast(x)}, {{"axes", axes}, {"keepdims", 0}}));
}

}  // namespace

Result<Batch> conv(const Site& site, const Batch& x) {
  const Sliding sliding = slidingOf(site, x, false);
  return convolve(site, "Conv", site.walk->channelsFirst(x), sliding, {{"pads", padsOf(sliding, x)}});
}

Result<Batch> convTranspose(const Site& site, const Batch& x) {
  const Sliding sliding = slidingOf(site, x, false);
  const int axes = axesOf(x);
  std::vector<int> crops(axes + axes);
  std::vector<int> extra(axes);
  std::vector<int> zeros(x.rank() + x.rank());
  for (int axis = 0; axis < axes; ++axis) {
    const int cells = x.shape[axis];
    const int stride = sliding.stride[axis];
    const int before =
        sliding.padding.mode == layers::Padding::Mode::causal ? 0 : sliding.margins(axis, cells * stride).before;
    int after = ((cells - 1) * stride) + sliding.span(axis) - before - site.summary->output[axis];
    // ONNX adds fewer cells than the stride. A kernel shorter than its stride may need more, which a cell of zeros
    // gives.
    if (after <= -stride) {
      zeros[x.rank() + 2 + axis] = 1;
      after += stride;
    }
    crops[axis] = before;
    crops[axes + axis] = std::max(after, 0);
    extra[axis] = std::max(-after, 0);
  }
  Name input = site.walk->channelsFirst(x);
  if (std::ranges::count(zeros, 1) > 0) input = site.writer->node("Pad", {input, site.writer->integers(zeros)});
  return convolve(site, "ConvTranspose", input, sliding, {{"pads", crops}, {"output_padding", extra}});
}

Result<Batch> maxPool(const Site& site, const Batch& x) { return pool(site, "MaxPool", x, {}); }

Result<Batch> avgPool(const Site& site, const Batch& x) {
  return pool(site, "AveragePool", x, {{"count_include_pad", site.option("countPadding").boolean() ? 1 : 0}});
}

Result<Batch> globalMaxPool(const Site& site, const Batch& x) {
  return globalPool(site, x, "GlobalMaxPool", "ReduceMax");
}

Result<Batch> globalAvgPool(const Site& site, const Batch& x) {
  return globalPool(site, x, "GlobalAveragePool", "ReduceMean");
}

Result<Batch> upsample(const Site& site, const Batch& x) {
  std::vector<float> scales{1, 1};
  for (const int factor : perAxis(site, x, "size", {})) scales.push_back(static_cast<float>(factor));
  const std::vector<Name> inputs{site.walk->channelsFirst(x), "", site.store("scales", {x.rank()}, scales)};
  if (site.option("mode").string() == "linear") {
    return site.gives(site.writer->node("Resize", inputs, {{"mode", "linear"}}), true);
  }
  const std::vector<Attribute> nearest{{"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}};
  return site.gives(site.writer->node("Resize", inputs, nearest), true);
}

}  // namespace hg::onnx
