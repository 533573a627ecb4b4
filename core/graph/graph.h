// A computation as flat data: primitive nodes in the order they were made, with named results and state updates.
// Every value is float32 with a static shape. Build nodes with the functions of ops.h.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/shape.h"

namespace hg {

enum class Op : uint8_t {
  // Sources
  input,
  constant,
  iota,
  step,
  // Elementwise
  add,
  sub,
  mul,
  div,
  max,
  less,
  equal,
  select,
  floor,
  exp,
  log,
  sqrt,
  tanh,
  sigmoid,
  stopGradient,
  // Views, which only rearrange
  reshape,
  permute,
  broadcast,
  slice,
  pad,
  pick,
  concat,
  unfold,
  gather,
  // The ways into and out of the body of a scan
  scanState,
  scanInput,
  scanCarry,
  scanOutput,
  // Sums and maxima
  fold,
  scatterAdd,
  reduceSum,
  reduceMax,
  argmax,
  contract,
};

const char* opName(Op op);
constexpr bool isElementwise(Op op) { return op >= Op::add && op <= Op::stopGradient; }
constexpr bool leavesScan(Op op) { return op == Op::scanCarry || op == Op::scanOutput; }

/// How a buffer holds its elements. A uint8 element reads as its value divided by 255. Only the compiler's own
/// temporaries are float16.
enum class ElementType : uint8_t { float32, uint8, float16 };

/// A named buffer that the host owns and binds when it runs the program.
struct Source {
  std::string name;
  Shape shape;
  ElementType type = ElementType::float32;
  /// For a data set [capacity, columns]: the bound buffer may hold fewer rows, so one program serves any number.
  bool growable = false;
};

/// One axis of a slice or a pad: position i of the smaller tensor is position start + i * step of the larger.
struct Stride {
  int start = 0;
  int step = 1;
  auto operator<=>(const Stride&) const = default;
};

/// A window sliding along one axis: tap k at position p reads p * stride + k * dilation + offset.
struct Window {
  int axis = 0;
  int positions = 1;
  int taps = 1;
  int stride = 1;
  int dilation = 1;
  /// Minus the padding before the first element.
  int offset = 0;
  auto operator<=>(const Window&) const = default;
};

/// A loop over steps: see scan.h. The default is no loop.
struct Scan {
  int id = 0;
  int steps = 1;
  bool reversed = false;
  /// Whether it is the backward pass of another.
  bool isGradient = false;

  explicit operator bool() const { return id != 0; }
  auto operator<=>(const Scan&) const = default;
};

enum class NodeId : int {};

struct Node {
  Op op = Op::constant;
  std::vector<NodeId> inputs = {};
  Shape shape = {};
  /// input: the source. iota, concat, scanInput, scanOutput: the axis. pick: the axis and the position.
  /// permute: the order of the axes. Reductions: the axes that they remove.
  std::vector<int> ints = {};
  /// constant: the value. pad, unfold: the filling.
  float value = 0;
  std::vector<Stride> strides = {};
  std::vector<Window> windows = {};
  /// contract: one letter for each axis of the two operands and of the result.
  std::vector<std::string> labels = {};
  /// The scan that computes it. Graph::add() passes this on from the inputs.
  Scan scan = {};

  /// The scan at each step of which it has another value. A scan's results have none.
  Scan body() const { return leavesScan(op) ? Scan{} : scan; }
  auto operator<=>(const Node&) const = default;
};

class Graph;

/// Where a node stands.
struct NodePlace {
  Graph* graph = nullptr;
  NodeId id{};
  int section = 0;
};

/// A node of a graph, so that expressions read as arithmetic. It is valid while the graph is. It is one pointer, which
/// wasm passes in a register, where a larger struct would be copied through memory at every call.
class Value {
 public:
  Value() = default;
  Value(const Graph* graph, NodeId id);

  Graph* graph() const { return entry_->second.graph; }
  NodeId id() const { return entry_->second.id; }
  const Node& node() const { return entry_->first; }
  const Shape& shape() const { return node().shape; }
  int rank() const { return sizeOf(shape()); }
  /// The size of an axis; -1 is the last.
  int size(int axis) const { return shape()[axis < 0 ? axis + rank() : axis]; }
  /// The value that the node reads at this position.
  Value input(int i) const { return {graph(), node().inputs[i]}; }
  explicit operator bool() const { return entry_ != nullptr; }
  bool operator==(const Value&) const = default;

 private:
  const std::pair<const Node, NodePlace>* entry_ = nullptr;
};

/// A named buffer that a run writes.
struct Sink {
  std::string name;
  NodeId value{};
};

class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  /// Reads a buffer as it was when the run began. Asking for a name twice gives the same value.
  Value input(const Source& source);
  /// Writes a buffer. Under the name of an input, this is a state update, which the next run reads.
  void output(const std::string& name, Value value);

  /// Adds a node, or finds its twin. Shapes are not checked here: that is the job of ops.h.
  Value add(Node node);
  int newScanId() { return ++scans_; }

  /// Nodes made from now on belong to this section, by which a profile can be grouped.
  void beginSection(int section) { section_ = section; }
  int sectionOf(NodeId id) const { return nodes_[static_cast<size_t>(id)]->second.section; }

  const Node& operator[](NodeId id) const { return nodes_[static_cast<size_t>(id)]->first; }
  int size() const { return sizeOf(nodes_); }
  const std::vector<Source>& sources() const { return sources_; }
  const std::vector<Sink>& sinks() const { return sinks_; }

  /// The scanCarry of a scanState.
  NodeId carryOf(NodeId state) const;

  /// Whether each node contributes to an output, or to one of `roots`.
  std::vector<bool> live() const;
  std::vector<bool> live(std::vector<NodeId> roots) const;
  /// The live nodes in an order of computing. It is cut into blocks: one node, or a scan's body and then its results.
  std::vector<std::vector<NodeId>> blocks(const std::vector<bool>& live) const;
  /// One line for each live node.
  std::string print() const;

 private:
  friend class Value;

  std::map<Node, NodePlace> places_;
  /// The entries of places_, by id.
  std::vector<const std::pair<const Node, NodePlace>*> nodes_;
  int section_ = 0;
  int scans_ = 0;
  /// By state.
  std::map<int, int> carries_;
  std::vector<Source> sources_;
  std::vector<Sink> sinks_;
};

inline Value::Value(const Graph* graph, NodeId id) : entry_(graph->nodes_[static_cast<size_t>(id)]) {}
constexpr int indexOf(NodeId id) { return static_cast<int>(id); }

}  // namespace hg
