// Lays the tensors of a data set out on a device, each in as many buffers as its rows need.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

constexpr int kMaxShards = 16;

/// A growable buffer, [capacity, columns], that holds `rows` rows of a tensor.
struct Shard {
  Source source;
  int firstRow = 0;
  int rows = 0;
};

/// What a tensor of a data set is for. Each is checked with the help of those before it.
enum class TensorUse : uint8_t { lengths, outputLengths, sampleWeights, targets, inputs, initialState };

struct TensorKey {
  TensorUse use = TensorUse::inputs;
  /// The position of its input, output or state in the ModelGraph.
  int index = 0;
  bool operator==(const TensorKey&) const = default;
};

struct ShardedTensor {
  TensorKey key;
  /// None if only the host needs it.
  std::vector<Shard> shards = {};

  int columns() const { return shards[0].source.shape[1]; }
};

/// The tensors of a data set that are on the device.
using DataLayout = std::vector<ShardedTensor>;

/// Null if the data set has no such tensor.
const ShardedTensor* findTensor(const DataLayout& layout, TensorKey key);

/// Shards for a tensor of `shape`, [rows, columns]. There are at least as many as it has in `like`, so that a program
/// for that layout serves, and the last may be empty. Fails with `tooLarge`, naming `place`.
Result<std::vector<Shard>> makeShards(TensorKey key, const Shape& shape, ElementType type, const DataLayout& like,
                                      const Target& target, std::string_view place);

/// The given rows, [batch], of a tensor: [batch, columns].
Value gatherRows(const ShardedTensor& tensor, Value rows);

}  // namespace hg
