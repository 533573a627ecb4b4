// The first half of fusion: which values go to a buffer. Every other value is computed inside the kernel that uses it.
#pragma once

#include <map>
#include <vector>

#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// From this many elements on, a tensor does not stay in the nearest cache of a CPU.
constexpr int64_t kLargeTensor = 1 << 15;

/// Stored nodes, each with whether it is only ever touched at the position being written.
using Links = std::map<int, bool>;

inline void link(Links& links, int node, bool samePosition) {
  links.try_emplace(node, true).first->second &= samePosition;
}

/// For each node of a prepared graph, whether it is read from a buffer. That holds for inputs, outputs, loops, the
/// state and results of scans, the operands of contractions, whatever would cost more to recompute, and what keeps a
/// kernel within the target's limits.
std::vector<bool> chooseStored(const Graph& graph, const Target& target);

/// Whether each element of `node` reads its inputs at its own position, in the same layout.
bool keepsPosition(const Graph& graph, const Node& node);

/// How many elements of each input go into one element of `node`.
int64_t readsPerElement(const Graph& graph, const Node& node);

}  // namespace hg
