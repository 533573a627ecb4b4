// On a GPU, the updates are sorted by their index, and summed along each segment of equal indices. Each row of the
// result then looks up the end of its segment.
#include "compile/scatter.h"

#include <algorithm>

#include "compile/prepare.h"
#include "compile/sort.h"
#include "compile/split.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// The rows whose running sums are one product with a triangular mask.
constexpr int kBlock = 32;

/// Whether a product with one-hot rows is quicker, as it is when either size is small.
bool suitsOneHot(int64_t count, int64_t rows, int64_t columns, const Target& target) {
  if (target.backend == Backend::wasm) return rows < 8;
  constexpr int64_t kSortingCost = 64;  // In multiply-adds, for each value of the updates and of the result.
  constexpr int64_t kCostOfCalls = 1 << 24;
  return count * rows * columns <= ((count + rows) * columns * kSortingCost) + kCostOfCalls;
}

Value product(std::string_view formula, Value a, Value b, const Target& target) {
  const Node node = contract(formula, a, b).node();
  return splitContraction(*a.graph(), node, target);
}

/// For each row of `values`, [count, columns], the sum of it and the rows before it that have its key. The keys ascend.
Value segmentedSums(Value keys, Value values, const Target& target) {
  Graph& graph = *keys.graph();
  const int count = keys.size(0);
  const int columns = values.size(1);
  const int block = count <= 4 * kBlock ? count : kBlock;
  const int blocks = ceilDiv(count, block);
  keys = padRows(keys, blocks * block, -1);
  values = padRows(values, blocks * block, 0);

  const Shape pairs{blocks, block, block};
  const Value isSame = equal(reshape(keys, {blocks, block, 1}), reshape(keys, {blocks, 1, block}));
  const Value mask = select(less(iota(graph, pairs, 1), iota(graph, pairs, 2)), 0, isSame);
  Value sums = product("bij,bjc->bic", mask, reshape(values, {blocks, block, columns}), target);
  if (blocks > 1) {
    // A segment that began in an earlier block goes on from the total at the end of the block before.
    const Value lastKeys = storedCopy(reshape(slice(reshape(keys, {blocks, block}), 1, block - 1, 1), {blocks}));
    const Value totals = segmentedSums(lastKeys, reshape(slice(sums, 1, block - 1, 1), {blocks, columns}), target);
    const Value before = iota(graph, {blocks, 1}, 0) - 1;
    const Value goesOn = select(less(before, 0), 0, equal(reshape(keys, {blocks, block}), gather(lastKeys, before)));
    sums = sums + select(reshape(goesOn, {blocks, block, 1}), gather(totals, before), 0);
  }
  return storedCopy(slice(reshape(sums, {blocks * block, columns}), 0, 0, count));
}

}  // namespace

Value prepareScatter(Value updates, Value indices, int rows, const Target& target) {
  Graph& graph = *updates.graph();
  const auto count = static_cast<int>(elementCount(indices.shape()));
  const auto columns = static_cast<int>(elementCount(updates.shape()) / count);
  updates = reshape(updates, {count, columns});
  if (suitsOneHot(count, rows, columns, target)) {
    return product("ir,ic->rc", equal(reshape(indices, {count, 1}), iota(graph, {count, rows}, 1)), updates, target);
  }
  if (target.backend == Backend::wasm) {
    // A single column would be stored as one row.
    const int width = std::max(columns, 2);
    const Value wide = pad(updates, {count, width}, std::vector<Stride>(2));
    const Value rowOfEach = storedCopy(reshape(indices, {count}));
    return slice(graph.add({.op = Op::scatterAdd, .inputs = {wide.id(), rowOfEach.id()}, .shape = {rows, width}}), 1, 0,
                 columns);
  }
  const Sorted sorted = sortKeys(reshape(indices, {count}), rows, target);
  const Value sums = segmentedSums(sorted.keys, gather(updates, sorted.positions), target);
  const Value row = iota(graph, {rows}, 0);
  const Value end = searchSorted(sorted.keys, row);
  const Value found = storedCopy(select(equal(gather(sorted.keys, end), row), end, -1));
  return select(less(reshape(found, {rows, 1}), 0), 0, gather(sums, found));
}

}  // namespace hg
