// Node storage, with twins merged, and the printed form of a graph.
#include "graph/graph.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/result.h"

namespace hg {

const char* opName(Op op) {
  static constexpr std::array kNames = {
      "input",        "constant", "iota",       "step",      "add",       "sub",    "mul",     "div",    "max",
      "less",         "equal",    "select",     "floor",     "exp",       "log",    "sqrt",    "tanh",   "sigmoid",
      "stopGradient", "reshape",  "permute",    "broadcast", "slice",     "pad",    "pick",    "concat", "unfold",
      "gather",       "fold",     "scatterAdd", "reduceSum", "reduceMax", "argmax", "contract"};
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
  sinks_.push_back({name, value.id});
}

Value Graph::add(Node node) {
  const auto [place, isNew] = ids_.try_emplace(node, NodeId{size()});
  if (isNew) {
    nodes_.push_back(std::move(node));
    sections_.push_back(section_);
  }
  return {this, place->second};
}

std::vector<bool> Graph::live() const {
  std::vector<bool> live(nodes_.size());
  for (const Sink& sink : sinks_) live[indexOf(sink.value)] = true;
  for (int i = size() - 1; i >= 0; i--) {
    if (!live[i]) continue;
    for (const NodeId input : nodes_[i].inputs) live[indexOf(input)] = true;
  }
  return live;
}

std::string Graph::print() const {
  std::string text;
  const std::vector<bool> isLive = live();
  for (int i = 0; i < size(); i++) {
    if (!isLive[i]) continue;
    const Node& node = nodes_[i];
    text += cat("%", i, " ", node.shape, " = ", opName(node.op));
    for (const NodeId input : node.inputs) text += cat(" %", indexOf(input));
    if (node.op == Op::input) {
      text += cat(" ", sources_[node.ints[0]].name);
    } else if (!node.ints.empty()) {
      text += cat(" ", node.ints);
    }
    if (node.op == Op::constant || node.value != 0) text += cat(" ", node.value);
    for (const Stride& stride : node.strides) text += cat(" ", stride.start, ":", stride.step);
    for (const Window& w : node.windows) text += cat(" ", Shape{w.axis, w.taps, w.stride, w.dilation, w.offset});
    for (const std::string& labels : node.labels) text += cat(" ", labels);
    text += '\n';
  }
  for (const Sink& sink : sinks_) text += cat(sink.name, " <- %", indexOf(sink.value), "\n");
  return text;
}

}  // namespace hg
