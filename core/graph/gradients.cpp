// The table of gradients, and the backward walk that applies it.
#include "graph/gradients.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "base/result.h"
#include "graph/ops.h"
#include "graph/scan.h"

namespace hg {
namespace {

Shape withReducedAxes(Shape shape, const std::vector<int>& axes) {
  for (const int axis : axes) shape[axis] = 1;
  return shape;
}

Value unbroadcast(Value gradient, const Shape& shape) {
  std::vector<int> axes;
  for (int axis = 0; axis < sizeOf(shape); axis++) {
    if (shape[axis] == 1) axes.push_back(axis);
  }
  // What a scan captures is summed over its steps in the same pass.
  if (const Node& sum = gradient.node();
      sum.op == Op::reduceSum && gradient.input(0).node().op == Op::scanOutput && sum.ints.size() == 1) {
    for (int& axis : axes) axis += axis >= sum.ints[0] ? 1 : 0;
    axes.push_back(sum.ints[0]);
    return reshape(reduceSum(gradient.input(0), axes), shape);
  }
  return reduceSum(gradient, axes, true);
}

std::vector<int> inverse(const std::vector<int>& order) {
  std::vector<int> result(order.size());
  for (int i = 0; i < sizeOf(order); i++) result[order[i]] = i;
  return result;
}

/// 1 at the first maximum over the axes.
Value firstMaximum(Value x, const std::vector<int>& axes) {
  Value position = constant(*x.graph(), 0, x.shape());
  for (const int axis : axes) {
    const Value here = iota(*x.graph(), x.shape(), axis);
    position = axis == axes[0] ? here : (position * x.size(axis)) + here;
  }
  return equal(position, argmax(x, axes, true));
}

Value partOfConcat(Value gradient, const Node& node, int part) {
  const int axis = node.ints[0];
  int start = 0;
  for (int i = 0; i < part; i++) start += (*gradient.graph())[node.inputs[i]].shape[axis];
  const Shape shape = (*gradient.graph())[node.inputs[part]].shape;
  return shape[axis] == 1 ? reshape(pick(gradient, axis, start), shape) : slice(gradient, axis, start, shape[axis]);
}

/// Where the backward pass stacks the steps of a value. A batch stays the first axis.
int stepsAxis(Value value) { return std::min(value.rank(), 1); }

Value everyStep(const Scan& scan, Value value) { return scanOutput(scan, value, stepsAxis(value)); }

/// A value of the forward pass, as the scan `backward` sees it: saved at each step, and read in the opposite order.
Value recalled(const Scan& backward, Value value) {
  const Scan forward = value.node().body();
  return forward ? scanInput(backward, everyStep(forward, value), stepsAxis(value)) : value;
}

/// What input i of `result` gets from its gradient `g`. Rules use the result where they can, since it is stored anyway.
/// The gradient of a scan is the scan `backward`, in which each way in is a way out.
Value rule(Value result, int i, Value g, const Scan& backward) {
  const Node node = result.node();
  const auto input = [&](int k) { return recalled(backward, {result.graph(), node.inputs[k]}); };
  const Value y = recalled(backward, result);
  const auto only = [&](Value condition, bool holds) {
    return holds ? select(condition, g, 0.0) : select(condition, 0.0, g);
  };
  const Value x = input(i);
  const auto spread = [&] { return reshape(g, withReducedAxes(x.shape(), node.ints)); };
  // clang-format off
  switch (node.op) {
    case Op::add:       return g;
    case Op::sub:       return i == 0 ? g : -g;
    case Op::mul:       return g * input(1 - i);
    case Op::div:       return i == 0 ? g / input(1) : -(g / x * y);
    case Op::max:       return only(less(input(1), y), i == 0);
    case Op::select:    return only(input(0), i == 1);
    case Op::exp:       return g * y;
    case Op::log:       return g / x;
    case Op::sqrt:      return g * 0.5 / y;
    case Op::tanh:      return g * (1.0 - y * y);
    case Op::sigmoid:   return g * (y * (1.0 - y));
    case Op::reshape:   return reshape(g, x.shape());
    case Op::permute:   return permute(g, inverse(node.ints));
    case Op::broadcast: return unbroadcast(g, x.shape());
    case Op::slice:     return pad(g, x.shape(), node.strides);
    case Op::pad:       return slice(g, x.shape(), node.strides);
    case Op::concat:    return partOfConcat(g, node, i);
    case Op::unfold:    return fold(g, x.shape(), node.windows);
    case Op::fold:      return unfold(g, node.windows);
    case Op::gather:    return scatterAdd(g, input(1), x.size(0));
    case Op::scatterAdd: return gather(g, input(1));
    case Op::scanInput: return scanOutput(backward, g, node.ints[0]);
    case Op::scanOutput: return scanInput(backward, g, node.ints[0]);
    case Op::reduceSum: return broadcast(spread(), x.shape());
    case Op::reduceMax: return select(firstMaximum(x, node.ints), spread(), 0.0);
    case Op::contract:
      return i == 0 ? contract(cat(node.labels[2], ",", node.labels[1], "->", node.labels[0]), g, input(1))
                    : contract(cat(node.labels[0], ",", node.labels[2], "->", node.labels[1]), input(0), g);
    default:            require(false, "a differentiable primitive has a rule"); return {};
  }
  // clang-format on
}

/// What a value that a scan captures gets from all the steps together, given what one step gives it. A product is taken
/// once, over stacked operands, and so are a table's rows.
Value sumOverSteps(Value gradient, Op reader, const Scan& backward) {
  Node node = gradient.node();
  const auto operand = [&](int k) { return Value{gradient.graph(), node.inputs[k]}; };
  const auto stacked = [&](int k) { return everyStep(backward, operand(k)); };
  if (reader == Op::gather) {
    const int axis = stepsAxis(operand(1));
    return scatterAdd(scanOutput(backward, operand(0), axis), stacked(1), node.shape[0]);
  }
  if (reader != Op::contract) return reduceSum(everyStep(backward, gradient), {stepsAxis(gradient)});
  const char label = freshLabel(node);
  for (int k = 0; k < 2; k++) node.labels[k].insert(stepsAxis(operand(k)), 1, label);
  const Value left = stacked(0);
  return contract(cat(node.labels[0], ",", node.labels[1], "->", node.labels[2]), left, stacked(1));
}

bool carriesGradient(Op op, int input) {
  if (op == Op::select || op == Op::scanCarry) return input != 0;
  if (op == Op::gather || op == Op::scatterAdd) return input == 0;
  return op != Op::less && op != Op::equal && op != Op::floor && op != Op::stopGradient && op != Op::argmax;
}

/// `sum` + `next` as one scatterAdd, so that a table that is read twice is sorted once, and each example's rows stay
/// together. `sum` is none or a scatterAdd. Gives no value if they cannot be joined.
Value joinScatters(Value sum, Value next) {
  if (next.node().op != Op::scatterAdd) return {};
  if (!sum) return next;
  if (sum.input(1).rank() == 0 || next.input(1).rank() == 0) return {};
  const int batch = sum.input(1).size(0);
  if (next.input(1).size(0) != batch) return {};
  std::vector<Value> updates;
  std::vector<Value> indices;
  for (const Value part : {sum, next}) {
    Shape shape = part.shape();
    shape[0] = static_cast<int>(elementCount(part.input(1).shape()) / batch);
    indices.push_back(reshape(part.input(1), {batch, shape[0]}));
    shape.insert(shape.begin(), batch);
    updates.push_back(reshape(part.input(0), shape));
  }
  return scatterAdd(concat(updates, 1), concat(indices, 1), sum.size(0));
}

/// The gradient of one node while its readers are visited. What comes from picks and slices is kept in pieces, which
/// are joined once, so the gates of a recurrence do not each add a full-sized tensor.
class Total {
 public:
  void add(Value gradient) {
    if (const Value joined = joinScatters(scattered_, gradient)) {
      scattered_ = joined;
    } else {
      whole_ = whole_ ? whole_ + gradient : gradient;
    }
  }

  /// Takes the gradient of `reader` as a piece, if the reader is a run of positions along one axis of `shape`.
  bool addPiece(const Node& reader, Value gradient, Shape shape) {
    if (reader.op == Op::pick) {
      shape[reader.ints[0]] = 1;
      addAt(reader.ints[0], reader.ints[1], reshape(gradient, shape));
      return true;
    }
    if (reader.op != Op::slice) return false;
    std::vector<int> cut;
    for (int axis = 0; axis < sizeOf(shape); axis++) {
      if (reader.strides[axis].step != 1) return false;
      if (reader.shape[axis] != shape[axis]) cut.push_back(axis);
    }
    if (cut.size() == 1) addAt(cut[0], reader.strides[cut[0]].start, gradient);
    return cut.size() == 1;
  }

  /// The sum, or no value if nothing came.
  Value finish(const Shape& shape) {
    while (!pieces_.empty()) joinPieces(shape);
    return whole_ && scattered_ ? whole_ + scattered_ : whole_ ? whole_ : scattered_;
  }

 private:
  void addAt(int axis, int start, Value gradient) {
    Value& piece = pieces_[{axis, start, gradient.size(axis)}];
    piece = piece ? piece + gradient : gradient;
  }

  /// Joins pieces of one axis that do not overlap, with zeros between them.
  void joinPieces(Shape shape) {
    const int axis = pieces_.begin()->first[0];
    Graph& graph = *pieces_.begin()->second.graph();
    const int size = shape[axis];
    std::vector<Value> parts;
    int end = 0;
    const auto fillTo = [&](int start) {
      shape[axis] = start - end;
      if (start > end) parts.push_back(constant(graph, 0, shape));
    };
    std::erase_if(pieces_, [&](const auto& piece) {
      if (piece.first[0] != axis || piece.first[1] < end) return false;
      fillTo(piece.first[1]);
      parts.push_back(piece.second);
      end = piece.first[1] + piece.first[2];
      return true;
    });
    fillTo(size);
    add(concat(parts, axis));
  }

  Value whole_;
  /// What comes from gathers.
  Value scattered_;
  /// By axis, start and size.
  std::map<std::vector<int>, Value> pieces_;
};

/// Whether a gradient leads from each node to one of `values`.
std::vector<bool> varying(const Graph& graph, std::span<const Value> values) {
  std::vector<bool> varies(graph.size());
  for (const Value value : values) varies[indexOf(value.id())] = true;
  for (int id = 0; id < graph.size(); id++) {
    const Node& node = graph[NodeId{id}];
    for (int i = 0; i < sizeOf(node.inputs); i++) {
      if (carriesGradient(node.op, i) && varies[indexOf(node.inputs[i])]) varies[id] = true;
    }
    // A state varies with what is carried to it, and then so may the nodes that have been passed.
    if (node.op == Op::scanCarry && varies[id] && !varies[indexOf(node.inputs[0])]) {
      id = indexOf(node.inputs[0]);
      varies[id] = true;
    }
  }
  return varies;
}

class BackwardPass {
 public:
  BackwardPass(Value scalar, std::span<const Value> values)
      : graph_(*scalar.graph()), varies_(varying(graph_, values)), totals_(graph_.size()), carried_(graph_.size()) {
    const std::vector<std::vector<NodeId>> blocks = graph_.blocks(graph_.live({scalar.id()}));
    totals_[indexOf(scalar.id())].add(constant(graph_, 1, scalar.shape()));
    for (const std::vector<NodeId>& block : std::views::reverse(blocks)) {
      const Scan forward = graph_[block[0]].scan;
      const Scan backward = forward ? Scan{graph_.newScanId(), forward.steps, !forward.reversed, true} : Scan{};
      for (const NodeId id : std::views::reverse(block)) visit({&graph_, id}, backward);
    }
  }

  /// Zeros if nothing came.
  Value gradientOf(Value value) {
    const Value gradient = totals_[indexOf(value.id())].finish(value.shape());
    return gradient ? gradient : constant(graph_, 0, value.shape());
  }

 private:
  void visit(Value y, const Scan& backward) {
    const Node node = y.node();
    if (node.op == Op::scanCarry) return openState(y, backward);
    if (node.op == Op::scanState) return closeState(y, backward);
    const Value gradient = totals_[indexOf(y.id())].finish(node.shape);
    for (int i = 0; gradient && i < sizeOf(node.inputs); i++) {
      const NodeId input = node.inputs[i];
      if (!carriesGradient(node.op, i) || !varies_[indexOf(input)]) continue;
      if (totals_[indexOf(input)].addPiece(node, gradient, graph_[input].shape)) continue;
      give(input, rule(y, i, gradient, backward), node.op, backward);
    }
  }

  void give(NodeId input, Value gradient, Op reader, const Scan& backward) {
    const bool isCaptured = backward && reader != Op::scanInput && !graph_[input].body();
    totals_[indexOf(input)].add(isCaptured ? sumOverSteps(gradient, reader, backward) : gradient);
  }

  /// The backward scan carries each state's gradient. It starts as that of the last state.
  void openState(Value carry, const Scan& backward) {
    const std::vector<NodeId> inputs = carry.node().inputs;
    if (!varies_[indexOf(inputs[0])]) return;
    const Value gradient = scanState(backward, gradientOf(carry));
    carried_[indexOf(inputs[0])] = gradient;
    give(inputs[1], gradient, Op::scanCarry, backward);
  }

  /// And it ends as that of the initial state.
  void closeState(Value state, const Scan& backward) {
    if (!varies_[indexOf(state.id())]) return;
    const Value gradient = scanCarry(backward, carried_[indexOf(state.id())], gradientOf(state));
    totals_[indexOf(state.node().inputs[0])].add(gradient);
  }

  Graph& graph_;
  std::vector<bool> varies_;
  std::vector<Total> totals_;
  /// For each state, the state of the backward scan.
  std::vector<Value> carried_;
};

}  // namespace

std::vector<Value> gradients(Value scalar, std::span<const Value> values) {
  require(elementCount(scalar.shape()) == 1 && !scalar.node().body(), "gradients are of a scalar, outside any scan");
  // A reshape of a reshape skips the one between, so only what was reshaped is sure to be on every path.
  std::vector<Value> results;
  for (const Value value : values) results.push_back(value.node().op == Op::reshape ? value.input(0) : value);
  BackwardPass pass(scalar, results);
  for (size_t i = 0; i < values.size(); i++) {
    const Value gradient = pass.gradientOf(results[i]);
    results[i] = results[i] == values[i] ? gradient : reshape(gradient, values[i].shape());
  }
  return results;
}

}  // namespace hg
