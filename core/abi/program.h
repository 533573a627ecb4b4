// What the compiler and an executor say to each other, in the form that the host has it. src/backends/program.ts tells
// how a kernel is called on each back end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "compile/program.h"
#include "compile/target.h"

namespace hg::abi {

/// A device, as its executor's probe found it.
class HostTarget {
 public:
  /// With the compiler's defaults for the limits that were left out.
  Result<Target> target() const;
  void declare(Fields& f);

 private:
  Target given_;
  std::optional<int> maxInputs_;
  std::optional<int64_t> maxWork_;
};

class HostLayout {
 public:
  HostLayout() = default;
  explicit HostLayout(const BufferLayout& layout);
  void declare(Fields& f);

 private:
  struct Shard {
    BufferLayout layout;
    void declare(Fields& f);
  };
  struct Shards {
    int count = 1;
    Shard each;
    void declare(Fields& f);
  };

  Shard whole_;
  std::optional<Shards> shards_;
};

class HostProgram {
 public:
  HostProgram() = default;
  explicit HostProgram(Program program);
  void declare(Fields& f);

 private:
  struct Buffer {
    Program::Buffer buffer;
    HostLayout layout;
    void declare(Fields& f);
  };
  struct Region : StepLayout {
    void declare(Fields& f);
  };
  struct Kernel : Program::Kernel {
    std::optional<Region> drawn;
    void declare(Fields& f);
  };
  struct Call : Program::Call {
    void declare(Fields& f);
  };
  struct Loop : Program::Loop {
    void declare(Fields& f);
  };

  TypedArray<uint8_t> module_;
  std::vector<Buffer> buffers_;
  std::vector<Kernel> kernels_;
  std::vector<Call> calls_;
  std::vector<Loop> loops_;
  int64_t arenaBytes_ = 0;
  int64_t scratchBytes_ = 0;
};

}  // namespace hg::abi
