// The ONNX form of the primitives that only rearrange, and of their adjoints. Several write no node at all.
#include <algorithm>
#include <limits>

#include "base/result.h"
#include "formats/onnx/translator.h"

namespace hg::onnx {
namespace {

/// Axes of a reshape's input, and the axes of its result that hold the same elements. None has a size of 1.
struct Regrouping {
  Axes from;
  Axes to;
};

std::vector<Regrouping> regroupings(const Shape& from, const Shape& to) {
  std::vector<Regrouping> groups;
  int64_t taken = 1;
  int64_t given = 1;
  for (int i = 0, j = 0; i < sizeOf(from) || j < sizeOf(to);) {
    const bool isInput = i < sizeOf(from) && taken <= given;
    const int axis = isInput ? i++ : j++;
    const int size = (isInput ? from : to)[axis];
    if (size == 1) continue;
    if (taken == given) groups.emplace_back();
    (isInput ? groups.back().from : groups.back().to).push_back(axis);
    (isInput ? taken : given) *= size;
  }
  return groups;
}

Tensor reshaped(Translator& t, Value y) {
  const Value x = y.input(0);
  const std::vector<Regrouping> groups = regroupings(x.shape(), y.shape());
  const auto startingAt = [&](int axis) {
    return std::ranges::find(groups, axis, [](const Regrouping& group) { return group.from[0]; });
  };
  if (std::ranges::all_of(groups, [](const Regrouping& group) { return group.from.size() + group.to.size() == 2; })) {
    Tensor result = t.held(x);
    for (int& axis : result.axes) axis = startingAt(axis) == groups.end() ? -1 : startingAt(axis)->to[0];
    return result;
  }
  // The groups may keep the order that they are held in, as long as each is in one piece.
  Axes from;
  Axes to;
  Axes held = t.held(x).order(x.rank());
  std::erase_if(held, [&](int axis) { return x.size(axis) == 1; });
  for (const int axis : held) {
    const auto group = startingAt(axis);
    if (group == groups.end()) continue;
    from.insert(from.end(), group->from.begin(), group->from.end());
    to.insert(to.end(), group->to.begin(), group->to.end());
  }
  const bool staysPut = from == held;
  const Tensor source = staysPut ? t.whole(x) : t.whole(x, firstAxes(x.rank()));
  Tensor result = heldAs({}, y.shape(), staysPut ? Tensor{.axes = to}.order(y.rank()) : firstAxes(y.rank()));
  result.name = t.writer.reshape(source.name, source.sizes, result.sizes);
  return result;
}

Tensor permuted(Translator& t, Value y) {
  Tensor result = t.held(y.input(0));
  const Axes moved = inverse(y.node().ints);
  for (int& axis : result.axes) axis = axis < 0 ? axis : moved[axis];
  return result;
}

Tensor sliced(Translator& t, Value y) {
  const Tensor x = t.whole(y.input(0));
  Axes starts;
  Axes ends;
  Axes axes;
  Axes steps;
  for (int i = 0; i < y.rank(); ++i) {
    const auto [start, step] = y.node().strides[x.axes[i]];
    const int size = y.size(x.axes[i]);
    if (size == x.sizes[i] && step == 1) continue;
    const int end = start + (size * step);
    starts.push_back(start);
    ends.push_back(end < 0 ? std::numeric_limits<int>::min() : end);  // -1 would count from the far end.
    axes.push_back(i);
    steps.push_back(step);
  }
  Writer& w = t.writer;
  const Name name =
      w.node("Slice", {x.name, w.integers(starts), w.integers(ends), w.integers(axes), w.integers(steps)});
  return heldAs(name, y.shape(), x.axes);
}

/// Takes the cells `indices` of one of x's held axes, which becomes axes of `shape`. Outside x it reads `filling`.
Name takeCells(Writer& writer, const Tensor& x, int position, Axes indices, const Shape& shape, float filling) {
  const int size = x.sizes[position];
  for (int& index : indices) index = index < 0 ? size : std::min(index, size);
  Name name = x.name;
  if (std::ranges::count(indices, size) > 0) {
    Axes margins(2 * x.sizes.size());
    margins[x.sizes.size() + position] = 1;
    name = writer.node("Pad", {name, writer.integers(margins), writer.scalar(filling)});
  }
  return writer.node("Gather", {name, writer.integers(indices, shape)}, {{"axis", position}});
}

Tensor padded(Translator& t, Value y) {
  const Node& node = y.node();
  Tensor x = t.whole(y.input(0));
  Axes margins(2 * x.sizes.size());
  for (int i = 0; i < y.rank(); ++i) {
    const auto [start, step] = node.strides[x.axes[i]];
    const int size = y.size(x.axes[i]);
    if (step == 1) {
      margins[i] = start;
      margins[y.rank() + i] = size - x.sizes[i] - start;
      continue;
    }
    Axes indices(size, -1);
    for (int cell = 0; cell < x.sizes[i]; ++cell) indices[start + (cell * step)] = cell;
    x.name = takeCells(t.writer, x, i, indices, {size}, node.value);
  }
  if (margins != Axes(margins.size())) {
    x.name = t.writer.node("Pad", {x.name, t.writer.integers(margins), t.writer.scalar(node.value)});
  }
  return heldAs(x.name, y.shape(), x.axes);
}

Tensor picked(Translator& t, Value y) {
  const int axis = y.node().ints[0];
  const Tensor x = t.whole(y.input(0));
  Axes order = x.axes;
  std::erase(order, axis);
  for (int& other : order) other -= other > axis ? 1 : 0;
  return heldAs(takeCells(t.writer, x, x.position(axis), {y.node().ints[1]}, {}, 0), y.shape(), order);
}

Tensor concatenated(Translator& t, Value y) {
  Tensor result = heldAs({}, y.shape(), t.held(y.input(0)).order(y.rank()));
  std::vector<Name> parts;
  for (const NodeId id : y.node().inputs) parts.push_back(t.whole({y.graph(), id}, result.axes).name);
  result.name = t.writer.node("Concat", parts, {{"axis", result.position(y.node().ints[0])}});
  return result;
}

/// The cell that each tap reads, [positions, taps].
Axes cellsOf(const Window& window) {
  Axes cells;
  for (int position = 0; position < window.positions; ++position) {
    for (int tap = 0; tap < window.taps; ++tap) {
      cells.push_back((position * window.stride) + (tap * window.dilation) + window.offset);
    }
  }
  return cells;
}

Tensor unfolded(Translator& t, Value y) {
  Tensor x = t.whole(y.input(0));
  for (const Window& window : y.node().windows) {
    const int i = x.position(window.axis);
    x.name = takeCells(t.writer, x, i, cellsOf(window), {window.positions, window.taps}, y.node().value);
    x.sizes[i] = window.positions;
    x.sizes.insert(x.sizes.begin() + i + 1, window.taps);
    x.axes.insert(x.axes.begin() + i + 1, sizeOf(x.axes));
  }
  return x;
}

/// Zeros of `shape`, with each of the updates added to the row that `rows` names. That has a last axis of size 1.
Name addToRows(Translator& t, const Shape& shape, Name rows, Name updates) {
  return t.writer.node("ScatterND", {t.expand(t.writer.scalar(0), shape), rows, updates}, {{"reduction", "add"}});
}

Tensor folded(Translator& t, Value y) {
  Writer& w = t.writer;
  Tensor x = t.whole(y.input(0));
  int tapAxis = y.rank();
  for (const Window& window : y.node().windows) {
    Axes order = x.axes;
    std::erase_if(order, [&](int axis) { return axis == window.axis || axis == tapAxis; });
    order.insert(order.begin(), {window.axis, tapAxis++});
    x = arranged(w, x, order, true);
    // Taps that lie outside go to one more row, which is then dropped.
    const int size = y.size(window.axis);
    Axes cells = cellsOf(window);
    for (int& cell : cells) cell = cell < 0 ? size : std::min(cell, size);
    x.axes.erase(x.axes.begin() + 1);
    x.sizes.erase(x.sizes.begin() + 1);
    x.sizes[0] = size + 1;
    const Name sums = addToRows(t, x.sizes, w.integers(cells, Shape{window.positions, window.taps, 1}), x.name);
    x.name = w.node("Slice", {sums, w.integers({0}), w.integers({size})});
    x.sizes[0] = size;
  }
  return x;
}

Tensor gathered(Translator& t, Value y) {
  Writer& w = t.writer;
  const Value table = y.input(0);
  const Value indices = y.input(1);
  // A file's own ids are left as they are, so that the runtime refuses one that is too large.
  const bool isWhole = t.held(indices).type == DataType::int32;
  Name rows = t.whole(indices, firstAxes(indices.rank()), isWhole ? DataType::int32 : DataType::float32).name;
  if (!isWhole) {
    rows =
        w.cast(w.node("Clip", {rows, w.scalar(0), w.scalar(static_cast<float>(table.size(0) - 1))}), DataType::int32);
  }
  return heldAs(w.node("Gather", {t.whole(table, firstAxes(table.rank())).name, rows}), y.shape(), firstAxes(y.rank()));
}

Tensor scattered(Translator& t, Value y) {
  const Value updates = y.input(0);
  const Value indices = y.input(1);
  const Axes order = firstAxes(indices.rank() + 1);
  const Tensor rows = arranged(t.writer, t.whole(indices, firstAxes(indices.rank()), DataType::int64), order, true);
  const Name name = addToRows(t, y.shape(), rows.name, t.whole(updates, firstAxes(updates.rank())).name);
  return heldAs(name, y.shape(), firstAxes(y.rank()));
}

}  // namespace

Tensor translateView(Translator& translator, Value y) {
  // clang-format off
  switch (y.node().op) {
    case Op::broadcast:  return translator.held(y.input(0));
    case Op::reshape:    return reshaped(translator, y);
    case Op::permute:    return permuted(translator, y);
    case Op::slice:      return sliced(translator, y);
    case Op::pad:        return padded(translator, y);
    case Op::pick:       return picked(translator, y);
    case Op::concat:     return concatenated(translator, y);
    case Op::unfold:     return unfolded(translator, y);
    case Op::fold:       return folded(translator, y);
    case Op::gather:     return gathered(translator, y);
    default:             break;
  }
  // clang-format on
  require(y.node().op == Op::scatterAdd, "every primitive has an ONNX form");
  return scattered(translator, y);
}

}  // namespace hg::onnx
