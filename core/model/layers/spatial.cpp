#include "model/layers/spatial.h"

#include <algorithm>

namespace hg::layers {
namespace {

/// A list of `count` items as they are, or `count` copies of anything else.
std::vector<Json> spread(const Json& value, int count) {
  return value.isArray() && sizeOf(value.items()) == count ? value.items() : std::vector<Json>(count, value);
}

}  // namespace

Result<> expectSpatial(const Layer& layer, Value x, int axes) {
  if (x.rank() == axes + 2) return {};
  return layer.options.refuse("expects ", axes == 1 ? "[steps, channels]" : "[height, width, channels]", " but got ",
                              exampleShape(x), "; give the input that shape, or add a reshape layer before it");
}

std::vector<int> axesBeforeChannels(Value x, int first) {
  std::vector<int> axes;
  for (int axis = first; axis < x.rank() - 1; ++axis) axes.push_back(axis);
  return axes;
}

std::vector<int> readPerAxis(Options& options, std::string_view name, int axes, int min, int max,
                             const std::optional<std::vector<int>>& fallback) {
  if (!options.has(name) && fallback) return *fallback;
  const Range range = Range::whole(min, max);
  std::vector<int> values;
  for (const Json& item : spread(options.raw(name), axes)) {
    if (!range.holds(item)) options.expect(name, cat(range.describe(), ", or a list of ", axes, " of them"));
    values.push_back(std::clamp(item.integer(), min, max));
  }
  return values;
}

void Sliding::readPadding(Options& options) {
  const Json& value = options.raw("padding");
  given.resize(taps.size());
  if (value.string() == "same") padding = Padding::same;
  if (value.string() == "causal") padding = Padding::causal;
  if (!options.has("padding") || value.string() == "valid" || padding != Padding::given) return;

  const Range range = Range::whole(0, kMaxWindow);
  bool isSound = !value.isArray() || value.items().size() == taps.size();
  int axis = 0;
  for (const Json& entry : spread(value, sizeOf(taps))) {
    const std::vector<Json> ends = spread(entry, 2);
    isSound = isSound && range.holds(ends[0]) && range.holds(ends[1]);
    given[axis++] = {ends[0].integer(), ends[1].integer()};
  }
  if (isSound) return;
  options.expect("padding", cat(R"("valid", "same", "causal", )", range.describe(),
                                ", or a list with such a number or [before, after] for each axis, as in ",
                                taps.size() == 1 ? "[[2, 0]]" : "[1, [2, 0]]"));
}

Margins Sliding::margins(int axis, int size) const {
  if (padding == Padding::given) return given[axis];
  if (padding == Padding::causal) return {span(axis) - 1, 0};
  const int total = std::max(((ceilDiv(size, stride[axis]) - 1) * stride[axis]) + span(axis) - size, 0);
  return {total / 2, total - (total / 2)};
}

Result<std::vector<Window>> Sliding::windows(const Layer& layer, const Shape& batch) const {
  std::vector<Window> all;
  Shape padded(batch.begin() + 1, batch.end());
  for (int axis = 0; axis < sizeOf(taps); ++axis) {
    const auto [before, after] = margins(axis, padded[axis]);
    padded[axis] += before + after;
    if (padded[axis] < span(axis)) {
      return layer.options.refuse("its window spans ", span(axis), " cells, but axis ", axis, " of its input has ",
                                  padded[axis], R"( with padding; use a smaller window, or padding "same")");
    }
    const int positions = ((padded[axis] - span(axis)) / stride[axis]) + 1;
    all.push_back({axis + 1, positions, taps[axis], stride[axis], dilation[axis], -before});
  }
  HG_TRY(layer.reserve("padded input", padded));
  return all;
}

}  // namespace hg::layers
