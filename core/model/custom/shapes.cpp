// The operations that rearrange a tensor.
#include <algorithm>
#include <array>

#include "graph/ops.h"
#include "model/custom/call.h"
#include "model/custom/operations.h"
#include "model/limits.h"

namespace hg {
namespace {

Result<Value> oneHot(Call& call) {
  const int classes = HG_TRY(call.size("size", call.traced->size, 1));
  call.result.lengths = call.inputs[0].lengths;
  Shape column = call.inputs[0].shape();
  column.push_back(1);
  return equal(call.inputs[0].reshaped(column), iota(call.scope->graph(), {classes}, 0));
}

/// Finds each padded axis of the input again in `shape`, with as many values before it.
Result<> followSteps(Call& call, const Shape& shape) {
  const Shape old = call.inputs[0].shape();
  const auto countBefore = [](const Shape& sizes, int axis) {
    return elementCount({sizes.begin(), sizes.begin() + axis});
  };
  AxisLengths found;
  for (int axis = 0; axis < sizeOf(old); ++axis) {
    if (!call.inputs[0].lengths[axis]) continue;
    int twin = 0;
    while (twin < sizeOf(shape) && (shape[twin] != old[axis] || countBefore(shape, twin) != countBefore(old, axis)))
      ++twin;
    if (twin == sizeOf(shape)) return call.refusePadding();
    found[twin] = call.inputs[0].lengths[axis];
  }
  // A size that was given as a number of steps must be one of those axes.
  for (int axis = 0; axis < sizeOf(shape); ++axis) {
    if (call.result.lengths[axis] && !found[axis]) return call.refusePadding();
  }
  call.result.lengths = found;
  return {};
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
    return call.refuse("cannot reshape ", call.inputs[0].shape(), " to ", given, "; keep the ", count,
                       " values of one example, with at most one size left as -1");
  }
  HG_TRY(followSteps(call, shape));
  return call.inputs[0].reshaped(shape);
}

Result<Value> expandDims(Call& call) {
  Shape shape = call.inputs[0].shape();
  const int places = sizeOf(shape) + 1;
  const int given = call.traced->axis;
  if (given < -places || given >= places)
    return call.place.mustBe("axis", Range::whole(-places, places - 1).describe(), given);
  const int added = (given + places) % places;
  for (int axis = 0; axis < sizeOf(shape); ++axis) {
    call.result.lengths[axis < added ? axis : axis + 1] = call.inputs[0].lengths[axis];
  }
  shape.insert(shape.begin() + added, 1);
  return call.inputs[0].reshaped(shape);
}

Result<Value> transpose(Call& call) {
  const int rank = call.inputs[0].rank();
  std::vector<int> order{0};
  if (const auto& axes = call.traced->axes) {
    for (const int given : *axes) {
      const int axis = HG_TRY(call.axis(given)) + 1;
      if (std::ranges::count(order, axis) == 0) order.push_back(axis);
    }
    if (sizeOf(*axes) != rank || sizeOf(order) != rank + 1) {
      return call.refuse("axes must name each axis of ", call.inputs[0].shape(), " once, but got ", quote(*axes));
    }
  } else {
    for (int axis = rank; axis > 0; --axis) order.push_back(axis);
  }
  for (int axis = 0; axis < rank; ++axis) call.result.lengths[axis] = call.inputs[0].lengths[order[axis + 1] - 1];
  return permute(call.inputs[0].value, order);
}

Result<Value> sliceOf(Call& call) {
  const int axis = HG_TRY(call.axis());
  const int size = call.inputs[0].shape()[axis];
  const int start = HG_TRY(call.size("start", call.traced->start, -kMaxExampleSize));
  const int end = call.traced->end ? HG_TRY(call.size("end", *call.traced->end, -kMaxExampleSize)) : size;
  const int first = start < 0 ? start + size : start;
  const int last = end < 0 ? end + size : end;
  if (first < 0 || first >= last || last > size) {
    return call.refuse("cannot take ", start, " to ", end, " from axis ", axis, " of ", call.inputs[0].shape(),
                       "; take at least one of its positions, and none outside it");
  }
  call.result.lengths = call.inputs[0].lengths;
  if (Value& lengths = call.result.lengths[axis]) {
    // Only the first step is one that every sequence has.
    if (start != 0 || end != 1) return call.refusePadding();
    lengths = {};
    call.result.crossesSteps = true;
  }
  // The shorter form of slice() skips a concatenation, but loss scaling takes a loss's gradient at the very output.
  Shape shape = call.inputs[0].value.shape();
  std::vector<Stride> strides(shape.size());
  shape[axis + 1] = last - first;
  strides[axis + 1].start = first;
  return slice(call.inputs[0].value, shape, strides);
}

Result<Value> padWithZeros(Call& call) {
  const int axis = HG_TRY(call.axis()) + 1;
  call.result.lengths = call.inputs[0].lengths;
  if (call.result.lengths[axis - 1]) return call.refusePadding();
  const Value x = call.inputs[0].value;
  Shape shape = x.shape();
  std::vector<Stride> strides(shape.size());
  strides[axis].start = HG_TRY(call.size("before", call.traced->before, 0));
  shape[axis] += strides[axis].start + HG_TRY(call.size("after", call.traced->after, 0));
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
      return call.refuse("cannot join ", call.inputs[0].shape(), " and ", input.shape(), " along axis ", axis,
                         "; make their other axes equal");
    }
    if (input.lengths[axis]) return call.refusePadding();
    parts.push_back(broadcast(input.value, withLeading(rows, expected)));
  }
  HG_TRY(call.pairAxes());
  return concat(parts, axis + 1);
}

constexpr std::array kOperations{
    Operation{"oneHot", 1, 1, oneHot, kSize},
    Operation{"reshape", 1, 1, reshapeTo, kShape},
    Operation{"expandDims", 1, 1, expandDims, kAxis},
    Operation{"transpose", 1, 1, transpose, kAxes},
    Operation{"slice", 1, 1, sliceOf, kAxis | kBounds},
    Operation{"pad", 1, 1, padWithZeros, kAxis | kMargins},
    Operation{"concat", 1, kMaxParts, concatenate, kAxis},
};

}  // namespace

std::span<const Operation> shapeOperations() { return kOperations; }

}  // namespace hg
