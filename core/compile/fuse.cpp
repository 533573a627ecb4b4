// Starts from one kernel for each stored value, and merges producers with consumers, then readers of the same buffer.
#include "compile/fuse.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/result.h"
#include "compile/layout.h"
#include "compile/prepare.h"
#include "compile/storage.h"
#include "graph/ops.h"

namespace hg {
namespace {

class Fuser {
 public:
  Fuser(Graph& graph, const Target& target) : graph_(graph), target_(target), stored_(chooseStored(graph, target)) {
    // Each output, and each result of a scan, may need one more node.
    int size = graph.size() + sizeOf(graph.sinks());
    for (int id = graph.size() - 1; id >= 0; id--) {
      if (!stored_[id] || !leavesScan(node(id).op)) continue;
      scanRoots_[node(id).scan.id] = id;
      size++;
    }
    stored_.resize(size);
    roots_.resize(size);
    names_.resize(size);
    for (int id = 0; id < size; id++) owners_.push_back(NodeId{id});
    for (int id = 0; id < graph.size(); id++) {
      if (stored_[id]) addRoot(id);
    }
  }

  Fusion run() {
    for (const Op op : {Op::scanCarry, Op::scanOutput}) {
      for (int id = 0; id < graph_.size(); id++) {
        if (stored_[id] && node(id).op == op) placeScanResult(id);
      }
    }
    for (const Sink& sink : graph_.sinks()) placeOutput(sink);
    for (int id = 0; id < graph_.size(); id++) {
      for (const auto& [producer, samePosition] : roots_[id].reads) {
        if (samePosition && !isGiven(producer)) tryMerge(producer, id, false);
      }
    }
    for (const Root& root : roots_) mergeSiblings(root.readers);
    // A call that is saved in a scan is saved at every step, so there even unrelated kernels merge.
    for (const auto& [scan, root] : scanRoots_) mergeSiblings(groupsOf(scan));
    std::vector<Group> groups;
    appendInOrder(0, groups);
    return {std::move(groups), std::move(names_), std::move(owners_), countUses()};
  }

 private:
  /// A stored node. The body of a scan is ordered apart from the rest, in which the whole scan is one group: that of
  /// its results.
  struct Root {
    Links reads;
    std::vector<int> readers;
    /// What must run later: its readers, and the updates of state that it reads.
    Links later;
    int group = -1;
    /// For the first root of a group: its roots, and a number that is greater for any group that must run later.
    std::vector<int> members;
    int level = 0;
  };

  const Node& node(int id) const { return graph_[NodeId{id}]; }
  bool isInput(int id) const { return node(id).op == Op::input; }
  /// Whether its buffer is filled by the host or by a scan, and not by a kernel of its own.
  bool isGiven(int id) const { return isInput(id) || node(id).op == Op::scanState || leavesScan(node(id).op); }
  bool hasOwner(int id) const { return owners_[id] != NodeId{id}; }

  std::vector<int> countUses() const {
    const std::vector<bool> live = graph_.live();
    std::vector<int> uses(live.size());
    for (const Sink& sink : graph_.sinks()) uses[indexOf(sink.value)]++;
    for (int id = 0; id < sizeOf(live); id++) {
      for (const NodeId input : node(id).inputs) uses[indexOf(input)] += live[id] ? 1 : 0;
    }
    return uses;
  }

  void collectReads(int id, bool samePosition, std::set<std::pair<int, bool>>& seen, Links& reads) const {
    samePosition = samePosition && keepsPosition(graph_, node(id));
    for (const NodeId inputId : node(id).inputs) {
      const int input = indexOf(inputId);
      if (stored_[input]) {
        link(reads, input, samePosition && node(input).op != Op::scanOutput);
      } else if (seen.emplace(input, samePosition).second) {
        collectReads(input, samePosition, seen, reads);
      }
    }
  }

  void order(int first, int second, bool samePosition) {
    link(roots_[first].later, second, samePosition);
    roots_[second].level = std::max(roots_[second].level, roots_[first].level + 1);
  }

  void addRoot(int id) {
    const Node& own = node(id);
    Root& root = roots_[id];
    const int scan = own.scan ? scanRoots_[own.scan.id] : -1;
    if (isInput(id)) {
      names_[id] = graph_.sources()[own.ints[0]].name;
    } else if (own.op == Op::scanState) {
      owners_[indexOf(own.inputs[0])] = NodeId{id};
      order(indexOf(own.inputs[0]), scan, false);
    } else if (leavesScan(own.op)) {
      root.group = scan;
      root.level = roots_[scan].level = std::max(roots_[scan].level, scan);
      roots_[scan].members.push_back(id);
    } else {
      std::set<std::pair<int, bool>> seen;
      collectReads(id, true, seen, root.reads);
      root.group = root.level = id;
      root.members = {id};
    }
    for (const auto& [read, samePosition] : root.reads) {
      roots_[read].readers.push_back(id);
      const bool isCaptured = node(read).body() != own.scan;
      order(read, isCaptured ? scan : id, samePosition && !isCaptured);
    }
  }

  /// Restores the order of levels after a group has gained a successor or risen itself.
  void raiseSuccessors(int group) {
    for (std::vector<int> pending = {group}; !pending.empty();) {
      const Root& current = roots_[pending.back()];
      pending.pop_back();
      for (const int member : current.members) {
        for (const auto& [root, samePosition] : roots_[member].later) {
          Root& next = roots_[roots_[root].group];
          if (&next == &current || next.level > current.level) continue;
          next.level = current.level + 1;
          pending.push_back(next.group);
        }
      }
    }
  }

  /// The groups that must run after `group`. With `avoided`, it only looks for a path to that group through another.
  std::vector<bool> downstream(int group, int avoided = -1) const {
    std::vector<bool> reached(roots_.size());
    for (std::vector<int> pending = {group}; !pending.empty();) {
      const int current = pending.back();
      pending.pop_back();
      for (const int member : roots_[current].members) {
        for (const auto& [root, samePosition] : roots_[member].later) {
          const int next = roots_[root].group;
          if (next == current || reached[next] || (current == group && next == avoided)) continue;
          reached[next] = true;
          if (next == avoided) return reached;
          if (avoided < 0 || roots_[next].level < roots_[avoided].level) pending.push_back(next);
        }
      }
    }
    return reached;
  }

  int addCopy(int value, int owner) {
    // The number tells this copy from any that the graph already has.
    const Node copy{.op = kStore, .inputs = {NodeId{value}}, .shape = node(value).shape, .ints = {-1, owner}};
    const int id = indexOf(graph_.add(copy).id());
    stored_[id] = true;
    addRoot(id);
    return id;
  }

  /// Has `writer` update `state` in place, or a copy of it where it cannot. Gives whichever does.
  int placeUpdate(int writer, int state) {
    const std::vector<bool> after = downstream(writer);
    const bool blocked = std::ranges::any_of(roots_[state].later, [&](const auto& reader) {
      return after[reader.first] || (reader.first == writer && !reader.second);
    });
    if (blocked || hasOwner(writer)) writer = addCopy(writer, state);
    owners_[writer] = NodeId{state};
    for (const auto& [reader, samePosition] : roots_[state].later) {
      if (reader == writer) continue;
      link(roots_[reader].later, writer, samePosition);
      raiseSuccessors(reader);
    }
    return writer;
  }

  void placeOutput(const Sink& sink) {
    const int writer = indexOf(sink.value);
    int state = 0;
    while (state < graph_.size() && (!isInput(state) || names_[state] != sink.name)) state++;
    names_[state < graph_.size() ? placeUpdate(writer, state) : writer] = sink.name;
  }

  void placeScanResult(int result) {
    const std::vector<NodeId> inputs = node(result).inputs;
    const int writer = indexOf(inputs.back());
    if (node(result).op == Op::scanOutput) {
      owners_[hasOwner(writer) ? addCopy(writer, result) : writer] = NodeId{result};
    } else {
      owners_[result] = inputs[0];
      placeUpdate(writer, indexOf(inputs[0]));
    }
  }

  Group boundary(const std::vector<int>& members) const {
    const auto outside = [&](int id) { return !std::ranges::binary_search(members, id); };
    Group group{.section = graph_.sectionOf(NodeId{members[0]}), .scan = node(members[0]).scan};
    for (const int member : members) {
      if (needsLoop(graph_, node(member))) group.section = graph_.sectionOf(NodeId{member});
      for (const auto& [read, samePosition] : roots_[member].reads) {
        if (!outside(read)) continue;
        const auto place = std::ranges::find(group.inputs, NodeId{read}) - group.inputs.begin();
        if (place == std::ssize(group.inputs)) {
          group.inputs.push_back(NodeId{read});
          group.samePosition.push_back(true);
        }
        if (!samePosition) group.samePosition[place] = false;
      }
      if (!names_[member].empty() || hasOwner(member) || std::ranges::any_of(roots_[member].readers, outside)) {
        group.outputs.push_back(NodeId{member});
      }
    }
    if (group.scan) group.section = graph_.sectionOf(NodeId{scanRoots_.find(group.scan.id)->second});
    return group;
  }

  bool fitsTarget(const std::vector<int>& members) const {
    const Group group = boundary(members);
    int bindings = 0;
    for (int i = 0; i < sizeOf(group.inputs); i++)
      bindings += group.samePosition[i] ? 1 : shardsOf(graph_, group.inputs[i], target_);
    if (target_.backend == Backend::webgpu) {
      for (const NodeId output : group.outputs) {
        if (std::ranges::count(group.inputs, owners_[indexOf(output)]) == 0) bindings++;
      }
    }
    if (target_.usesTextures()) {
      // The targets of a draw have one size and one viewport.
      const auto isStacked = [&](NodeId output) { return graph_[owners_[indexOf(output)]].op == Op::scanOutput; };
      if (std::ranges::any_of(group.outputs, isStacked) && !std::ranges::all_of(group.outputs, isStacked)) return false;
    }
    return bindings <= target_.maxInputs && sizeOf(group.outputs) <= target_.maxOutputs;
  }

  int loopOf(int group) const {
    for (const int member : roots_[group].members) {
      if (needsLoop(graph_, node(member))) return member;
    }
    return -1;
  }

  /// Two loops can be one if they have the same sizes. Contractions do so only on WebGL, where they have no other way
  /// to share a fetch; elsewhere each needs all the registers.
  bool loopsAgree(int a, int b) const {
    if (node(a).op == Op::scatterAdd || node(b).op == Op::scatterAdd) return false;
    if ((node(a).op == Op::contract || node(b).op == Op::contract) && !target_.usesTextures()) return false;
    return squeezed(reducedSizes(graph_, node(a))) == squeezed(reducedSizes(graph_, node(b)));
  }

  /// Whether one kernel can keep the order from `first` to `second`.
  bool canJoin(int first, int second) const {
    for (const int member : roots_[first].members) {
      for (const auto& [root, samePosition] : roots_[member].later) {
        if (!samePosition && roots_[root].group == second) return false;
      }
    }
    return !downstream(first, second)[second];
  }

  /// On a CPU, a sum over a large tensor runs while that is in the cache, and does not wait for a later total.
  bool wouldDelay(int loop, int group) const {
    if (target_.backend != Backend::wasm || loop < 0 || node(loop).op != Op::reduceSum) return false;
    if (elementCount(graph_[node(loop).inputs[0]].shape) < kLargeTensor || loopOf(group) >= 0) return false;
    for (const int member : roots_[group].members) {
      for (const auto& [read, samePosition] : roots_[member].reads) {
        const int other = roots_[read].group;
        if (read > loop && !isInput(read) && other != group && other != roots_[loop].group) return true;
      }
    }
    return false;
  }

  bool tryMerge(int left, int right, bool shareInput) {
    const int a = std::min(roots_[left].group, roots_[right].group);
    const int b = std::max(roots_[left].group, roots_[right].group);
    if (a == b || node(a).scan != node(b).scan || squeezed(node(a).shape) != squeezed(node(b).shape)) return false;
    const int loopA = loopOf(a);
    const int loopB = loopOf(b);
    // The render targets of one product are its tile, so they merge even with fusion switched off.
    if (!target_.fusion && (loopA < 0 || loopB < 0)) return false;
    if (wouldDelay(loopA, b) || wouldDelay(loopB, a)) return false;
    if (loopA >= 0 && loopB >= 0) {
      const bool loopsShareInput = shareInput && needsLoop(graph_, node(left)) && needsLoop(graph_, node(right));
      if (!loopsShareInput || !loopsAgree(loopA, loopB)) return false;
    }
    std::vector<int> members = roots_[a].members;
    for (const int member : roots_[b].members) members.insert(std::ranges::upper_bound(members, member), member);
    if (!fitsTarget(members) || !canJoin(a, b) || !canJoin(b, a)) return false;
    for (const int member : members) roots_[member].group = a;
    roots_[a].members = std::move(members);
    roots_[b].members.clear();
    roots_[a].level = std::max(roots_[a].level, roots_[b].level);
    raiseSuccessors(a);
    return true;
  }

  void mergeSiblings(const std::vector<int>& readers) {
    constexpr int kNearest = 4;
    for (int i = 1; i < sizeOf(readers); i++) {
      for (int k = i - 1; k >= std::max(0, i - kNearest); k--) {
        if (tryMerge(readers[k], readers[i], true)) break;
      }
    }
  }

  /// The groups of a scan's body, or with 0 those outside any scan.
  std::vector<int> groupsOf(int scan) const {
    std::vector<int> groups;
    for (int id = 0; id < sizeOf(roots_); id++) {
      if (roots_[id].group == id && node(id).body().id == scan) groups.push_back(id);
    }
    return groups;
  }

  /// Of the groups that are ready, the one that was written first goes first.
  void appendInOrder(int scan, std::vector<Group>& groups) const {
    std::vector<int> waits(roots_.size());
    for (const Root& root : roots_) {
      for (const auto& [next, samePosition] : root.later) {
        if (root.group >= 0 && root.group != roots_[next].group) waits[roots_[next].group]++;
      }
    }
    const std::vector<int> all = groupsOf(scan);
    std::set<int> ready;
    for (const int group : all) {
      if (waits[group] == 0) ready.insert(group);
    }
    for (size_t done = 0; done < all.size(); done++) {
      require(!ready.empty(), "kernels have an order");
      const int group = *ready.begin();
      ready.erase(ready.begin());
      if (leavesScan(node(group).op)) {
        appendInOrder(node(group).scan.id, groups);
      } else {
        groups.push_back(boundary(roots_[group].members));
      }
      for (const int member : roots_[group].members) {
        for (const auto& [root, samePosition] : roots_[member].later) {
          const int next = roots_[root].group;
          if (next != group && --waits[next] == 0) ready.insert(next);
        }
      }
    }
  }

  Graph& graph_;
  const Target& target_;
  std::vector<bool> stored_;
  std::vector<Root> roots_;
  std::vector<std::string> names_;
  std::vector<NodeId> owners_;
  /// The first result of each scan, by its id.
  std::map<int, int> scanRoots_;
};

}  // namespace

Fusion fuse(Graph& graph, const Target& target) { return Fuser(graph, target).run(); }

}  // namespace hg
