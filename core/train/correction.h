// The step that learn() takes on a trained model: plain gradient descent, with a step size in the
// manner of Polyak's.
//
// An optimiser's rate suits the mean of a batch, and Adam divides by gradients that were tiny once training converged,
// so one surprising example would move every weight far. This step is instead sized to remove a small share of the
// examples' error. It neither reads nor changes the optimiser's state.
#pragma once

#include <array>
#include <span>

#include "train/model.h"
#include "train/objective.h"

namespace hg {

/// Whether learn() takes this many examples as a correction. Only a model that learn() alone has trained takes any as
/// more of its training, since even a whole batch may be unlike the rest of the data.
bool isCorrection(const Model& model, int rows);

/// The largest learning rate of a correction, and the largest L2 norm of its change to the weights. They keep it within
/// what the optimiser could do with the same gradient.
std::array<float, 2> correctionLimits(const ModelGraph& network, const Optimizer& optimizer, double clipNorm);

struct Correction {
  /// The number of real rows.
  Value rows;
  /// What correctionLimits() gave: [2 or more].
  Value limits;
};

/// Adds the next values of the trainable weights to the graph, given their gradients.
void correctWeights(const ModelGraph& network, const Objective& objective, const Correction& correction,
                    std::span<const Value> weightGradients);

}  // namespace hg
