// Node storage, with twins merged, and the printed form of a graph.
#include "graph/graph.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/result.h"

namespace hg {
namespace {

/// A depth-first sort, in which a scan is one node. The nodes are in order already, except that a scan may gain
/// nodes after its first result has been used.
class BlockSorter {
 public:
  BlockSorter(const Graph& graph, const std::vector<bool>& live) : graph_(graph), marks_(live.size()) {
    for (const bool results : {false, true}) {
      for (int id = 0; id < sizeOf(live); id++) {
        const Node& node = graph[NodeId{id}];
        if (!live[id] || !node.scan || leavesScan(node.op) != results) continue;
        scans_.resize(std::max(sizeOf(scans_), node.scan.id + 1));
        scans_[node.scan.id].push_back(NodeId{id});
      }
    }
  }

  void visit(NodeId id) {
    require(marks_[indexOf(id)] != Mark::open, "a scan does not read its own results");
    if (marks_[indexOf(id)] == Mark::done) return;
    const Scan scan = graph_[id].scan;
    std::vector<NodeId> block = scan ? scans_[scan.id] : std::vector{id};
    for (const NodeId member : block) marks_[indexOf(member)] = Mark::open;
    for (const NodeId member : block) {
      for (const NodeId input : graph_[member].inputs) {
        if (!graph_[input].body()) visit(input);
      }
    }
    for (const NodeId member : block) marks_[indexOf(member)] = Mark::done;
    blocks.push_back(std::move(block));
  }

  std::vector<std::vector<NodeId>> blocks;

 private:
  enum class Mark : uint8_t { unseen, open, done };

  const Graph& graph_;
  std::vector<Mark> marks_;
  std::vector<std::vector<NodeId>> scans_;
};

std::string printNode(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  std::string text = cat("%", indexOf(id), " ", node.shape, " = ", opName(node.op));
  for (const NodeId input : node.inputs) text += cat(" %", indexOf(input));
  if (node.op == Op::input) {
    text += cat(" ", graph.sources()[node.ints[0]].name);
  } else if (!node.ints.empty() && node.op != Op::scanState) {
    text += cat(" ", node.ints);
  }
  if (node.op == Op::constant || node.value != 0) text += cat(" ", node.value);
  for (const Stride& stride : node.strides) text += cat(" ", stride.start, ":", stride.step);
  for (const Window& w : node.windows) text += cat(" ", Shape{w.axis, w.taps, w.stride, w.dilation, w.offset});
  for (const std::string& labels : node.labels) text += cat(" ", labels);
  return text;
}

}  // namespace

const char* opName(Op op) {
  static constexpr std::array kNames = {
      "input", "constant",   "iota",         "step",      "add",       "sub",       "mul",       "div",
      "max",   "less",       "equal",        "select",    "floor",     "exp",       "log",       "sqrt",
      "tanh",  "sigmoid",    "stopGradient", "reshape",   "permute",   "broadcast", "slice",     "pad",
      "pick",  "concat",     "unfold",       "gather",    "scanState", "scanInput", "scanCarry", "scanOutput",
      "fold",  "scatterAdd", "reduceSum",    "reduceMax", "argmax",    "contract"};
  static_assert(kNames.size() == static_cast<size_t>(Op::contract) + 1);
  return kNames[static_cast<size_t>(op)];
}

Value Graph::input(const Source& source) {
  const auto found = std::ranges::find(sources_, source.name, &Source::name);
  const int position = static_cast<int>(found - sources_.begin());
  if (found == sources_.end()) sources_.push_back(source);
  require(sources_[position].shape == source.shape, "an input keeps its shape");
  return add({.op = Op::input, .shape = source.shape, .ints = {position}});
}

void Graph::output(const std::string& name, Value value) {
  require(std::ranges::find(sinks_, name, &Sink::name) == sinks_.end(), "an output is written once");
  require(!value.node().body(), "an output is not inside a scan");
  sinks_.push_back({name, value.id()});
}

Value Graph::add(Node node) {
  for (const NodeId input : node.inputs) {
    const Scan body = (*this)[input].body();
    require(!body || !node.scan || body == node.scan, "scans do not nest");
    if (body) node.scan = body;
  }
  const auto [place, isNew] = places_.try_emplace(std::move(node), NodePlace{this, NodeId{size()}, section_});
  if (isNew) {
    if (const Node& added = place->first; added.op == Op::scanCarry) {
      require(carries_.try_emplace(indexOf(added.inputs[0]), size()).second, "a state is carried once");
    }
    nodes_.push_back(&*place);
  }
  return {this, place->second.id};
}

NodeId Graph::carryOf(NodeId state) const {
  const auto found = carries_.find(indexOf(state));
  require(found != carries_.end(), "every state is carried");
  return NodeId{found->second};
}

std::vector<bool> Graph::live() const {
  std::vector<NodeId> roots;
  for (const Sink& sink : sinks_) roots.push_back(sink.value);
  return live(std::move(roots));
}

std::vector<bool> Graph::live(std::vector<NodeId> roots) const {
  std::vector<bool> live(nodes_.size());
  while (!roots.empty()) {
    const NodeId id = roots.back();
    roots.pop_back();
    if (live[indexOf(id)]) continue;
    live[indexOf(id)] = true;
    for (const NodeId input : (*this)[id].inputs) roots.push_back(input);
    if ((*this)[id].op == Op::scanState) roots.push_back(carryOf(id));
  }
  return live;
}

std::vector<std::vector<NodeId>> Graph::blocks(const std::vector<bool>& live) const {
  BlockSorter sorter(*this, live);
  for (int id = 0; id < sizeOf(live); id++) {
    if (live[id] && !nodes_[id]->first.body()) sorter.visit(NodeId{id});
  }
  return std::move(sorter.blocks);
}

std::string Graph::print() const {
  std::string text;
  for (const std::vector<NodeId>& block : blocks(live())) {
    const Scan scan = (*this)[block[0]].scan;
    if (scan) text += cat("scan of ", scan.steps, " steps", scan.reversed ? ", reversed" : "", ":\n");
    for (const NodeId id : block) text += cat(scan ? "  " : "", printNode(*this, id), "\n");
  }
  for (const Sink& sink : sinks_) text += cat(sink.name, " <- %", indexOf(sink.value), "\n");
  return text;
}

}  // namespace hg
