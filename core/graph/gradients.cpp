// The table of gradients, and the backward walk that applies it.
#include "graph/gradients.h"

#include <map>
#include <utility>

#include "base/result.h"
#include "graph/ops.h"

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
  return reduceSum(gradient, axes, true);
}

std::vector<int> inverse(const std::vector<int>& order) {
  std::vector<int> result(order.size());
  for (int i = 0; i < sizeOf(order); i++) result[order[i]] = i;
  return result;
}

/// 1 at the first maximum over the axes.
Value firstMaximum(Value x, const std::vector<int>& axes) {
  Value position = constant(*x.graph, 0, x.shape());
  for (const int axis : axes) {
    const Value here = iota(*x.graph, x.shape(), axis);
    position = axis == axes[0] ? here : (position * x.size(axis)) + here;
  }
  return equal(position, argmax(x, axes, true));
}

Value partOfConcat(Value gradient, const Node& node, int part) {
  const int axis = node.ints[0];
  int start = 0;
  for (int i = 0; i < part; i++) start += (*gradient.graph)[node.inputs[i]].shape[axis];
  const Shape shape = (*gradient.graph)[node.inputs[part]].shape;
  return shape[axis] == 1 ? reshape(pick(gradient, axis, start), shape) : slice(gradient, axis, start, shape[axis]);
}

/// What input i of `y` gets from the gradient `g` of `y`. Rules use y where they can, since it is stored anyway.
Value rule(Value y, int i, Value g) {
  const Node node = y.node();
  const auto input = [&](int k) { return Value{y.graph, node.inputs[k]}; };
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
    case Op::reduceSum: return broadcast(spread(), x.shape());
    case Op::reduceMax: return select(firstMaximum(x, node.ints), spread(), 0.0);
    case Op::contract:
      return i == 0 ? contract(cat(node.labels[2], ",", node.labels[1], "->", node.labels[0]), g, input(1))
                    : contract(cat(node.labels[0], ",", node.labels[2], "->", node.labels[1]), input(0), g);
    default:            require(false, "a differentiable primitive has a rule"); return {};
  }
  // clang-format on
}

bool carriesGradient(Op op, int input) {
  if (op == Op::select) return input != 0;
  if (op == Op::gather || op == Op::scatterAdd) return input == 0;
  return op != Op::less && op != Op::equal && op != Op::floor && op != Op::stopGradient && op != Op::argmax;
}

/// `sum` + `next` as one scatterAdd, so that a table that is read twice is sorted once, and each example's rows stay
/// together. `sum` is none or a scatterAdd. Gives no value if they cannot be joined.
Value joinScatters(Value sum, Value next) {
  if (next.node().op != Op::scatterAdd) return {};
  if (!sum) return next;
  const auto input = [](Value scatter, int i) { return Value{scatter.graph, scatter.node().inputs[i]}; };
  if (input(sum, 1).rank() == 0 || input(next, 1).rank() == 0) return {};
  const int batch = input(sum, 1).size(0);
  if (input(next, 1).size(0) != batch) return {};
  std::vector<Value> updates;
  std::vector<Value> indices;
  for (const Value part : {sum, next}) {
    Shape shape = part.shape();
    shape[0] = static_cast<int>(elementCount(input(part, 1).shape()) / batch);
    indices.push_back(reshape(input(part, 1), {batch, shape[0]}));
    shape.insert(shape.begin(), batch);
    updates.push_back(reshape(input(part, 0), shape));
  }
  return scatterAdd(concat(updates, 1), concat(indices, 1), sum.size(0));
}

/// The gradient of one node while its readers are visited. What comes from picks and slices is kept in pieces, which
/// are joined once, so the steps of a recurrence do not each add a full-sized tensor.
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
    Graph& graph = *pieces_.begin()->second.graph;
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

}  // namespace

std::vector<Value> gradients(Value scalar, std::span<const Value> values) {
  require(elementCount(scalar.shape()) == 1, "gradients are of a scalar");
  Graph& graph = *scalar.graph;
  const int count = graph.size();
  std::vector<bool> varies(count);
  for (const Value value : values) varies[indexOf(value.id)] = true;
  for (int id = 0; id < count; id++) {
    const Node& node = graph[NodeId{id}];
    for (int i = 0; i < sizeOf(node.inputs); i++) {
      if (carriesGradient(node.op, i) && varies[indexOf(node.inputs[i])]) varies[id] = true;
    }
  }

  std::vector<Total> totals(count);
  totals[indexOf(scalar.id)].add(constant(graph, 1, scalar.shape()));
  for (int id = indexOf(scalar.id); id >= 0; id--) {
    const Value y{&graph, NodeId{id}};
    const Value gradient = totals[id].finish(y.shape());
    if (!gradient) continue;
    const Node node = y.node();
    for (int i = 0; i < sizeOf(node.inputs); i++) {
      const int input = indexOf(node.inputs[i]);
      if (!carriesGradient(node.op, i) || !varies[input]) continue;
      if (!totals[input].addPiece(node, gradient, graph[node.inputs[i]].shape)) totals[input].add(rule(y, i, gradient));
    }
  }

  std::vector<Value> results;
  for (const Value value : values) {
    const Value gradient = totals[indexOf(value.id)].finish(value.shape());
    results.push_back(gradient ? gradient : constant(graph, 0, value.shape()));
  }
  return results;
}

}  // namespace hg
