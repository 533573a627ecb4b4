#include "model/layers/shared/sliding.h"

#include <algorithm>

#include "model/padding.h"

namespace hg::layers {
namespace {

/// The items of a list, or else the value alone.
std::vector<Json> asList(const Json& value) { return value.isArray() ? value.items() : std::vector{value}; }

std::string paddingForms(int axes) {
  return cat(R"("valid", "same", "causal", )", Range::whole(0, kMaxWindow).describe(),
             ", or a list with such a number or [before, after] for each axis, as in ",
             axes == 1 ? "[[2, 0]]" : "[1, [2, 0]]");
}

/// With a stride, "same" pads a sequence according to its own length. So each is moved along by what it has before it
/// beyond the least that any has, and one set of windows serves them all.
void alignSame(Windowed& windowed, int span, Value lengths, Value positions, float filling) {
  Window& window = windowed.windows[0];
  const int least = std::max(span - window.stride, 0) / 2;
  const int room = ((span - 1) / 2) - least;
  if (room == 0) return;
  const Value total = max(((positions - 1) * window.stride) + span - lengths, 0);
  windowed.shift = floor(total * 0.5) - least;
  window.offset = -least;
  Shape longer = windowed.x.shape();
  longer[1] += room;
  const Value roomy = pad(windowed.x, longer, std::vector<Stride>(longer.size()), filling);
  windowed.x = shiftSteps(roomy, windowed.shift, room, filling);
}

}  // namespace

std::vector<int> axesBeforeChannels(Value x, int first) {
  std::vector<int> axes;
  for (int axis = first; axis < x.rank() - 1; ++axis) axes.push_back(axis);
  return axes;
}

Result<Shape> PerAxis::along(int axes, const Place& place) const {
  if (!isList) return Shape(axes, values[0]);
  if (sizeOf(values) == axes) return values;
  return place.mustBe(name, cat(Range::whole(min, max).describe(), ", or a list of ", axes, " of them"), values);
}

Result<> PerAxis::read(const Json& json, std::string_view key, const Place& place) {
  const Range range = Range::whole(min, max);
  name = key;
  isList = json.isArray();
  values.clear();
  for (const Json& item : asList(json)) {
    if (!range.holds(item)) return place.mustBe(key, cat(range.describe(), ", or a list with one for each axis"), json);
    values.push_back(item.integer());
  }
  return {};
}

Json PerAxis::write() const {
  if (values.empty()) return {};
  return isList ? Json(values) : Json(values[0]);
}

Result<> Padding::read(const Json& json, std::string_view name, const Place& place) {
  if (json.string() == "same") mode = Mode::same;
  if (json.string() == "causal") mode = Mode::causal;
  if (json.string() == "valid" || mode != Mode::given) return {};
  const Range range = Range::whole(0, kMaxWindow);
  isList = json.isArray();
  margins.clear();
  for (const Json& entry : asList(json)) {
    const std::vector<Json> ends = asList(entry);
    if ((entry.isArray() && ends.size() != 2) || !range.holds(ends.front()) || !range.holds(ends.back())) {
      return place.mustBe(name, paddingForms(1), json);
    }
    margins.push_back({ends.front().integer(), ends.back().integer()});
  }
  return {};
}

Result<Sliding> Sliding::of(const LayerBuilder& layer, const PerAxis& taps, const PerAxis& stride,
                            const PerAxis& dilation, const Padding& padding) {
  const int axes = layer.spatialAxes();
  Sliding sliding{.padding = padding};
  sliding.taps = HG_TRY(taps.along(axes, layer.place));
  sliding.stride = HG_TRY(stride.along(axes, layer.place));
  sliding.dilation = HG_TRY(dilation.along(axes, layer.place));
  if (padding.isList && sizeOf(padding.margins) != axes) {
    return layer.refuse("padding must be ", paddingForms(axes), ", but got a list of ", padding.margins.size());
  }
  HG_TRY(layer.expectSpatial(layer.inputs[0].value, axes));
  return sliding;
}

Margins Sliding::margins(int axis, int size) const {
  if (padding.mode == Padding::Mode::given) return padding.margins[padding.isList ? axis : 0];
  if (padding.mode == Padding::Mode::causal) return {span(axis) - 1, 0};
  const int total = std::max(((ceilDiv(size, stride[axis]) - 1) * stride[axis]) + span(axis) - size, 0);
  return {total / 2, total - (total / 2)};
}

Result<Windowed> Sliding::over(LayerBuilder& layer, Value x, float filling) const {
  const Value lengths = layer.lengths;
  Windowed windowed{filling == 0 ? x : fillPadding(x, lengths, filling), {}};
  Shape padded = exampleShape(x);
  for (int axis = 0; axis < sizeOf(taps); ++axis) {
    const auto [before, after] = margins(axis, padded[axis]);
    padded[axis] += before + after;
    if (padded[axis] < span(axis)) {
      return layer.refuse("its window spans ", span(axis), " cells, but axis ", axis, " of its input has ",
                          padded[axis], R"( with padding; use a smaller window, or padding "same")");
    }
    const int positions = ((padded[axis] - span(axis)) / stride[axis]) + 1;
    windowed.windows.push_back({axis + 1, positions, taps[axis], stride[axis], dilation[axis], -before});
  }
  HG_TRY(layer.reserve("padded input", padded));

  const bool isSame = padding.mode == Padding::Mode::same;
  const int added = isSame ? span(0) - 1 : padded[0] - x.size(1);
  layer.isStreamable = span(0) == 1 && stride[0] == 1 && added == 0;
  layer.changeLengths({.plus = added - span(0) + stride[0], .over = stride[0]});
  if (lengths && isSame) alignSame(windowed, span(0), lengths, layer.lengths, filling);
  return windowed;
}

void PoolOptions::declare(Fields& f) {
  f.add("size", size).required().help("The window's size.");
  f.add("stride", stride).help("The distance between windows. Default: `size`.");
  f.add("padding", padding).help("It must be below `size`.");
}

Result<Windowed> PoolOptions::over(LayerBuilder& layer, Value x, float filling) const {
  const Sliding sliding = HG_TRY(Sliding::of(layer, size, stride.values.empty() ? size : stride, {{1}}, padding));
  for (int axis = 0; axis < layer.spatialAxes(); ++axis) {
    const auto [before, after] = sliding.margins(axis, x.size(axis + 1));
    if (std::max(before, after) < sliding.taps[axis]) continue;
    return layer.refuse("a padding of ", std::max(before, after), " leaves a window of size ", sliding.taps[axis],
                        " with no input; keep the padding below the size");
  }
  Windowed windowed = HG_TRY(sliding.over(layer, x, filling));
  const Value patches = unfold(windowed.x, windowed.windows);
  HG_TRY(layer.reserve("windows", exampleShape(patches)));
  layer.countFlops(patches, 1);
  return windowed;
}

std::vector<int> tapAxes(const LayerBuilder& layer) {
  return layer.spatialAxes() == 1 ? std::vector{-1} : std::vector{-2, -1};
}

Result<std::vector<int>> globalPoolAxes(LayerBuilder& layer, Value x) {
  if (x.rank() < 3) {
    return layer.refuse("expects an axis to pool before the channels, but got ", exampleShape(x),
                        "; remove it, or the flatten layer before it");
  }
  layer.countFlops(x, 1);
  layer.lengths = {};
  return axesBeforeChannels(x, 1);
}

}  // namespace hg::layers
