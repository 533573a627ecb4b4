#include "train/shards.h"

#include <algorithm>
#include <array>

#include "compile/layout.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// By TensorUse.
constexpr std::array kBufferNames{"lengths", "", "", "y", "x", "state"};

}  // namespace

const ShardedTensor* findTensor(const DataLayout& layout, TensorKey key) {
  const auto found = std::ranges::find(layout, key, &ShardedTensor::key);
  return found == layout.end() ? nullptr : &*found;
}

Result<std::vector<Shard>> makeShards(TensorKey key, const Shape& shape, ElementType type, const DataLayout& like,
                                      const Target& target, std::string_view place) {
  const int rows = shape[0];
  const int columns = shape[1];
  const int capacity = growableCapacity(columns, type, target);
  const int64_t most = int64_t{capacity} * kMaxShards;
  if (capacity == 0 || rows > most) {
    return fail("tooLarge", place, ": this back end holds at most ", most, " examples of ", columns,
                " values, but got ", rows, "; pass them in parts, or use another back end");
  }
  const ShardedTensor* earlier = findTensor(like, key);
  std::vector<Shard> shards(std::max(earlier != nullptr ? sizeOf(earlier->shards) : 1, ceilDiv(rows, capacity)));
  for (int i = 0; i < sizeOf(shards); ++i) {
    const int first = i * capacity;
    shards[i] = {{cat(kBufferNames[static_cast<size_t>(key.use)], key.index, "/", i), {capacity, columns}, type, true},
                 first,
                 std::clamp(rows - first, 0, capacity)};
  }
  return shards;
}

Value gatherRows(const ShardedTensor& tensor, Value rows) {
  Graph& graph = *rows.graph();
  Value batch;
  for (const Shard& shard : tensor.shards) {
    const Value rowsOfShard = gather(graph.input(shard.source), batch ? rows - shard.firstRow : rows);
    batch = batch ? select(less(reshape(rows, {rows.size(0), 1}), shard.firstRow), batch, rowsOfShard) : rowsOfShard;
  }
  return batch;
}

}  // namespace hg
