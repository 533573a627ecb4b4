// The second half of fusion: gathers stored values into kernels, and puts the kernels in order.
#pragma once

#include <string>
#include <vector>

#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// The work of one call. All of its outputs have one layout.
struct Group {
  std::vector<NodeId> inputs = {};
  /// For each input, whether it is read only at the position being written.
  std::vector<bool> samePosition = {};
  std::vector<NodeId> outputs = {};
  /// That of its loop, or else of its first value.
  int section = 0;
};

struct Fusion {
  /// In the order of running. An output that updates a buffer comes after every other reader of the old values.
  std::vector<Group> groups;
  /// For each node, the name of the host's buffer that holds it, if any.
  std::vector<std::string> names;
};

/// May add a copy to the prepared graph, where state cannot be updated in place.
Fusion fuse(Graph& graph, const Target& target);

}  // namespace hg
