// The primitives of ops.h that only rearrange elements.
#include <algorithm>

#include "base/result.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// A view of a constant is a constant.
Value view(Value x, Node node) {
  if (x.node().op == Op::constant) return constant(*x.graph(), x.node().value, node.shape);
  node.inputs = {x.id()};
  return x.graph()->add(node);
}

void requireInside(const Shape& small, const Shape& large, const std::vector<Stride>& strides) {
  require(small.size() == large.size() && small.size() == strides.size(), "a slice or pad has a stride for each axis");
  for (size_t i = 0; i < small.size(); i++) {
    const int last = strides[i].start + ((small[i] - 1) * strides[i].step);
    require(small[i] > 0 && std::min(strides[i].start, last) >= 0 && std::max(strides[i].start, last) < large[i],
            "a slice lies inside its tensor");
  }
}

bool isWhole(const std::vector<Stride>& strides) {
  return std::ranges::all_of(strides, [](Stride stride) { return stride == Stride{}; });
}

/// The part of a concatenation that is exactly these positions, if there is one.
Value partAt(Value x, int axis, int start, int size) {
  if (x.node().op != Op::concat || x.node().ints[0] != axis) return {};
  for (int i = 0, at = 0; i < sizeOf(x.node().inputs); i++) {
    const Value part = x.input(i);
    if (at == start && part.size(axis) == size) return part;
    at += part.size(axis);
  }
  return {};
}

}  // namespace

int axisOf(int axis, const Shape& shape) {
  require(axis >= -sizeOf(shape) && axis < sizeOf(shape), "an axis exists");
  return axis < 0 ? axis + sizeOf(shape) : axis;
}

Value reshape(Value x, const Shape& shape) {
  require(elementCount(shape) == elementCount(x.shape()), "reshape keeps the number of elements");
  if (x.node().op == Op::reshape) x = x.input(0);
  return x.shape() == shape ? x : view(x, {.op = Op::reshape, .shape = shape});
}

Value permute(Value x, const std::vector<int>& order) {
  require(sizeOf(order) == x.rank(), "permute names every axis");
  if (std::ranges::is_sorted(order)) return x;
  Shape shape;
  for (const int axis : order) shape.push_back(x.size(axis));
  return view(x, {.op = Op::permute, .shape = shape, .ints = order});
}

Value broadcast(Value x, const Shape& shape) {
  Shape own = x.shape();
  require(own.size() <= shape.size(), "broadcast does not drop axes");
  own.insert(own.begin(), shape.size() - own.size(), 1);
  for (size_t i = 0; i < own.size(); i++) require(own[i] == 1 || own[i] == shape[i], "shapes broadcast");
  x = reshape(x, own);
  return own == shape ? x : view(x, {.op = Op::broadcast, .shape = shape});
}

Value slice(Value x, const Shape& shape, const std::vector<Stride>& strides) {
  requireInside(shape, x.shape(), strides);
  if (shape == x.shape() && isWhole(strides)) return x;
  return view(x, {.op = Op::slice, .shape = shape, .strides = strides});
}

Value slice(Value x, int axis, int start, int size) {
  Shape shape = x.shape();
  axis = axisOf(axis, shape);
  if (const Value part = partAt(x, axis, start, size)) return part;
  std::vector<Stride> strides(shape.size());
  shape[axis] = size;
  strides[axis].start = start;
  return slice(x, shape, strides);
}

Value pad(Value x, const Shape& shape, const std::vector<Stride>& strides, float filling) {
  requireInside(x.shape(), shape, strides);
  if (shape == x.shape() && isWhole(strides)) return x;
  return x.graph()->add({.op = Op::pad, .inputs = {x.id()}, .shape = shape, .value = filling, .strides = strides});
}

Value pick(Value x, int axis, int position) {
  Shape shape = x.shape();
  axis = axisOf(axis, shape);
  require(position >= 0 && position < shape[axis], "pick takes a position of its axis");
  const Value part = shape[axis] == 1 ? x : partAt(x, axis, position, 1);
  shape.erase(shape.begin() + axis);
  return part ? reshape(part, shape) : view(x, {.op = Op::pick, .shape = shape, .ints = {axis, position}});
}

Value concat(std::span<const Value> parts, int axis) {
  require(!parts.empty(), "concat has a part");
  if (parts.size() == 1) return parts[0];
  axis = axisOf(axis, parts[0].shape());
  Node node{.op = Op::concat, .shape = parts[0].shape(), .ints = {axis}};
  int total = 0;
  for (const Value part : parts) {
    node.shape[axis] = part.size(axis);
    require(part.shape() == node.shape, "the parts of a concat differ along its axis alone");
    total += part.size(axis);
    node.inputs.push_back(part.id());
  }
  node.shape[axis] = total;
  return parts[0].graph()->add(node);
}

Value stack(std::span<const Value> parts, int axis) {
  require(!parts.empty(), "stack has a part");
  Shape shape = parts[0].shape();
  if (axis < 0) axis += sizeOf(shape) + 1;
  shape.insert(shape.begin() + axis, 1);
  std::vector<Value> layers;
  for (const Value part : parts) layers.push_back(reshape(part, shape));
  return concat(layers, axis);
}

Value unfold(Value x, const std::vector<Window>& windows, float filling) {
  Shape shape = x.shape();
  for (const Window& window : windows) {
    require(window.axis >= 0 && window.axis < x.rank(), "a window slides along an axis");
    require(window.positions > 0 && window.taps > 0 && window.stride > 0, "a window is not empty");
    shape[window.axis] = window.positions;
    shape.push_back(window.taps);
  }
  return x.graph()->add({.op = Op::unfold, .inputs = {x.id()}, .shape = shape, .value = filling, .windows = windows});
}

Value gather(Value table, Value indices) {
  require(table.rank() > 0, "a table has rows");
  Shape shape = indices.shape();
  for (int axis = 1; axis < table.rank(); axis++) shape.push_back(table.size(axis));
  return table.graph()->add({.op = Op::gather, .inputs = {table.id(), indices.id()}, .shape = shape});
}

}  // namespace hg
