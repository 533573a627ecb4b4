#include "model/layers/shared/convolution.h"

namespace hg::layers {

void Convolution::declare(Fields& f) {
  f.add("filters", filters).range(1, kMaxExampleSize).required().help("The output's channels.");
  f.add("kernel", kernel).required().help("The number of taps.");
  f.add("stride", stride).help("The distance between windows.");
  f.add("dilation", dilation).help("The distance between the kernel's taps.");
  f.add("groups", groups)
      .range(1, kMaxExampleSize)
      .help("Divides the channels and the filters. As many groups as channels is a depthwise convolution.");
  f.add("padding", padding).help("What is added around the input.").hint(R"({"choices": ["valid", "same", "causal"]})");
  f.add("bias", bias).help("Whether to add a bias.");
}

Result<Sliding> Convolution::slidingOver(const LayerBuilder& layer, Value x) const {
  Sliding sliding = HG_TRY(Sliding::of(layer, kernel, stride, dilation, padding));
  if (x.size(-1) % groups == 0 && filters % groups == 0) return sliding;
  return layer.refuse("cannot split ", x.size(-1), " channels and ", filters, " filters into ", groups,
                      " groups; give a number of groups that divides both");
}

ConvLabels Convolution::labels(int axes) const {
  const std::string rows = axes == 1 ? "nw" : "nhw";
  const char* taps = axes == 1 ? "x" : "yx";
  const char* group = groups > 1 ? "g" : "";
  return {cat(rows, group, "c", taps), cat(taps, "c", group, "o"), cat(rows, group, "o")};
}

Shape Convolution::grouped(Shape shape) const {
  shape.back() /= groups;
  if (groups > 1) shape.insert(shape.end() - 1, groups);
  return shape;
}

Result<Value> Convolution::addBias(const LayerBuilder& layer, Value y) const {
  if (!bias) return y;
  layer.countFlops(y, 1);
  return y + HG_TRY(layer.weight("bias", {filters}));
}

Shape withLast(Shape shape, int size) {
  shape.push_back(size);
  return shape;
}

Result<> reserveSpread(const LayerBuilder& layer, const std::vector<Window>& windows, int channels) {
  Shape spread;
  for (const Window& window : windows) spread.push_back(((window.positions - 1) * window.stride) + 1);
  return layer.reserve("spread positions", withLast(spread, channels));
}

}  // namespace hg::layers
