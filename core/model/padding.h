// Operations on padded sequences, [batch, steps, ...], whose real steps come first. `lengths` is [batch].
#pragma once

#include "graph/graph.h"

namespace hg {

/// A value for each example, [batch], with the axes of size 1 that make it broadcast against x.
Value alongBatch(Value each, Value x);

/// 1 at the real steps along an axis of x. It broadcasts against x.
Value realSteps(Value x, Value lengths, int axis = 1);

/// x with its padding replaced, whatever that held. With no lengths it is x.
Value fillPadding(Value x, Value lengths, float filling = 0, int axis = 1);

/// Moves each example's steps by its own whole `distance`, from 0 to |most|: later if `most` is above zero, and
/// otherwise earlier. `distance` is [batch].
Value shiftSteps(Value x, Value distance, int most, float filling = 0);

}  // namespace hg
