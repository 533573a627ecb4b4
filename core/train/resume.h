// Whether a fit that was asked to resume goes on from the model's latest one.
#pragma once

#include "train/train_state.h"

namespace hg {

struct ResumeRequest {
  FitIdentity identity;
  /// Whether its stream has been seen to differ from the latest fit's.
  bool hasOtherChunks = false;
  /// Whether the model carries scaling and labels that were fitted to the latest fit's examples.
  bool hasFittedEncoding = false;

  void declare(Fields& f);
};

/// False if a new fit may start instead. It never drops an unfinished one: it then fails with `invalidData` or
/// `invalidOption`, naming the difference. A latest fit that lacks a fingerprint gets the request's, if they are the
/// same.
Result<bool> resumesLatestFit(TrainState& state, const ResumeRequest& request);

}  // namespace hg
