// The operations that make a tensor, or rearrange one.
#include <algorithm>
#include <array>

#include "graph/ops.h"
#include "model/custom/layer.h"
#include "model/custom/operations.h"
#include "model/forward.h"

namespace hg {
namespace {

/// The most numbers in a constant, and the most parts of a concatenation. Each becomes code in a kernel.
constexpr int kMaxParts = 64;

Result<Value> sizeOfAxis(Call& call) {
  const int axis = HG_TRY(call.axis());
  call.known = call.inputs[0].shape()[axis];
  return constant(*call.scope->graph, static_cast<float>(*call.known), {1});
}

Result<Value> constantList(Call& call) {
  const std::vector<double> values = call.options.numbers("values", {-Range::kUnbounded}, kMaxParts);
  HG_TRY(call.options.finish());
  const Value position = iota(*call.scope->graph, {1, sizeOf(values)}, 1);
  Value list = constant(*call.scope->graph, static_cast<float>(values[0]), position.shape());
  for (int i = 1; i < sizeOf(values); ++i) list = select(equal(position, i), values[i], list);
  return list;
}

Result<Value> range(Call& call) { return iota(*call.scope->graph, {1, HG_TRY(call.size("size", 1))}, 1); }

Result<Value> oneHot(Call& call) {
  const int classes = HG_TRY(call.size("size", 1));
  Shape column = call.inputs[0].shape();
  column.push_back(1);
  return equal(call.inputs[0].reshaped(column), iota(*call.scope->graph, {classes}, 0));
}

Result<Value> reshapeTo(Call& call) {
  const Shape given = HG_TRY(call.shape(-1));
  const int64_t count = elementCount(call.inputs[0].shape());
  Shape shape = given;
  const auto free = std::ranges::find(shape, -1);
  if (free != shape.end()) *free = 1;
  const bool positive = std::ranges::all_of(shape, [](int size) { return size > 0; });
  if (positive && free != shape.end()) *free = static_cast<int>(count / elementCount(shape));
  if (!positive || elementCount(shape) != count) {
    return call.options.refuse("cannot reshape ", call.inputs[0].shape(), " to ", given, "; keep the ", count,
                               " values of one example, with at most one size left as -1");
  }
  return call.inputs[0].reshaped(shape);
}

Result<Value> expandDims(Call& call) {
  Shape shape = call.inputs[0].shape();
  const int places = sizeOf(shape) + 1;
  shape.insert(shape.begin() + ((call.options.integer("axis", -places, places - 1) + places) % places), 1);
  return call.inputs[0].reshaped(shape);
}

Result<Value> transpose(Call& call) {
  const int rank = call.inputs[0].rank();
  std::vector<int> order{0};
  if (call.options.has("axes")) {
    const Json& list = call.options.raw("axes");
    for (const Json& item : list.items()) {
      const int axis = HG_TRY(call.axis(item)) + 1;
      if (std::ranges::count(order, axis) == 0) order.push_back(axis);
    }
    if (!list.isArray() || sizeOf(list.items()) != rank || sizeOf(order) != rank + 1) {
      return call.options.refuse("axes must name each axis of ", call.inputs[0].shape(), " once, but got ",
                                 quote(list));
    }
  } else {
    for (int axis = rank; axis > 0; --axis) order.push_back(axis);
  }
  return permute(call.inputs[0].value, order);
}

Result<Value> sliceOf(Call& call) {
  const int axis = HG_TRY(call.axis());
  const int size = call.inputs[0].shape()[axis];
  const int start = HG_TRY(call.size("start", -kMaxExampleSize));
  const int end = call.options.has("end") ? HG_TRY(call.size("end", -kMaxExampleSize)) : size;
  const int first = start < 0 ? start + size : start;
  const int last = end < 0 ? end + size : end;
  if (first < 0 || first >= last || last > size) {
    return call.options.refuse("cannot take ", start, " to ", end, " from axis ", axis, " of ", call.inputs[0].shape(),
                               "; take at least one of its positions, and none outside it");
  }
  return slice(call.inputs[0].value, axis + 1, first, last - first);
}

Result<Value> padWithZeros(Call& call) {
  const int axis = HG_TRY(call.axis()) + 1;
  const Value x = call.inputs[0].value;
  Shape shape = x.shape();
  std::vector<Stride> strides(shape.size());
  strides[axis].start = HG_TRY(call.size("before", 0));
  shape[axis] += strides[axis].start + HG_TRY(call.size("after", 0));
  return pad(x, shape, strides);
}

Result<Value> concatenate(Call& call) {
  const int axis = HG_TRY(call.axis());
  int rows = 1;
  for (const Term& input : call.inputs) rows = std::max(rows, input.value.size(0));
  std::vector<Value> parts;
  for (const Term& input : call.inputs) {
    Shape expected = call.inputs[0].shape();
    if (input.rank() == sizeOf(expected)) expected[axis] = input.shape()[axis];
    if (input.shape() != expected) {
      return call.options.refuse("cannot join ", call.inputs[0].shape(), " and ", input.shape(), " along axis ", axis,
                                 "; make their other axes equal");
    }
    parts.push_back(broadcast(input.value, withLeading(rows, expected)));
  }
  return concat(parts, axis + 1);
}

constexpr std::array kOperations{
    Operation{"weight", 0, 0, declareWeight},
    Operation{"constant", 0, 0, constantList},
    Operation{"range", 0, 0, range},
    Operation{"size", 1, 1, sizeOfAxis},
    Operation{"oneHot", 1, 1, oneHot},
    Operation{"reshape", 1, 1, reshapeTo},
    Operation{"expandDims", 1, 1, expandDims},
    Operation{"transpose", 1, 1, transpose},
    Operation{"slice", 1, 1, sliceOf},
    Operation{"pad", 1, 1, padWithZeros},
    Operation{"concat", 1, kMaxParts, concatenate},
};

}  // namespace

std::span<const Operation> shapeOperations() { return kOperations; }

}  // namespace hg
