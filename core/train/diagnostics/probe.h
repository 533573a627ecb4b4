// One training pass over a sample of the data that changes nothing, and gives all that it computes on the way.
#pragma once

#include <string>
#include <vector>

#include "train/diagnostics/case.h"
#include "train/diagnostics/lab.h"

namespace hg::doctor {

/// The batch's loss with any penalties, without them, and that of the best constant prediction.
constexpr const char* kTotal = "doctor/total";
constexpr const char* kMisfit = "doctor/misfit";
constexpr const char* kBaseline = "doctor/baseline";
/// [batch, values].
constexpr const char* kInputs = "doctor/x";
constexpr const char* kTargets = "doctor/y";
std::string activationName(int layer);

/// Each kind gives what the one before does, and more.
enum class Depth : uint8_t { loss, gradients, everything };

/// The rows of the bad step, or else as many seeded rows as fit, up to `most`.
std::vector<int> sampleOf(const Case& it, int most);

/// An order on the model's own weights.
Order probe(const Case& it, const std::vector<int>& rows, Depth depth);

}  // namespace hg::doctor
