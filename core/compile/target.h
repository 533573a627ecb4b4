// What the compiler must know about a device. An executor's probe fills it in.
#pragma once

#include <cstdint>

namespace hg {

enum class Backend : uint8_t { wasm, webgl1, webgl2, webgpu };

/// Keeps every position within 32 bits.
constexpr int64_t kLargestTensorBytes = int64_t{1} << 30;

struct Target {
  Backend backend = Backend::wasm;
  /// The buffers that one kernel may read: texture units, or storage bindings.
  int maxInputs = 64;
  /// The buffers that one kernel may write: float render targets.
  int maxOutputs = 8;
  /// WebGL: the side of the largest texture.
  int maxTextureSize = 4096;
  int64_t maxBufferBytes = kLargestTensorBytes;
  /// The operations and bytes that a GPU is handed at once. Its watchdog allows about two seconds, and a weak phone
  /// does this much in under half of one.
  int64_t maxWork = int64_t{1} << 32;
  /// wasm: whether the engine has relaxed multiply-add.
  bool relaxedSimd = false;
  /// wasm: whether the engine moves a loop's loads before all its arithmetic, so that each needs a register.
  bool hoistsLoads = false;
  /// Whether a GPU API is served by the CPU, which wants larger tiles.
  bool software = false;
  /// wasm: the threads that may share a step. With several, the kernels' memory is a shared one.
  int threads = 1;
  /// wasm: how much of a core's own cache a kernel may count on.
  int cacheBytes = 768 << 10;
  /// On a GPU: whether temporaries that only feed products are kept in half precision.
  bool halfStorage = false;
  /// On a GPU: whether exp, or log, is written in base two, because the driver gets the plain one wrong.
  bool exp2 = false;
  bool log2 = false;

  // Each can be switched off to measure what it gives.
  bool fusion = true;
  /// Four values to a vector or texel, not one.
  bool packing = true;
  bool tiling = true;

  bool usesTextures() const { return backend == Backend::webgl1 || backend == Backend::webgl2; }
};

/// What starting a call costs, in operations.
constexpr int64_t callCost(const Target& target) { return target.backend == Backend::wasm ? 100 : 400000; }

}  // namespace hg
