// The rules by which 'auto' chooses a back end. The host does the timing and the moving.
#pragma once

#include <cstdint>

#include "model/model_graph.h"

namespace hg {

/// What is known of a fit, in its first epoch, on the back end where it began.
struct Outlook {
  /// The best pace of any run so far.
  double msPerStep = 0;
  int64_t stepsDone = 0;
  /// Zero for a stream.
  int64_t totalSteps = 0;
  int epochs = 1;
  /// Whether the first epoch has ended, after which nothing may be compiled.
  bool isLastChance = false;
};

/// The milliseconds that may go into trying other back ends. Zero if the fit would not repay them, or it is too early
/// to tell.
double benchmarkBudget(const Outlook& outlook);

/// Whether a back end is so much faster than the best so far that the difference is not noise.
bool displaces(double msPerStep, double bestMsPerStep);

/// The best times, in milliseconds, of earlier predictions of one size. Each is zero until it has been measured.
struct PredictionTimes {
  double gpu = 0;
  double wasm = 0;
  /// Bringing the weights over to wasm.
  double copy = 0;
};

/// Whether wasm would finish a prediction before the GPU that holds the model. `keepsChanging` says that a fit is under
/// way, so that the weights would be copied for this call alone.
bool predictsOnWasm(const ModelGraph& network, double rows, bool keepsChanging, const PredictionTimes& times);

}  // namespace hg
