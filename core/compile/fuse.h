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
  /// The scan that repeats it, if any.
  Scan scan = {};
};

struct Fusion {
  /// In the order of running. An output that updates a buffer comes after every other reader of the old values.
  /// The groups of a scan's body follow one another.
  std::vector<Group> groups;
  /// For each node, the name of the host's buffer that holds it, if any.
  std::vector<std::string> names;
  /// For each node, the node whose buffer holds it. That is itself, or the input or scanState that it updates, or the
  /// scanOutput that it is a step of.
  std::vector<NodeId> owners;
  /// For each node, how many nodes and outputs read it.
  std::vector<int> uses;
};

/// May add a copy to the prepared graph, where state cannot be updated in place.
Fusion fuse(Graph& graph, const Target& target);

}  // namespace hg
