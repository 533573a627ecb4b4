// A plain evaluator in double precision: the oracle that every back end is tested against.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "graph/graph.h"

namespace hg {

/// Row-major values by buffer name. A uint8 buffer holds 0 to 255 here.
using Arrays = std::map<std::string, std::vector<double>>;

/// Runs one step: reads the graph's inputs from `arrays`, then writes its outputs there.
void evaluate(const Graph& graph, Arrays& arrays, int step = 0);

}  // namespace hg
