// Walks from the outputs back, counting how often each value would be computed if it were not stored.
#include "compile/storage.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compile/layout.h"
#include "compile/prepare.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// Costs count loads and operations for one element. This much is no dearer than reading a stored result.
constexpr int64_t kTrivialCost = 2;
/// The largest expression that is worth repeating to save a call, and the largest in any kernel.
constexpr int64_t kRepeatableCost = 48;
constexpr int64_t kLargestCost = 4000;
/// On a CPU, an expression of this cost is repeated to save a large tensor.
constexpr int64_t kCheapOnCpu = 11;

int columnsOf(const Shape& shape) { return squeezed(shape).empty() ? 1 : squeezed(shape).back(); }

/// A view that only changes strides, so even the inner loop of a contraction can look through it.
bool isFreeView(const Graph& graph, const Node& node) {
  if (node.op == Op::reshape) {
    const int columns = columnsOf(graph[node.inputs[0]].shape);
    return columns % kLanes == 0 || columns == columnsOf(node.shape);
  }
  return node.op == Op::permute || node.op == Op::broadcast || node.op == Op::slice || node.op == Op::pick ||
         node.op == Op::unfold || node.op == Op::scanInput;
}

int64_t costOf(const Graph& graph, const Node& node, const std::vector<int64_t>& costs,
               const std::vector<bool>& stored) {
  const bool isFree = node.inputs.empty() || node.op == Op::reshape || isFreeView(graph, node);
  int64_t cost = isFree ? 0 : 1;
  for (const NodeId input : node.inputs) cost += stored[indexOf(input)] ? 1 : costs[indexOf(input)];
  return std::min(cost * readsPerElement(graph, node), 2 * kLargestCost);
}

/// Whether each element of a node reads its input number `i` at that element's own position, and nowhere else.
bool readsInPlace(const Graph& graph, const Node& node, int i) {
  return keepsPosition(graph, node) || (node.op == Op::gather && i == 1 && graph[node.inputs[0]].shape.size() == 1);
}

/// Like costOf(), but counts once what is read in place several times, as each guess of a binary search is.
int64_t costOfDistinct(const Graph& graph, NodeId root, const std::vector<int64_t>& costs,
                       const std::vector<bool>& stored) {
  int64_t cost = 0;
  std::vector<NodeId> reached{root};
  for (size_t next = 0; next < reached.size() && cost <= kLargestCost; next++) {
    const Node& node = graph[reached[next]];
    cost++;
    for (int i = 0; i < sizeOf(node.inputs); i++) {
      const NodeId input = node.inputs[i];
      if (stored[indexOf(input)] || !readsInPlace(graph, node, i)) {
        cost += (stored[indexOf(input)] ? 1 : costs[indexOf(input)]) * readsPerElement(graph, node);
      } else if (std::ranges::count(reached, input) == 0) {
        reached.push_back(input);
      }
    }
  }
  return std::min(cost, 2 * kLargestCost);
}

/// Whether a tile can hold every part of a stack, so that each part is computed only for its own elements.
bool isUnrolledStack(const Node& node, const Target& target) {
  return node.op == Op::concat && !target.usesTextures() && target.tiling && node.ints[0] + 1 < sizeOf(node.shape) &&
         node.shape[node.ints[0]] == sizeOf(node.inputs);
}

/// One way in which a kernel reaches a node. Ways through the same views coincide, and are computed once.
struct Access {
  double evaluations = 0;
  bool feedsContraction = false;
  bool feedsConcat = false;
};
using Accesses = std::map<int, Access>;

/// On a CPU, a large tensor costs more to write and read back than some arithmetic does. For each node, this gives the
/// cost of one element, in operations, if all that is not stored yet were computed in place.
std::vector<int64_t> costsOnCpu(const Graph& graph, const std::vector<bool>& stored) {
  constexpr int kRead = 4;
  constexpr int kSlowOperation = 12;
  std::vector<int64_t> costs(graph.size());
  for (int id = 0; id < graph.size(); id++) {
    const Node& node = graph[NodeId{id}];
    if (stored[id] || node.inputs.empty() || node.op == Op::broadcast) {
      costs[id] = stored[id] ? kRead : 0;
      continue;
    }
    const bool isSlow = node.op == Op::div || (node.op >= Op::exp && node.op <= Op::sigmoid);
    costs[id] = isSlow || node.op > Op::pick ? kSlowOperation : (isElementwise(node.op) ? 1 : 0);
    // What two operands have in common is computed once.
    int64_t dearest = 0;
    for (const NodeId input : node.inputs) {
      costs[id] += costs[indexOf(input)] > 0 ? 1 : 0;
      dearest = std::max(dearest, costs[indexOf(input)] - 1);
    }
    costs[id] += dearest;
  }
  return costs;
}

void storeWhatIsReused(const Graph& graph, const Target& target, const std::vector<bool>& live,
                       std::vector<bool>& stored) {
  std::vector<int64_t> costs(graph.size());
  for (int id = 0; id < graph.size(); id++) costs[id] = costOf(graph, graph[NodeId{id}], costs, stored);

  const std::vector<int64_t> cpuCosts =
      target.backend == Backend::wasm ? costsOnCpu(graph, stored) : std::vector<int64_t>();

  std::vector<Accesses> accesses(graph.size());
  int ways = 0;
  for (int id = graph.size() - 1; id >= 0; id--) {
    const Node& node = graph[NodeId{id}];
    if (!live[id] || node.inputs.empty()) continue;
    const auto elements = static_cast<double>(elementCount(node.shape));
    // Joined render targets are stored in the shape that their users have, so that the two can merge.
    const bool isFree = isFreeView(graph, node) && !(node.op == Op::reshape && graph[node.inputs[0]].op == Op::concat);
    Access all;
    for (const auto& [way, access] : accesses[id]) {
      all.evaluations += access.evaluations;
      all.feedsContraction |= access.feedsContraction;
      all.feedsConcat |= access.feedsConcat;
    }
    const bool savesACall = costs[id] <= kRepeatableCost &&
                            static_cast<double>(costs[id]) * all.evaluations <= static_cast<double>(callCost(target));
    const bool savesMemory = !cpuCosts.empty() && elements >= kLargeTensor && cpuCosts[id] <= kCheapOnCpu &&
                             all.evaluations < 4.5 * elements;
    const bool isReused = all.evaluations > 1.5 * elements && costs[id] > kTrivialCost && !savesACall && !savesMemory;
    if (!isFree && (all.feedsContraction || isReused || (all.feedsConcat && node.op == Op::concat))) stored[id] = true;
    if (!target.fusion && !isFree) stored[id] = true;
    if (stored[id]) accesses[id] = {{ways++, {.evaluations = elements}}};

    for (auto [way, access] : accesses[id]) {
      access.evaluations *= static_cast<double>(readsPerElement(graph, node));
      if (isUnrolledStack(node, target)) access.evaluations /= sizeOf(node.inputs);
      access.feedsContraction |= node.op == Op::contract;
      access.feedsConcat = node.op == Op::concat;
      const int moved = ways++;
      for (int i = 0; i < sizeOf(node.inputs); i++) {
        Access& passed = accesses[indexOf(node.inputs[i])][readsInPlace(graph, node, i) ? way : moved] = access;
        if (!graph[node.inputs[i]].body()) passed.evaluations *= node.scan.steps;
      }
    }
    accesses[id].clear();
  }
}

/// Wherever a node reads too many buffers or is too large, stores its heaviest input and resumes from there.
void relieveKernels(const Graph& graph, const Target& target, const std::vector<bool>& live,
                    std::vector<bool>& stored) {
  const int limit = target.maxInputs - (target.backend == Backend::webgpu ? 1 : 0);
  std::vector<Links> buffers(graph.size());
  const auto bindings = [&](int id) {
    int count = 0;
    for (const auto& [read, samePosition] : buffers[id])
      count += samePosition ? 1 : shardsOf(graph, NodeId{read}, target);
    return count;
  };
  std::vector<int64_t> costs(graph.size());
  for (int id = 0; id < graph.size(); id++) {
    if (!live[id]) continue;
    const Node& node = graph[NodeId{id}];
    costs[id] = costOf(graph, node, costs, stored);
    if (costs[id] > kLargestCost) costs[id] = costOfDistinct(graph, NodeId{id}, costs, stored);
    const bool keeps = keepsPosition(graph, node);
    int heaviest = -1;
    for (const NodeId inputId : node.inputs) {
      const int input = indexOf(inputId);
      if (stored[input]) {
        link(buffers[id], input, keeps && graph[inputId].op != Op::scanOutput);
        continue;
      }
      for (const auto& [read, samePosition] : buffers[input]) link(buffers[id], read, keeps && samePosition);
      const auto weight = [&](int k) { return std::pair(bindings(k), costs[k]); };
      if (!graph[inputId].inputs.empty() && (heaviest < 0 || weight(input) > weight(heaviest))) heaviest = input;
    }
    const bool tooLarge =
        costs[id] > kLargestCost && !needsLoop(graph, node) && heaviest >= 0 && costs[heaviest] > kTrivialCost;
    if (heaviest < 0 || (!tooLarge && bindings(id) <= limit)) continue;
    // Storing a broadcast or a window would multiply the data, so store what it shows.
    while (isFreeView(graph, graph[NodeId{heaviest}])) {
      const int shown = indexOf(graph[NodeId{heaviest}].inputs[0]);
      if (stored[shown] || graph[NodeId{shown}].inputs.empty()) break;
      heaviest = shown;
    }
    stored[heaviest] = true;
    for (int k = heaviest + 1; k <= id; k++) buffers[k].clear();
    id = heaviest;
  }
}

}  // namespace

bool keepsPosition(const Graph& graph, const Node& node) {
  return isElementwise(node.op) ||
         (node.op == Op::reshape && squeezed(node.shape) == squeezed(graph[node.inputs[0]].shape));
}

int64_t readsPerElement(const Graph& graph, const Node& node) {
  if (node.op >= Op::reduceSum) return elementCount(reducedSizes(graph, node));
  int64_t reads = 1;
  if (node.op == Op::fold) {
    for (const Window& window : node.windows)
      reads *= window.dilation == 1 ? ceilDiv(window.taps, window.stride) : window.taps;
  }
  return reads;
}

std::vector<bool> chooseStored(const Graph& graph, const Target& target) {
  const std::vector<bool> live = graph.live();
  std::vector<bool> stored(graph.size());
  for (int id = 0; id < graph.size(); id++) {
    const Node& node = graph[NodeId{id}];
    stored[id] = live[id] && (node.op == Op::input || node.op == kStore || needsLoop(graph, node));
    if (live[id] && (node.op == Op::scanState || leavesScan(node.op)))
      stored[id] = stored[indexOf(node.inputs.back())] = true;
  }
  for (const Sink& sink : graph.sinks()) stored[indexOf(sink.value)] = true;
  storeWhatIsReused(graph, target, live, stored);
  relieveKernels(graph, target, live, stored);
  return stored;
}

}  // namespace hg
