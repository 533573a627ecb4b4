#include "compile/blocks.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace hg {
namespace {

/// What one kernel of a block should read and write.
int64_t blockBytes(const Target& target) { return target.cacheBytes / 4; }

/// How many kernels in a row may be passed over in the search for one more that fits a run.
constexpr int kLookAhead = 24;

/// The numbers of blocks that suit some kernels.
struct Limits {
  /// It divides this. Zero before the first kernel.
  int units = 0;
  /// With more, a product would read its weights for too few rows.
  int64_t most = 1 << 30;
  /// The most that one kernel reads and writes of what is cut.
  int64_t bytes = 0;

  Limits with(const Kernel& kernel, const Target& target) const {
    int64_t shared = 0;
    for (int input = 0; input < sizeOf(kernel.inputs); input++) {
      const auto moves = [&](const Expression& load) {
        return load.kind == ExpressionKind::load && load.source == input &&
               kernel.indices.dependsOn(load.index, kernel.axes[0].variable);
      };
      if (!std::ranges::any_of(kernel.expressions, moves)) shared += kernel.inputs[input].oneStep().bytes();
    }
    const bool isCut = kernel.axes.size() > 1 && !kernel.scatters();
    Limits limits{std::gcd(units, isCut ? kernel.axes[0].size : 1), most, std::max(bytes, kernel.bytes() - shared)};
    if (!kernel.reductions.empty() && kernel.reductions[0].factors.size() == 2 && shared > 0) {
      // The further away the weights are, the more rows it takes. A scan reads the same ones at every step.
      int rows = shared < blockBytes(target) / 2 ? 12 : (shared < 4 * int64_t{target.cacheBytes} ? 48 : 192);
      if (!kernel.time.isConstant()) rows = 4;
      limits.most = std::min(most, 2 * kernel.flops() / (rows * shared));
    }
    return limits;
  }

  /// The fewest blocks from `least` on, or else the most, that keep all threads about equally busy. 1 if none do.
  int count(int64_t least, int threads) const {
    int found = 1;
    for (int blocks = 2; blocks <= std::min<int64_t>(units, most) && found < least; blocks++) {
      if (units % blocks == 0 && blocks * 6 >= ceilDiv(blocks, threads) * threads * 5 + 1) found = blocks;
    }
    return found;
  }
};

class RunFinder {
 public:
  RunFinder(std::vector<KernelUse>& uses, int buffers, const Target& target)
      : uses_(uses),
        target_(target),
        roles_(uses.size()),
        earlier_(uses.size()),
        writers_(uses.size()),
        firstReaders_(uses.size(), -1) {
    std::vector<int> writer(buffers, -1);
    std::vector<std::vector<int>> readers(buffers);
    for (int use = 0; use < sizeOf(uses); use++) {
      for (const int input : uses[use].call.inputs) {
        writers_[use].push_back(writer[input]);
        if (writer[input] < 0) continue;
        earlier_[use].push_back(writer[input]);
        if (firstReaders_[writer[input]] < 0) firstReaders_[writer[input]] = use;
      }
      for (const int output : uses[use].call.outputs) {
        earlier_[use].insert(earlier_[use].end(), readers[output].begin(), readers[output].end());
        writer[output] = use;
      }
      for (const int input : uses[use].call.inputs) readers[input].push_back(use);
    }
  }

  std::vector<KernelUse> run() {
    for (int use = 0; use < sizeOf(uses_); use++) {
      if (roles_[use] == Role::listed) continue;
      if (uses_[use].scan) {
        cutScan(use);
      } else if (!growRun(use)) {
        list(use);
      }
    }
    return std::move(listed_);
  }

 private:
  /// Where a use goes with respect to the run that is growing.
  enum class Role : uint8_t { free, inside, after, listed };

  void list(int use) {
    roles_[use] = Role::listed;
    listed_.push_back(std::move(uses_[use]));
  }

  void listWhatItNeeds(int use) {
    for (const int other : earlier_[use]) {
      if (roles_[other] != Role::free) continue;
      listWhatItNeeds(other);
      list(other);
    }
  }

  void cutScan(int first) {
    const Scan scan = uses_[first].scan;
    int end = first;
    Limits limits;
    std::vector<int> written;
    for (; end < sizeOf(uses_) && uses_[end].scan == scan; end++) {
      limits = limits.with(uses_[end].kernel, target_);
      written.insert(written.end(), uses_[end].call.outputs.begin(), uses_[end].call.outputs.end());
    }
    int blocks = limits.count(target_.threads, target_.threads);
    for (int use = first; use < end; use++) {
      const std::vector<int>& inputs = uses_[use].call.inputs;
      for (int i = 0; i < sizeOf(inputs) && blocks > 1; i++) {
        if (std::ranges::count(written, inputs[i]) > 0 && !readsOwnBlock(uses_[use].kernel, i, blocks)) blocks = 1;
      }
    }
    for (int use = first; use < end; use++) {
      uses_[use].kernel.blocks = blocks;
      list(use);
    }
  }

  int finest(const Limits& limits) const { return limits.count(limits.units, target_.threads); }

  bool follows(int use, Role role) const {
    return std::ranges::any_of(earlier_[use], [&](int other) { return roles_[other] == role; });
  }

  /// Whether a use makes another operand, block by block, for what reads the run's results.
  bool feedsRun(int use, const Limits& limits) const {
    const int reader = firstReaders_[use];
    if (reader < 0 || !follows(reader, Role::inside) || follows(reader, Role::after)) return false;
    const auto slot = static_cast<int>(std::ranges::find(writers_[reader], use) - writers_[reader].begin());
    return readsOwnBlock(uses_[reader].kernel, slot, limits.with(uses_[use].kernel, target_).units);
  }

  /// Whether a use reads the same blocks of a large buffer as one of the run's.
  bool sharesInput(int use, const std::vector<int>& members, const Limits& limits) const {
    const Kernel& kernel = uses_[use].kernel;
    for (int i = 0; i < sizeOf(kernel.inputs); i++) {
      const auto reads = [&](int member) {
        return std::ranges::count(uses_[member].call.inputs, uses_[use].call.inputs[i]) > 0;
      };
      if (kernel.inputs[i].bytes() > target_.cacheBytes && std::ranges::any_of(members, reads) &&
          readsOwnBlock(kernel, i, limits.with(kernel, target_).units)) {
        return true;
      }
    }
    return false;
  }

  /// Widens the limits by a use, if each block of it needs no other, and the blocks stay small enough.
  bool joins(int use, Limits& limits) const {
    const Kernel& kernel = uses_[use].kernel;
    // It must not overwrite what another block has yet to read.
    if (sizeOf(earlier_[use]) > sizeOf(writers_[use]) - std::ranges::count(writers_[use], -1)) return false;
    const Limits wider = limits.with(kernel, target_);
    const int blocks = finest(wider);
    if (blocks == 1 || (blocks < finest(limits) && limits.bytes > int64_t{blocks} * target_.cacheBytes)) return false;
    for (int i = 0; i < sizeOf(kernel.inputs); i++) {
      const int writer = writers_[use][i];
      if (writer >= 0 && roles_[writer] == Role::inside && !readsOwnBlock(kernel, i, wider.units)) return false;
    }
    limits = wider;
    return true;
  }

  bool growRun(int first) {
    if (uses_[first].kernel.bytes() < 2 * blockBytes(target_)) return false;
    Limits limits = Limits{}.with(uses_[first].kernel, target_);
    if (finest(limits) == 1) return false;
    std::vector<int> members{first};
    roles_[first] = Role::inside;
    int end = first + 1;
    for (int passed = 0; end < sizeOf(uses_) && passed < kLookAhead; end++) {
      if (roles_[end] == Role::listed) continue;
      if (uses_[end].scan) break;
      passed++;
      if (follows(end, Role::after)) {
        roles_[end] = Role::after;
      } else if (follows(end, Role::inside)) {
        roles_[end] = joins(end, limits) ? Role::inside : Role::after;
      } else if ((feedsRun(end, limits) || sharesInput(end, members, limits)) && joins(end, limits)) {
        roles_[end] = Role::inside;
      }
      if (roles_[end] != Role::inside) continue;
      members.push_back(end);
      passed = 0;
    }
    std::replace(roles_.begin() + first, roles_.begin() + end, Role::after, Role::free);
    if (members.size() == 1) return false;

    for (const int member : members) listWhatItNeeds(member);
    // Spare blocks let a thread take over from one that is held up.
    const int least = target_.threads > 1 ? 4 * target_.threads : 2;
    const int blocks = limits.count(std::max<int64_t>(least, limits.bytes / blockBytes(target_)), target_.threads);
    for (const int member : members) {
      uses_[member].kernel.blocks = blocks;
      uses_[member].scan = {.id = -1 - first};
      list(member);
    }
    return true;
  }

  std::vector<KernelUse>& uses_;
  const Target& target_;
  std::vector<Role> roles_;
  /// For each use, those that must run before it, and for each of its inputs the one that wrote it, or -1.
  std::vector<std::vector<int>> earlier_;
  std::vector<std::vector<int>> writers_;
  std::vector<int> firstReaders_;
  std::vector<KernelUse> listed_;
};

}  // namespace

bool readsOwnBlock(const Kernel& kernel, int input, int blocks) {
  const BufferLayout layout = kernel.time.isConstant() ? kernel.inputs[input] : kernel.inputs[input].oneStep();
  const Axis& axis = kernel.axes[0];
  if (layout.rows % blocks != 0 || axis.size % blocks != 0) return false;
  const int64_t size = layout.groups() / blocks * kLanes;
  Indices indices = kernel.indices;
  const Index block = indices.variable(blocks);
  const Index row = (block * (axis.size / blocks)) + indices.variable(axis.size / blocks);
  const auto leaf = [&](int atom) {
    if (Index::of(atom) == kernel.time && kernel.inputs[input].isStack()) return Index();
    return Index::of(atom) == axis.variable ? row : Index::of(atom);
  };
  return std::ranges::all_of(kernel.expressions, [&](const Expression& load) {
    if (load.kind != ExpressionKind::load || load.source != input) return true;
    const Extent within = indices.range(indices.substitute(load.index, leaf, 0) - (block * size));
    return within.low >= 0 && within.high < size;
  });
}

void formBlocks(std::vector<KernelUse>& uses, int buffers, const Target& target) {
  uses = RunFinder(uses, buffers, target).run();
}

void findLocals(std::vector<KernelUse>& uses, Program& program) {
  // For each buffer, the one run that touches it, or 0.
  constexpr int kUnseen = 1;
  std::vector<int> runs(program.buffers.size(), kUnseen);
  for (const KernelUse& use : uses) {
    for (const int buffer : use.buffers()) {
      const bool isOwn = use.isInRun() && program.buffers[buffer].name.empty();
      runs[buffer] = isOwn && (runs[buffer] == kUnseen || runs[buffer] == use.scan.id) ? use.scan.id : 0;
    }
  }
  for (KernelUse& use : uses) {
    const std::vector<int> buffers = use.buffers();
    for (int slot = 0; slot < sizeOf(buffers); slot++) {
      if (runs[buffers[slot]] == 0) continue;
      use.kernel.locals.push_back(slot);
      program.buffers[buffers[slot]].blocks = use.kernel.blocks;
    }
  }
}

}  // namespace hg
