// Each primitive by its definition, one element at a time. Nothing here is shared with the compiler.
#include "graph/evaluate.h"

#include <algorithm>
#include <cmath>

#include "base/result.h"
#include "graph/ops.h"

namespace hg {
namespace {

using Array = std::vector<double>;
using Position = std::vector<int>;

/// Calls visit(position, flat index) for each element in row-major order.
template <class Visit>
void forEach(const Shape& shape, Visit visit) {
  Position at(shape.size());
  for (int64_t flat = 0, count = elementCount(shape); flat < count; flat++) {
    visit(at, flat);
    for (int axis = sizeOf(shape) - 1; axis >= 0 && ++at[axis] == shape[axis]; axis--) at[axis] = 0;
  }
}

/// The flat index, or -1 outside the shape.
int64_t flatten(const Position& at, const Shape& shape) {
  int64_t flat = 0;
  for (size_t axis = 0; axis < shape.size(); axis++) {
    if (at[axis] < 0 || at[axis] >= shape[axis]) return -1;
    flat = (flat * shape[axis]) + at[axis];
  }
  return flat;
}

double arithmetic(Op op, double a, double b, double c) {
  // clang-format off
  switch (op) {
    case Op::add:     return a + b;
    case Op::sub:     return a - b;
    case Op::mul:     return a * b;
    case Op::div:     return a / b;
    case Op::max:     return a < b ? b : a;
    case Op::less:    return a < b ? 1 : 0;
    case Op::equal:   return a == b ? 1 : 0;
    case Op::select:  return a != 0 ? b : c;
    case Op::floor:   return std::floor(a);
    case Op::exp:     return std::exp(a);
    case Op::log:     return std::log(a);
    case Op::sqrt:    return std::sqrt(a);
    case Op::tanh:    return std::tanh(a);
    case Op::sigmoid: return 1 / (1 + std::exp(-a));
    default:          return a;
  }
  // clang-format on
}

/// Where a position of a view lies in the tensor that it shows. For pad and fold the two are swapped.
Position underlying(const Node& node, Position at, const Shape& shown) {
  const Position own = at;
  for (int axis = 0; axis < sizeOf(own); axis++) {
    if (node.op == Op::permute) at[node.ints[axis]] = own[axis];
    if (node.op == Op::broadcast && shown[axis] == 1) at[axis] = 0;
    if (!node.strides.empty()) at[axis] = node.strides[axis].start + (own[axis] * node.strides[axis].step);
  }
  if (node.op == Op::pick) at.insert(at.begin() + node.ints[0], node.ints[1]);
  for (size_t i = 0; i < node.windows.size(); i++) {
    const Window& window = node.windows[i];
    at[window.axis] = (own[window.axis] * window.stride) + (own[shown.size() + i] * window.dilation) + window.offset;
  }
  return at;
}

struct Evaluator {
  const Graph& graph;
  std::vector<Array> values;

  const Array& input(const Node& node, int i = 0) const {
    return values[indexOf(node.inputs[std::min(i, sizeOf(node.inputs) - 1)])];
  }
  const Shape& inputShape(const Node& node, int i = 0) const { return graph[node.inputs[i]].shape; }

  void reduce(const Node& node, Array& y) const {
    const Shape sizes = reducedSizes(graph, node);
    Array best(y.size());
    forEach(inputShape(node), [&](const Position& at, int64_t flat) {
      Position kept;
      Position removed;
      for (int axis = 0; axis < sizeOf(at); axis++) {
        (std::ranges::count(node.ints, axis) > 0 ? removed : kept).push_back(at[axis]);
      }
      const double x = input(node)[flat];
      const int64_t place = flatten(kept, node.shape);
      const int64_t within = flatten(removed, sizes);
      if (node.op == Op::reduceSum) {
        y[place] += x;
      } else if (within == 0 || x > best[place]) {
        best[place] = x;
        y[place] = node.op == Op::argmax ? static_cast<double>(within) : x;
      }
    });
  }

  void contract(const Node& node, Array& y) const {
    const std::string labels = node.labels[2] + summedLabels(node);
    Shape sizes = node.shape;
    for (const int size : reducedSizes(graph, node)) sizes.push_back(size);
    forEach(sizes, [&](const Position& at, int64_t) {
      const auto place = [&](int side) {
        int64_t flat = 0;
        for (const char label : node.labels[side]) flat = (flat * sizes[labels.find(label)]) + at[labels.find(label)];
        return flat;
      };
      y[place(2)] += input(node, 0)[place(0)] * input(node, 1)[place(1)];
    });
  }

  void concat(const Node& node, Array& y) const {
    for (int part = 0, start = 0; part < sizeOf(node.inputs); part++) {
      forEach(inputShape(node, part), [&](Position at, int64_t flat) {
        at[node.ints[0]] += start;
        y[flatten(at, node.shape)] = input(node, part)[flat];
      });
      start += inputShape(node, part)[node.ints[0]];
    }
  }

  void gather(const Node& node, Array& y) const {
    const size_t columns = y.size() / input(node, 1).size();
    const size_t lastRow = (input(node).size() / columns) - 1;
    for (size_t i = 0; i < y.size(); i++) {
      const double row = std::clamp(input(node, 1)[i / columns], 0.0, static_cast<double>(lastRow));
      y[i] = input(node)[(static_cast<size_t>(row) * columns) + (i % columns)];
    }
  }

  void scatterAdd(const Node& node, Array& y) const {
    const size_t columns = y.size() / node.shape[0];
    for (size_t i = 0; i < input(node).size(); i++) {
      y[(static_cast<size_t>(input(node, 1)[i / columns]) * columns) + (i % columns)] += input(node)[i];
    }
  }

  /// pad and fold: each element of the input has a place in the result.
  void scatter(const Node& node, Array& y) const {
    forEach(inputShape(node), [&](const Position& at, int64_t flat) {
      const int64_t place = flatten(underlying(node, at, node.shape), node.shape);
      if (place >= 0) y[place] = input(node)[flat] + (node.op == Op::fold ? y[place] : 0);
    });
  }

  void view(const Node& node, Array& y) const {
    forEach(node.shape, [&](const Position& at, int64_t flat) {
      const int64_t place = flatten(underlying(node, at, inputShape(node)), inputShape(node));
      if (place >= 0) y[flat] = input(node)[place];
    });
  }

  /// Calls visit(flat index in one step, flat index in the whole) for one position of an axis of `whole`.
  template <class Visit>
  static void forStep(const Shape& step, const Shape& whole, int axis, int position, Visit visit) {
    forEach(step, [&](Position at, int64_t flat) {
      at.insert(at.begin() + axis, position);
      visit(flat, flatten(at, whole));
    });
  }

  void scanStep(NodeId id, bool isFirst, int position) {
    const Node& node = graph[id];
    Array& y = values[indexOf(id)];
    y.resize(elementCount(node.shape));
    if (node.op == Op::scanState) {
      y = isFirst ? input(node) : values[indexOf(graph.carryOf(id))];
    } else if (node.op == Op::scanCarry) {
      y = input(node, 1);
    } else if (node.op == Op::scanInput) {
      forStep(node.shape, inputShape(node), node.ints[0], position,
              [&](int64_t own, int64_t whole) { y[own] = input(node)[whole]; });
    } else if (node.op == Op::scanOutput) {
      forStep(inputShape(node), node.shape, node.ints[0], position,
              [&](int64_t own, int64_t whole) { y[whole] = input(node)[own]; });
    } else {
      y = compute(node);
    }
  }

  void scan(const Scan& scan, const std::vector<NodeId>& block) {
    for (int i = 0; i < scan.steps; i++) {
      for (const NodeId id : block) scanStep(id, i == 0, scan.reversed ? scan.steps - 1 - i : i);
    }
  }

  Array compute(const Node& node) const {
    Array y(elementCount(node.shape), node.value);
    if (isElementwise(node.op) || node.op == Op::reshape) {
      for (size_t i = 0; i < y.size(); i++) {
        y[i] = arithmetic(node.op, input(node, 0)[i], input(node, 1)[i], input(node, 2)[i]);
      }
    } else if (node.op == Op::iota) {
      forEach(node.shape, [&](const Position& at, int64_t flat) { y[flat] = at[node.ints[0]]; });
    } else if (node.op == Op::contract) {
      contract(node, y);
    } else if (node.op >= Op::reduceSum) {
      reduce(node, y);
    } else if (node.op == Op::concat) {
      concat(node, y);
    } else if (node.op == Op::gather) {
      gather(node, y);
    } else if (node.op == Op::scatterAdd) {
      scatterAdd(node, y);
    } else if (node.op == Op::pad || node.op == Op::fold) {
      scatter(node, y);
    } else if (node.op != Op::constant) {
      view(node, y);
    }
    return y;
  }
};

Array read(const Source& source, const Arrays& arrays) {
  const auto found = arrays.find(source.name);
  require(found != arrays.end(), "every input is given");
  Array values = found->second;
  require(source.growable || std::ssize(values) == elementCount(source.shape), "an input has its shape's size");
  if (source.type == ElementType::uint8) {
    for (double& value : values) value /= 255;
  }
  return values;
}

}  // namespace

void evaluate(const Graph& graph, Arrays& arrays, int step) {
  Evaluator evaluator{graph, std::vector<Array>(graph.size())};
  for (const std::vector<NodeId>& block : graph.blocks(graph.live())) {
    const int id = indexOf(block[0]);
    const Node& node = graph[block[0]];
    if (node.scan) {
      evaluator.scan(node.scan, block);
    } else if (node.op == Op::input) {
      evaluator.values[id] = read(graph.sources()[node.ints[0]], arrays);
    } else {
      evaluator.values[id] = node.op == Op::step ? Array{static_cast<double>(step)} : evaluator.compute(node);
    }
  }
  for (const Sink& sink : graph.sinks()) arrays[sink.name] = evaluator.values[indexOf(sink.value)];
}

}  // namespace hg
