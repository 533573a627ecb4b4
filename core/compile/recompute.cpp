#include "compile/recompute.h"

#include <algorithm>
#include <utility>

#include "compile/blocks.h"

namespace hg {
namespace {

// In multiples of a core's own cache.
/// A buffer has left every cache once the kernels have gone through this much else.
constexpr int64_t kForgotten = 40;
/// From this size on, a buffer is worth more time, since a tab has little memory.
constexpr int64_t kHuge = 20;

/// A buffer lies idle while the kernels go through this many times its size.
constexpr int64_t kIdle = 10;

constexpr double kNever = 1e30;

// Costs count bytes that go to or from main memory. One takes as long as this many of the others.
constexpr double kCachedBytes = 8;
constexpr double kOperations = 3;

class Recomputer {
 public:
  Recomputer(const std::vector<KernelUse>& uses, const Target& target, Program& program)
      : uses_(uses),
        cacheBytes_(target.cacheBytes),
        program_(program),
        writers_(program.buffers.size(), -1),
        readers_(program.buffers.size()) {
    for (int use = 0; use < sizeOf(uses); use++) {
      traffic_.push_back((use > 0 ? traffic_.back() : 0) + uses[use].kernel.bytes());
      for (const int input : uses[use].call.inputs) readers_[input].push_back(use);
      for (const int output : uses[use].call.outputs) writers_[output] = use;
    }
  }

  std::vector<KernelUse> run() {
    for (now_ = 0; now_ < sizeOf(uses_); now_++) {
      KernelUse use = uses_[now_];
      if (now_ == 0 || use.scan != uses_[now_ - 1].scan) copies_.assign(writers_.size(), -1);
      for (int& input : use.call.inputs) {
        if (use.isInRun() && isOld(input) && isWorthRepeating(input)) input = copyOf(input);
        if (!use.scan && isWorthStackingAgain(input)) input = wholeCopyOf(input);
      }
      result_.push_back(std::move(use));
    }
    return std::move(result_);
  }

 private:
  int blocks() const { return uses_[now_].kernel.blocks; }
  bool isInThisRun(int use) const { return uses_[use].scan == uses_[now_].scan; }

  /// Whether a temporary was written long ago, in a run.
  bool isOld(int buffer) const {
    const int writer = writers_[buffer];
    return program_.buffers[buffer].name.empty() && uses_[writer].isInRun() && !isInThisRun(writer) &&
           traffic_[now_] - traffic_[writer] > kForgotten * cacheBytes_;
  }

  /// Whether only the run that wrote it and this one read it, and this one block by block.
  bool canDoWithout(int buffer) const {
    return std::ranges::all_of(readers_[buffer], [&](int reader) {
      const KernelUse& use = uses_[reader];
      if (!isInThisRun(reader)) return use.scan == uses_[writers_[buffer]].scan;
      const auto slot = std::ranges::find(use.call.inputs, buffer) - use.call.inputs.begin();
      return readsOwnBlock(use.kernel, static_cast<int>(slot), blocks());
    });
  }

  double costOfKeeping(int buffer) const {
    const int64_t bytes = program_.buffers[buffer].layout.bytes();
    return static_cast<double>(bytes) * (bytes < kHuge * cacheBytes_ ? 2 : 12);
  }

  bool isWorthRepeating(int buffer) const {
    return canDoWithout(buffer) && (copies_[buffer] >= 0 || costOfRepeating(buffer) < costOfKeeping(buffer));
  }

  /// Whether a repeat of a use would have its input number `i` repeated too.
  bool repeatsInput(const KernelUse& use, int i, int depth) const {
    const int input = use.call.inputs[i];
    return isOld(input) && canDoWithout(input) && readsOwnBlock(use.kernel, i, blocks()) &&
           costOfRepeating(input, depth + 1) < costOfKeeping(input);
  }

  double costOfRepeating(int buffer, int depth = 0) const {
    constexpr int kDeepest = 4;
    if (copies_[buffer] >= 0) return 0;
    const int writer = writers_[buffer];
    const KernelUse& use = uses_[writer];
    const Kernel& kernel = use.kernel;
    if (depth > kDeepest || kernel.axes[0].size % blocks() != 0) return kNever;
    for (const int output : use.call.outputs) {
      if (!program_.buffers[output].name.empty()) return kNever;
    }
    // A stack's parts are not all computed for each of its elements, so its operations count too high.
    double cost = static_cast<double>(kernel.bytes()) / kCachedBytes;
    if (kernel.selectors.empty())
      cost += static_cast<double>(kernel.flops()) / (kernel.reductions.empty() ? 4 * kOperations : kOperations);
    for (int i = 0; i < sizeOf(use.call.inputs); i++) {
      const int input = use.call.inputs[i];
      if (writers_[input] > writer && (writers_[input] < now_ || isInThisRun(writers_[input]))) return kNever;
      const bool isKeptAnyway = !program_.buffers[input].name.empty() || readers_[input].back() >= now_;
      if (repeatsInput(use, i, depth)) {
        cost += isKeptAnyway ? 0 : costOfRepeating(input, depth + 1);
      } else if (!isKeptAnyway) {
        cost += costOfKeeping(input);
      }
    }
    return cost;
  }

  int copyOf(int buffer) {
    if (copies_[buffer] >= 0) return copies_[buffer];
    const KernelUse& original = uses_[writers_[buffer]];
    KernelUse use = original;
    for (int i = 0; i < sizeOf(use.call.inputs); i++) {
      if (repeatsInput(original, i, 0)) use.call.inputs[i] = copyOf(use.call.inputs[i]);
    }
    repeat(std::move(use));
    return copies_[buffer];
  }

  /// Lists a use again, with outputs of its own.
  void repeat(KernelUse use) {
    for (int& output : use.call.outputs) {
      copies_[output] = sizeOf(program_.buffers);
      program_.buffers.push_back({{}, program_.buffers[output].layout});
      output = copies_[output];
    }
    use.scan = uses_[now_].scan;
    use.call.section = uses_[now_].call.section;
    use.kernel.blocks = blocks();
    result_.push_back(std::move(use));
  }

  /// Whether a temporary is all that a map writes, from inputs that are still as it found them.
  bool isMapped(int buffer) const {
    if (!program_.buffers[buffer].name.empty() || program_.buffers[buffer].layout.isStack()) return false;
    const int writer = writers_[buffer];
    const KernelUse& use = uses_[writer];
    const auto isOverwritten = [&](int input) { return writers_[input] > writer; };
    return (!use.scan || use.isInRun()) && use.kernel.reductions.empty() && use.call.outputs.size() == 1 &&
           std::ranges::none_of(use.call.inputs, isOverwritten);
  }

  /// Whether a buffer only leads from one map to the next.
  bool isLink(int buffer) const { return readers_[buffer].size() == 1 && isMapped(buffer); }

  /// The bytes that must be kept longer for a whole copy of a buffer.
  int64_t keptFor(int buffer) const {
    int64_t bytes = 0;
    for (const int input : uses_[writers_[buffer]].call.inputs) {
      if (!program_.buffers[input].name.empty() || readers_[input].back() >= now_) continue;
      bytes += isLink(input) ? keptFor(input) : program_.buffers[input].layout.bytes();
    }
    return bytes;
  }

  /// Outside the runs a repeat saves no time. But a huge stack, such as Winograd's transform of a layer's input, is
  /// several times the size of what it is made from, and every layer would keep one for its last reader.
  bool isWorthStackingAgain(int buffer) const {
    const int64_t bytes = program_.buffers[buffer].layout.bytes();
    const std::vector<int>& readers = readers_[buffer];
    if (bytes < kHuge * cacheBytes_ || readers.size() < 2 || readers.back() != now_ || !isMapped(buffer)) return false;
    return !uses_[writers_[buffer]].kernel.selectors.empty() && 2 * keptFor(buffer) < bytes &&
           traffic_[now_] - traffic_[readers[readers.size() - 2]] > kIdle * bytes;
  }

  int wholeCopyOf(int buffer) {
    KernelUse use = uses_[writers_[buffer]];
    for (int& input : use.call.inputs) {
      if (isLink(input)) input = wholeCopyOf(input);
    }
    repeat(std::move(use));
    return copies_[buffer];
  }

  const std::vector<KernelUse>& uses_;
  int cacheBytes_;
  Program& program_;
  /// By buffer: the last use that writes it, or -1, those that read it, and its copy in the present run, or -1.
  std::vector<int> writers_;
  std::vector<std::vector<int>> readers_;
  std::vector<int> copies_;
  /// For each use, the bytes that it and all before it read and write.
  std::vector<int64_t> traffic_;
  int now_ = 0;
  std::vector<KernelUse> result_;
};

}  // namespace

void recompute(std::vector<KernelUse>& uses, const Target& target, Program& program) {
  uses = Recomputer(uses, target, program).run();
}

}  // namespace hg
