// The default networks for a series, and how they are trained.
#pragma once

#include "base/json.h"

namespace hg::series {

/// The forecaster's layer that starts as a linear forecast, and is not trained.
constexpr const char* kLinearLayer = "linearForecast";

/// A linear forecast, plus a small network that starts at zero and learns what that misses.
Json forecaster(int window, int channels, int horizon);

/// Convolutions find shapes. Their mean tells what a window holds, and a dense branch tells where.
Json classifier(int window, int channels, int classes);

/// The options of `fit`, but for the validation data.
Json fitOptions(int windows, bool isClassifier);

/// The same for a series that has no validation part. One pass leaves the network at its linear start.
Json shortFitOptions();

}  // namespace hg::series
