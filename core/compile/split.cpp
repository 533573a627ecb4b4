// When to cut a sum, where, and the nodes that result.
#include "compile/split.h"

#include <algorithm>
#include <limits>
#include <string>

#include "base/text.h"
#include "compile/layout.h"
#include "compile/packing.h"
#include "compile/prepare.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// Keeps a draw far from the GPU's watchdog, and from the 65,535 loop iterations after which llvmpipe gives up.
constexpr int64_t kLongestShaderLoop = 4096;

struct SumSize {
  /// The terms of each sum.
  int64_t length = 1;
  int64_t results = 1;
  int groupsPerThread = 1;
  /// Whether each term is in another cache line of both operands, as in a weight's gradient.
  bool strided = false;
  /// The elements that it reads, if it sums over their first axis, as a sum over a batch does.
  int64_t batched = 0;
  /// The size of the first axis that it sums over.
  int examples = 1;
};

/// How many partial results to make. A GPU needs enough threads; a CPU needs operands that stay in
/// its cache while every tile passes over them.
int64_t partsWanted(const SumSize& sum, const Target& target) {
  const int64_t length = sum.length;
  const int64_t results = sum.results;
  if (target.backend == Backend::wasm) {
    const int64_t forLength = length >= (sum.strided ? 512 : 2048) ? length / 200 : 1;
    // Each part of a large batch is then summed while the block that made it is in the cache.
    const int64_t forBlocks =
        sum.batched < (1 << 17) ? 1 : std::min(length / 32, sum.batched >> (sum.strided ? 17 : 13));
    const bool byExample = forBlocks > 1 && length >= 32 * sum.examples && 4 * results * sum.examples <= sum.batched;
    return std::min(std::max<int64_t>(std::max(forLength, forBlocks), byExample ? sum.examples : 1),
                    std::max(sum.batched / 2, int64_t{1} << 18) / results);
  }
  const int64_t needed = ceilDiv(length, kLongestShaderLoop);
  if (length < 256 || (target.software && length * results < 65536)) return needed;
  const int64_t threads = ceilDiv(results, int64_t{kLanes} * sum.groupsPerThread);
  return std::max(needed, std::min((target.software ? 512 : 32768) / threads, length / 32));
}

/// The axes before `axis` are kept whole, and `axis` is cut into `parts` runs of `length`, padded if need be.
struct Cut {
  int axis = 0;
  int parts = 1;
  int length = 1;
};

Cut chooseCut(const Shape& sizes, int64_t wanted) {
  int axis = 0;
  for (; axis + 1 < sizeOf(sizes) && sizes[axis] * int64_t{2} <= wanted; axis++) wanted /= sizes[axis];
  const int size = sizes[axis];
  const int most = static_cast<int>(std::min<int64_t>(wanted, size));
  // Runs of whole vectors stay aligned.
  const int unit = axis + 1 == sizeOf(sizes) && size % kLanes == 0 ? kLanes : 1;
  for (int parts = most; parts * 3 >= most; parts--) {
    if (size % (parts * unit) == 0) return {axis, parts, size / parts};
  }
  const int length = ceilDiv(size, most * kLanes) * kLanes;
  return {axis, ceilDiv(size, length), length};
}

Value padAxis(Value x, int axis, int size, float filling) {
  Shape shape = x.shape();
  shape[axis] = size;
  return pad(x, shape, std::vector<Stride>(shape.size()), filling);
}

Value cutAxis(Value x, int axis, const Cut& cut, float filling) {
  Shape shape = x.shape();
  shape[axis] = cut.length;
  shape.insert(shape.begin() + axis, cut.parts);
  return reshape(padAxis(x, axis, cut.parts * cut.length, filling), shape);
}

Value reduce(Op op, Value x, const std::vector<int>& axes) {
  return op == Op::reduceSum ? reduceSum(x, axes) : reduceMax(x, axes);
}

struct Product {
  std::vector<Value> operands;
  std::vector<std::string> labels;

  Value build(const Target& target) const {
    return packedProduct({operands[0], labels[0]}, {operands[1], labels[1]}, labels[2], target).value;
  }
  int axisOf(int place, char label) const { return static_cast<int>(labels[place].find(label)); }
};

/// A fragment shader writes one texel to each target. With rows dealt to `count` targets, a fragment computes a tile,
/// and fetches the other operand once for all of its rows.
struct TargetTiling {
  int count = 1;
  int side = 0;
  char label = 0;
};

/// The axis of an operand whose neighbours share a texel, looking through its windows.
int texelAxis(const Graph& graph, NodeId operand) {
  const Node& node = graph[operand];
  const Shape& shape = node.op == Op::unfold ? graph[node.inputs[0]].shape : node.shape;
  int axis = sizeOf(shape) - 1;
  while (axis > 0 && shape[axis] == 1) axis--;
  return axis;
}

TargetTiling chooseTargetTiling(const Graph& graph, const Node& node, int64_t length, const Target& target) {
  if (!target.usesTextures() || !target.tiling || length < 8 || length * elementCount(node.shape) < (1 << 18))
    return {};
  const int most = std::min({target.software ? 8 : 4, target.maxOutputs, target.maxInputs / 2});
  TargetTiling best;
  int bestWorth = 1;
  TargetTiling padded;
  int last = sizeOf(node.shape) - 1;
  while (last > 0 && node.shape[last] == 1) last--;
  for (int axis = last - 1; axis >= 0; axis--) {
    const char label = node.labels[2][axis];
    if (node.labels[0].contains(label) && node.labels[1].contains(label)) continue;
    const int side = node.labels[0].contains(label) ? 0 : 1;
    const bool sharesTexels = node.labels[side][texelAxis(graph, node.inputs[side])] == label;
    for (int count = most; count > 1; count--) {
      // Targets that take whole texels between them share those fetches too.
      const int worth = sharesTexels && count % kLanes == 0 ? 2 * count : count;
      if (node.shape[axis] % count != 0 || worth <= bestWorth) continue;
      best = {count, side, label};
      bestWorth = worth;
    }
    if (node.shape[axis] >= 4 * most) padded = {most, side, label};
  }
  return best.count > 2 || padded.count == 1 ? best : padded;
}

/// Computes `finish(product)` target by target, and deals the rows back into `axis` of `shape`.
template <class Finish>
Value byRenderTargets(Product product, const TargetTiling& tiling, const Shape& shape, int axis, const Target& target,
                      Finish finish) {
  const int rows = ceilDiv(shape[axis], tiling.count);
  const int operandAxis = product.axisOf(tiling.side, tiling.label);
  const Value whole = padAxis(product.operands[tiling.side], operandAxis, rows * tiling.count, 0);
  Shape part = whole.shape();
  part[operandAxis] = rows;
  std::vector<Stride> strides(part.size());
  std::vector<Value> results;
  for (int row = 0; row < tiling.count; row++) {
    strides[operandAxis] = {row, tiling.count};
    product.operands[tiling.side] = slice(whole, part, strides);
    results.push_back(product.build(target));
  }
  for (Value& result : results) result = finish(result);
  Shape dealt = shape;
  dealt[axis] = rows * tiling.count;
  return slice(reshape(stack(results, axis + 1), dealt), axis, 0, shape[axis]);
}

}  // namespace

Value splitReduction(Op op, Value x, const std::vector<int>& axes, const Target& target) {
  Shape sizes;
  for (const int axis : axes) sizes.push_back(x.size(axis));
  const int64_t length = elementCount(sizes);
  const int64_t count = elementCount(x.shape());
  const bool isBatched = !axes.empty() && axes[0] == 0;
  const int64_t wanted = partsWanted({.length = length,
                                      .results = count / length,
                                      .batched = isBatched ? count : 0,
                                      .examples = isBatched ? sizes[0] : 1},
                                     target);
  if (wanted <= 1) return reduce(op, x, axes);
  const Cut cut = chooseCut(sizes, wanted);
  std::vector<int> first(axes.begin() + cut.axis, axes.end());
  const std::vector<int> second(axes.begin(), axes.begin() + cut.axis + 1);
  for (int& axis : first) axis++;
  const float filling = op == Op::reduceSum ? 0 : std::numeric_limits<float>::lowest();
  const Value partial = reduce(op, cutAxis(x, axes[cut.axis], cut, filling), first);
  return cut.axis == 0 && cut.parts == 1 ? reduce(op, partial, second) : splitReduction(op, partial, second, target);
}

Value splitContraction(Graph& graph, const Node& node, const Target& target) {
  const Shape sizes = reducedSizes(graph, node);
  const TargetTiling tiling = chooseTargetTiling(graph, node, elementCount(sizes), target);
  const int usualTile = target.software ? 16 : 8;
  const auto keepsColumns = [&](int side) {
    return !node.labels[side].empty() && node.labels[2].contains(node.labels[side].back());
  };
  int64_t batched = 0;
  for (int side = 0; side < 2; side++) {
    const Node& operand = graph[node.inputs[side]];
    if (operand.shape.empty() || node.labels[2].contains(node.labels[side][0])) continue;
    batched += elementCount(operand.op == Op::unfold ? graph[operand.inputs[0]].shape : operand.shape);
  }
  if (!keepsColumns(0) || !keepsColumns(1)) batched = 0;
  const int64_t wanted = partsWanted(
      {elementCount(sizes), elementCount(node.shape), target.backend == Backend::webgpu ? usualTile : tiling.count,
       keepsColumns(0) && keepsColumns(1), batched, sizes.empty() ? 1 : sizes[0]},
      target);
  Product product{{{&graph, node.inputs[0]}, {&graph, node.inputs[1]}}, node.labels};

  std::vector<int> partialAxes;
  if (wanted > 1) {
    constexpr char kPart = '#';
    const Cut cut = chooseCut(sizes, wanted);
    const std::string summed = summedLabels(node);
    for (int side = 0; side < 2; side++) {
      const int axis = product.axisOf(side, summed[cut.axis]);
      product.operands[side] = cutAxis(product.operands[side], axis, cut, 0);
      product.labels[side].insert(axis, 1, kPart);
    }
    product.labels[2] = cat(summed.substr(0, cut.axis), kPart, node.labels[2]);
    for (int axis = 0; axis <= cut.axis; axis++) partialAxes.push_back(axis);
  }
  const auto finish = [&](Value partial) { return splitReduction(Op::reduceSum, partial, partialAxes, target); };
  if (tiling.count == 1) return finish(product.build(target));
  return byRenderTargets(product, tiling, node.shape, static_cast<int>(node.labels[2].find(tiling.label)), target,
                         finish);
}

Labelled splitProduct(const Labelled& a, const Labelled& b, const std::string& result, const Target& target) {
  return {splitContraction(*a.value.graph(), contract(a, b, result).value.node(), target), result};
}

}  // namespace hg
