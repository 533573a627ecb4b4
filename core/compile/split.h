// Cuts reductions and contractions into parts that suit a device. The order of every sum follows from shapes and the
// target's limits, never from a clock, so results repeat bit for bit.
#pragma once

#include <string>
#include <vector>

#include "compile/labelled.h"
#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// reduceSum or reduceMax over ascending axes, in several passes if it is long and has few results.
Value splitReduction(Op op, Value x, const std::vector<int>& axes, const Target& target);

/// The same for a contraction, which on WebGL may also be tiled over render targets. `node` need not be in the graph
/// yet.
Value splitContraction(Graph& graph, const Node& node, const Target& target);
Labelled splitProduct(const Labelled& a, const Labelled& b, const std::string& result, const Target& target);

}  // namespace hg
