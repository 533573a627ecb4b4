// An anomaly model is a denoising autoencoder (Vincent et al., 2008). It learns to restore rows that were spoiled on
// purpose, so it leaves a usual row as it is, and changes the cells of an odd one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/json.h"
#include "data/anomaly/features.h"

namespace hg::anomaly {

/// Each is [examples, width].
struct Pairs {
  std::vector<float> spoiled;
  std::vector<float> clean;
};

/// The most rows that are worth drawing pairs from.
int mostRows(int width);

/// `features` is [rows, width]. Its loneliest rows are left out, or the model would learn them as usual.
Pairs drawPairs(std::span<const float> features, std::span<const Block> blocks, uint64_t seed);

/// The spec, and the options of `fit`.
Json denoiser(int width);
Json denoiserTraining(int rows, int pairs);

}  // namespace hg::anomaly
