// One training pass over a sample of the data that changes nothing, and gives all that it computes on the way.
#pragma once

#include <string>
#include <vector>

#include "train/diagnostics/context.h"
#include "train/diagnostics/device_queue.h"

namespace hg::doctor {

/// The batch's loss with any penalties, and without them.
constexpr const char* kTotalLoss = "doctor/total";
constexpr const char* kDataLoss = "doctor/data";
/// An output's own loss, that of the best constant prediction, and its targets: [batch, values].
inline std::string lossName(int output) { return cat("doctor/loss", output); }
inline std::string baselineName(int output) { return cat("doctor/baseline", output); }
inline std::string targetsName(int output) { return cat("doctor/y", output); }
/// An input or a layer's output, [batch, values], and its lengths, [batch], if it has padding.
inline std::string valuesName(Edge edge) { return cat(edge.isInput ? "doctor/x" : "doctor/layer", edge.index); }
inline std::string lengthsName(Edge edge) { return cat(valuesName(edge), "/lengths"); }

/// Each kind gives what the one before does, and more.
enum class Depth : uint8_t { loss, gradients, everything };

/// The rows of the bad step, or else as many seeded rows as fit, up to `most`.
std::vector<int> sampleOf(const Context& context, int most);

/// A task on the model's own weights.
DeviceTask probe(const Context& context, const std::vector<int>& rows, Depth depth);

}  // namespace hg::doctor
