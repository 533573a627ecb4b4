// The first pass: rewrites a graph into the forms that run well on a target.
#pragma once

#include <vector>

#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// In a prepared graph no gradient is left to stop, and this operation marks a value that must go to a buffer.
constexpr Op kStore = Op::stopGradient;

/// A reduction of at most this many terms is written out as an expression.
constexpr int kShortReduction = 16;

/// Whether a node of a prepared graph needs a loop: a contraction, a scatter, or a reduction that is not short.
bool needsLoop(const Graph& graph, const Node& node);

/// unfold(), over as much padding as the windows need.
Value unfoldInside(Value x, std::vector<Window> windows, float filling);

/// Adds a copy of `value` that is kept in a buffer.
Value storedCopy(Value value);

/// Copies the live part of `graph` into the empty graph `prepared`, where:
/// - windows lie inside their tensor, and any padding is a node of its own;
/// - a convolution multiplies no zeros between strides, and is in Winograd's form where that pays;
/// - on wasm, a product that reuses its B operand reads a packed copy;
/// - a long reduction with few results is split in two, by a rule of shapes and limits alone;
/// - on WebGL, a large contraction is several, over interleaved rows, which one shader draws to a render target each;
/// - a concatenation has few parts, and an argmax is short;
/// - a scan gives its steps along the first axis, and saves only what a later scan should not compute again;
/// - every output is a computed node of its own.
void prepare(const Graph& graph, const Target& target, Graph& prepared);

}  // namespace hg
