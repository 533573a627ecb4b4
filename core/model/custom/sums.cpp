// The operations that combine the elements along axes: reductions, softmax and products.
#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <string>

#include "graph/ops.h"
#include "model/custom/call.h"
#include "model/custom/operations.h"
#include "model/padding.h"

namespace hg {
namespace {

constexpr float kLowest = std::numeric_limits<float>::lowest();

/// The attribute `axes`, counted with the hidden one. The result keeps the lengths of the others.
Result<std::vector<int>> reducedAxes(Call& call) {
  const Term& input = call.inputs[0];
  std::vector<int> axes;
  if (const auto& given = call.traced->axes) {
    for (const int each : *given) {
      const int axis = HG_TRY(call.axis(each)) + 1;
      if (std::ranges::contains(axes, axis)) return call.place.mustBe("axes", "a list of different axes", *given);
      axes.push_back(axis);
    }
  } else {
    for (int axis = 1; axis <= input.rank(); ++axis) axes.push_back(axis);
  }
  for (int axis = 0, kept = 0; axis < input.rank(); ++axis) {
    const bool isReduced = std::ranges::contains(axes, axis + 1);
    if (isReduced && input.lengths[axis]) call.result.crossesSteps = true;
    if (!isReduced) call.result.lengths[kept] = input.lengths[axis];
    if (!isReduced || call.traced->keepAxes) ++kept;
  }
  return axes;
}

Result<Value> sumOf(Call& call) {
  const std::vector<int> axes = HG_TRY(reducedAxes(call));
  return reduceSum(call.inputs[0].filled(axes, 0), axes, call.traced->keepAxes);
}

Result<Value> meanOf(Call& call) {
  return meanOfReal(call.inputs[0], HG_TRY(reducedAxes(call)), call.traced->keepAxes);
}

Result<Value> extremeOf(Call& call, bool isLeast) {
  const std::vector<int> axes = HG_TRY(reducedAxes(call));
  Term input = call.inputs[0];
  if (isLeast) input.value = -input.value;
  const Value most = reduceMax(input.filled(axes, kLowest), axes, call.traced->keepAxes);
  return isLeast ? -most : most;
}

Result<Value> softmaxOf(Call& call, bool logarithm) {
  const int axis = HG_TRY(call.axis()) + 1;
  const Term& input = call.inputs[0];
  const Value lengths = input.lengths[axis - 1];
  call.result.lengths = input.lengths;
  if (lengths) call.result.crossesSteps = true;
  const Value shifted =
      fillPadding(input.value - stopGradient(reduceMax(input.filled({axis}, kLowest), {axis}, true)), lengths, 0, axis);
  const Value total = reduceSum(fillPadding(exp(shifted), lengths, 0, axis), {axis}, true);
  return repeatFirstStep(logarithm ? shifted - log(total) : exp(shifted) / total, input.lengths);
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

/// Gives the result the lengths of its labels, and the inputs zeros in the padding of those that are summed over.
Result<> pairLabels(Call& call, const std::array<std::string, 3>& labels) {
  std::string seen;
  for (const char label : labels[0] + labels[1]) {
    if (seen.contains(label)) continue;
    seen += label;
    const auto axisIn = [&](int side) {
      return labels[side].contains(label) ? static_cast<int>(labels[side].find(label)) : -1;
    };
    const Value lengths = HG_TRY(call.pairAxis({axisIn(0), axisIn(1)}));
    if (!lengths) continue;
    if (axisIn(2) >= 0) {
      call.result.lengths[axisIn(2)] = lengths;
      continue;
    }
    call.result.crossesSteps = true;
    for (int side = 0; side < 2; ++side) {
      if (axisIn(side) >= 0) call.inputs[side].value = call.inputs[side].filled({axisIn(side) + 1}, 0);
    }
  }
  return {};
}

/// The product of the two inputs. `labels` are theirs and the result's, each free of repeats.
Result<Value> product(Call& call, std::array<std::string, 3> labels) {
  constexpr char kBatch = 'N';  // Users' labels are lower case.
  const bool perExample = call.inputs[0].perExample || call.inputs[1].perExample;
  std::map<char, int> sizes;
  for (int side = 0; side < 2; ++side) {
    const Shape shape = call.inputs[side].shape();
    for (int axis = 0; axis < sizeOf(shape); ++axis) {
      const int size = sizes.try_emplace(labels[side][axis], shape[axis]).first->second;
      if (size == shape[axis]) continue;
      return call.refuse("cannot multiply ", call.inputs[0].shape(), " by ", shape, "; axis ", axis,
                         " of the second must have the size ", size);
    }
  }
  Shape result;
  for (const char label : labels[2]) result.push_back(sizes[label]);
  HG_TRY(call.checkSize(result));
  HG_TRY(pairLabels(call, labels));

  std::array<Value, 2> operands;
  for (int side = 0; side < 2; ++side) {
    const Term& input = call.inputs[side];
    // A shared operand loses its hidden axis, so that its gradient is a product too.
    const bool keepsAxis = input.perExample || !perExample;
    operands[side] = keepsAxis ? input.value : reshape(input.value, input.shape());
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
  const std::string& formula = call.traced->formula;
  std::array<std::string, 3> labels;
  std::string_view rest = formula;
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
    return call.refuse("the formula ", quote(formula), " does not suit the shapes ", call.inputs[0].shape(), " and ",
                       call.inputs[1].shape(), "; give each axis of a tensor a lower-case letter of ",
                       "its own, as in \"ik,kj->ij\", and none to the batch");
  }
  return product(call, labels);
}

Result<Value> matrixProduct(Call& call) {
  const int left = call.inputs[0].rank();
  const int right = call.inputs[1].rank();
  if (left == 0 || right == 0 || (right > 2 && right != left)) {
    return call.refuse("cannot multiply ", call.inputs[0].shape(), " by ", call.inputs[1].shape(),
                       "; multiply [..., k] by [k] or [k, n], or [..., m, k] by [..., k, n], or use einsum");
  }
  const std::string rows = std::string("abcdef").substr(0, left - 1);
  const std::string stacks = rows.substr(0, std::max(0, right - 2));
  const std::string columns = right > 1 ? "n" : "";
  return product(call, {cat(rows, "k"), cat(stacks, "k", columns), cat(rows, columns)});
}

constexpr std::array kOperations{
    Operation{"sum", 1, 1, sumOf, kAxes | kKeepAxes},
    Operation{"mean", 1, 1, meanOf, kAxes | kKeepAxes},
    Operation{"max", 1, 1, [](Call& call) { return extremeOf(call, false); }, kAxes | kKeepAxes},
    Operation{"min", 1, 1, [](Call& call) { return extremeOf(call, true); }, kAxes | kKeepAxes},
    Operation{"softmax", 1, 1, [](Call& call) { return softmaxOf(call, false); }, kAxis},
    Operation{"logSoftmax", 1, 1, [](Call& call) { return softmaxOf(call, true); }, kAxis},
    Operation{"matmul", 2, 2, matrixProduct},
    Operation{"einsum", 2, 2, einsum, kFormula},
};

}  // namespace

std::span<const Operation> sumOperations() { return kOperations; }

}  // namespace hg
