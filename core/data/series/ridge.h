// The linear forecast that the default network starts from, where windows are few for their size. It is ridge
// regression with a prior that other columns matter less the further back they lie, and a penalty chosen by
// cross-validation.
#pragma once

#include <span>

#include "base/typed_array.h"
#include "data/series/encoder.h"
#include "data/steps.h"

namespace hg::series {

struct LinearStart {
  /// [horizon, steps times channels], as the linear baseline's.
  TypedArray<double> weights;
  TypedArray<double> bias;

  void declare(Fields& f);
};

/// Leaves `start` empty where the plain linear baseline serves: with many windows, or very wide ones.
data::Steps fitLinearStart(const Encoder& encoder, std::span<const int> ends, std::optional<LinearStart>& start);

/// The start for a series that is too short to fit weights on. It only carries the training `steps`' steady rise or
/// fall on from where each forecast sets out, and less of it the more it might be chance.
LinearStart driftStart(const Encoder& encoder, std::span<const int> steps);

}  // namespace hg::series
