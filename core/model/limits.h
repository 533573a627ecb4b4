// What a spec may ask for. Each limit bounds memory or the time to compile.
#pragma once

#include <cstdint>

namespace hg {

constexpr int kMaxLayers = 256;
/// Blocks inside blocks.
constexpr int kMaxNesting = 8;
/// Of a model's inputs, of its outputs, and of what one layer reads.
constexpr int kMaxPorts = 64;
constexpr int kMaxNameBytes = 128;
constexpr int64_t kMaxParameters = int64_t{1} << 26;
/// The most values and axes that one example may have, at an input or after any layer.
constexpr int kMaxExampleSize = 1 << 24;
constexpr int kMaxExampleRank = 4;

}  // namespace hg
