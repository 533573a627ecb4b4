// The operations that combine the elements along axes: reductions, softmax and products.
#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "graph/ops.h"
#include "model/custom/operations.h"

namespace hg {
namespace {

using Reduction = Value (*)(Value x, std::vector<int> axes, bool keepAxes);

Value reduceMean(Value x, std::vector<int> axes, bool keepAxes) {
  double count = 1;
  for (const int axis : axes) count *= x.size(axis);
  return reduceSum(x, std::move(axes), keepAxes) * (1 / count);
}

Value reduceMin(Value x, std::vector<int> axes, bool keepAxes) { return -reduceMax(-x, std::move(axes), keepAxes); }

Result<Value> reduceWith(Reduction apply, Call& call) {
  std::vector<int> axes;
  if (call.options.has("axes")) {
    const Json& list = call.options.raw("axes");
    for (const Json& item : list.items()) {
      const int axis = HG_TRY(call.axis(item)) + 1;
      if (std::ranges::count(axes, axis) == 0) axes.push_back(axis);
    }
    if (!list.isArray() || axes.size() != list.items().size()) call.options.expect("axes", "a list of different axes");
  } else {
    for (int axis = 1; axis <= call.inputs[0].rank(); ++axis) axes.push_back(axis);
  }
  return apply(call.inputs[0].value, axes, call.options.flag("keepAxes", false));
}

template <Reduction apply>
Result<Value> reduce(Call& call) {
  return reduceWith(apply, call);
}

Result<Value> softmaxOf(Call& call, bool logarithm) {
  const int axis = HG_TRY(call.axis()) + 1;
  const Value x = call.inputs[0].value;
  const Value shifted = x - stopGradient(reduceMax(x, {axis}, true));
  const Value total = reduceSum(exp(shifted), {axis}, true);
  return logarithm ? shifted - log(total) : exp(shifted) / total;
}

/// Sums over the axes whose labels are not `wanted`, and takes those out of `labels`.
Value sumOthers(Value x, std::string& labels, const std::string& wanted) {
  std::vector<int> axes;
  for (int axis = 0; axis < sizeOf(labels); ++axis) {
    if (!wanted.contains(labels[axis])) axes.push_back(axis);
  }
  std::erase_if(labels, [&](char label) { return !wanted.contains(label); });
  return reduceSum(x, axes);
}

/// The product of the two inputs. `labels` are theirs and the result's, each free of repeats.
Result<Value> product(Call& call, std::array<std::string, 3> labels) {
  constexpr char kBatch = 'N';  // Users' labels are lower case.
  const bool perExample = call.inputs[0].perExample || call.inputs[1].perExample;
  std::map<char, int> sizes;
  std::array<Value, 2> operands;
  for (int side = 0; side < 2; ++side) {
    const Term& input = call.inputs[side];
    const Shape shape = input.shape();
    for (int axis = 0; axis < sizeOf(shape); ++axis) {
      const int size = sizes.try_emplace(labels[side][axis], shape[axis]).first->second;
      if (size == shape[axis]) continue;
      return call.options.refuse("cannot multiply ", call.inputs[0].shape(), " by ", shape, "; axis ", axis,
                                 " of the second must have the size ", size);
    }
    // A shared operand loses its hidden axis, so that its gradient is a product too.
    const bool keepsAxis = input.perExample || !perExample;
    operands[side] = keepsAxis ? input.value : reshape(input.value, shape);
    if (keepsAxis) labels[side].insert(0, 1, kBatch);
  }
  labels[2].insert(0, 1, kBatch);
  for (int side = 0; side < 2; ++side) {
    operands[side] = sumOthers(operands[side], labels[side], labels[1 - side] + labels[2]);
  }
  call.depth = 1;
  for (const char label : labels[0]) call.depth *= labels[2].contains(label) ? 1 : sizes[label];
  return contract(cat(labels[0], ",", labels[1], "->", labels[2]), operands[0], operands[1]);
}

Result<Value> einsum(Call& call) {
  const Json& formula = call.options.raw("formula");
  std::array<std::string, 3> labels;
  std::string_view rest = formula.string();
  bool valid = true;
  for (int part = 0; part < 3; ++part) {
    for (; !rest.empty() && rest[0] >= 'a' && rest[0] <= 'z' && !labels[part].contains(rest[0]);
         rest.remove_prefix(1)) {
      labels[part] += rest[0];
    }
    const std::string_view separator = std::array{",", "->", ""}[part];
    valid = valid && rest.starts_with(separator);
    if (valid) rest.remove_prefix(separator.size());
  }
  for (const char label : labels[2]) valid = valid && (labels[0] + labels[1]).contains(label);
  if (!valid || !rest.empty() || sizeOf(labels[0]) != call.inputs[0].rank() ||
      sizeOf(labels[1]) != call.inputs[1].rank()) {
    return call.options.refuse("the formula ", quote(formula), " does not suit the shapes ", call.inputs[0].shape(),
                               " and ", call.inputs[1].shape(), "; give each axis of a tensor a lower-case letter of ",
                               "its own, as in \"ik,kj->ij\", and none to the batch");
  }
  return product(call, labels);
}

Result<Value> matrixProduct(Call& call) {
  const int left = call.inputs[0].rank();
  const int right = call.inputs[1].rank();
  if (left == 0 || right == 0 || (right > 2 && right != left)) {
    return call.options.refuse("cannot multiply ", call.inputs[0].shape(), " by ", call.inputs[1].shape(),
                               "; multiply [..., k] by [k] or [k, n], or [..., m, k] by [..., k, n], or use einsum");
  }
  const std::string rows = std::string("abcdef").substr(0, left - 1);
  const std::string stacks = rows.substr(0, std::max(0, right - 2));
  const std::string columns = right > 1 ? "n" : "";
  return product(call, {cat(rows, "k"), cat(stacks, "k", columns), cat(rows, columns)});
}

constexpr std::array kOperations{
    Operation{"sum", 1, 1, reduce<reduceSum>},
    Operation{"mean", 1, 1, reduce<reduceMean>},
    Operation{"max", 1, 1, reduce<reduceMax>},
    Operation{"min", 1, 1, reduce<reduceMin>},
    Operation{"softmax", 1, 1, [](Call& call) { return softmaxOf(call, false); }},
    Operation{"logSoftmax", 1, 1, [](Call& call) { return softmaxOf(call, true); }},
    Operation{"matmul", 2, 2, matrixProduct},
    Operation{"einsum", 2, 2, einsum},
};

}  // namespace

std::span<const Operation> sumOperations() { return kOperations; }

}  // namespace hg
