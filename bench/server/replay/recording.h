// A WebGL program with its data and the losses that it must give. bench/server/recorder.mjs writes it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace hg {

struct Recording {
  /// An RGBA texture of floats or bytes, which starts as zeros.
  struct Buffer {
    bool bytes;
    int width;
    int height;

    size_t size() const { return size_t{4} * width * height * (bytes ? 1 : sizeof(float)); }
  };

  /// The part of its outputs that a kernel draws at one time.
  struct Region {
    int width;
    int height;
    int period;
  };

  struct Kernel {
    std::string name;
    std::string source;
    std::optional<Region> region = {};
  };

  /// One draw. src/backends/program.ts has the conventions.
  struct Call {
    int kernel;
    std::vector<int> inputs;
    std::vector<int> outputs;
    std::vector<int> arguments;
  };

  struct Loop {
    int firstCall;
    int endCall;
    int firstTime;
    int trips;
    int direction;
  };

  /// All the texels of a buffer, from `offset` in `data`.
  struct Upload {
    int buffer;
    size_t offset;
  };

  /// What the library does between two read-backs.
  struct Run {
    std::vector<Upload> uploads;
    int steps;
  };

  bool webgl1;
  std::vector<Buffer> buffers;
  std::vector<Kernel> kernels;
  /// One step.
  std::vector<Call> calls;
  std::vector<Loop> loops;
  /// The buffer whose texel `i` starts with the loss of a run's step `i`.
  int log;
  /// The first run also uploads the weights and the examples.
  std::vector<Run> runs;
  /// What another back end gave for the first steps.
  std::vector<double> losses;
  std::string data;
};

/// Reads a file that holds a line of JSON and then the data. Every index and offset in the result is in range.
Result<Recording> readRecording(const char* path);

}  // namespace hg
