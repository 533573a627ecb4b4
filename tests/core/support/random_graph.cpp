// A graph grows by one move at a time. Moves keep values near 1, so that one tolerance fits all.
#include "support/random_graph.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "base/text.h"
#include "graph/gradients.h"
#include "graph/ops.h"
#include "graph/scan.h"

namespace hg::testing {
namespace {

class Grower {
 public:
  Grower(Graph& graph, int seed, bool large)
      : graph_(graph),
        random_(seed, RandomUse::weights, 0),
        large_(large),
        scans_(seed >= kFirstScanSeed),
        convolutions_(seed >= kFirstConvolutionSeed) {}

  RandomGraph run() {
    static constexpr std::array kMoves = {&Grower::unary,    &Grower::binary,   &Grower::compare,  &Grower::rearrange,
                                          &Grower::cut,      &Grower::widen,    &Grower::join,     &Grower::reduce,
                                          &Grower::multiply, &Grower::multiply, &Grower::convolve, &Grower::pool,
                                          &Grower::look,     &Grower::recur,    &Grower::normalise};
    Value x = convolutions_ ? network() : start();
    std::vector<Value> made;
    for (int moves = convolutions_ ? 0 : 2 + below(6); moves > 0; moves--) {
      if (x.rank() == 0) x = reshape(x, {1});
      const auto move = scans_ && moves % 3 == 2 ? &Grower::recur : kMoves[below(sizeOf(kMoves))];
      Value y = x.rank() > 4 || count(x) > 20000 ? reduce(x) : (this->*move)(x);
      // A value that is used twice decides between storing and recomputing.
      for (const Value earlier : made) {
        if (earlier.shape() == y.shape() && below(2) == 0) y = (y + earlier) * 0.6;
      }
      if (below(5) == 0) graph_.output(cat("inner", moves), y);
      made.push_back(x = y);
    }
    graph_.output("last", x);
    result_.loss = scaled(sumAll(x * data(x.shape())), count(x));
    graph_.output("loss", result_.loss);
    return result_;
  }

 private:
  int below(int bound) { return random_.below(bound); }
  static int count(Value x) { return static_cast<int>(elementCount(x.shape())); }
  static Value scaled(Value sum, int64_t terms) { return sum * (1 / std::sqrt(static_cast<double>(terms))); }
  int size() { return std::array{1, 1, 2, 3, 4, 5, 7, 8, 12, 13, 17}[below(11)]; }
  int largeSize() { return std::array{16, 24, 31, 32, 37, 64, 67, 100}[below(8)]; }

  template <class Draw>
  Value input(Source source, int64_t elements, Draw draw) {
    source.name = cat("x", result_.arrays.size());
    std::vector<double>& values = result_.arrays[source.name];
    for (int64_t i = 0; i < elements; i++) values.push_back(static_cast<float>(draw()));
    return graph_.input(source);
  }
  Value data(const Shape& shape) {
    return input({"", shape}, elementCount(shape), [&] { return (2 * random_.uniform()) - 1; });
  }
  Value wholeNumbers(const Shape& shape, int from, int to) {
    return input({"", shape}, elementCount(shape), [&] { return from + below(to - from); });
  }
  Value weight(const Shape& shape) { return result_.weights.emplace_back(data(shape)); }

  /// A batch from a data set that may be smaller than it, through a table with a row for each step.
  Value batch() {
    const int rows = 1 + below(9);
    const int columns = large_ && below(2) == 0 ? largeSize() : size();
    const bool pixels = below(2) == 0;
    const Value page = input({"", {200, columns}, pixels ? ElementType::uint8 : ElementType::float32, true},
                             int64_t{rows} * columns, [&] { return pixels ? below(256) : random_.uniform(); });
    return gather(page, gather(wholeNumbers({3, size()}, 0, rows), stepIndex(graph_))) * weight({columns});
  }

  /// Rows that run from dense to nearly empty, times a weight that may be too large for a cache.
  Value wideProduct() {
    const bool huge = below(6) == 0;
    const Shape shape = {huge ? 16 + below(3) : largeSize() + below(3), huge ? 331 : largeSize() + 32};
    int drawn = 0;
    const Value sparse = input({"", shape}, elementCount(shape), [&] {
      return below(shape[0]) > 2 * (drawn++ / shape[1]) || below(9) == 0 ? random_.uniform() : 0;
    });
    return scaled(matmul(sparse, weight({shape[1], huge ? 403 : largeSize() + 32})), shape[1]);
  }

  Value start() {
    const int kind = below(large_ ? 9 : 4);
    if (kind == 0) return batch();
    if (kind == 8) return wideProduct();
    if (kind == 4 || kind == 5) return weight({largeSize(), largeSize()});
    if (kind == 6) return weight({std::array{257, 1031, 2304, 4100}[below(4)], 1 + below(4)});
    if (kind == 7) return weight({size(), 9 + below(6), 9 + below(6), 1 + below(8)});
    Shape shape(1 + below(large_ ? 4 : 3));
    for (int& extent : shape) extent = large_ ? size() : 1 + below(5);
    return weight(shape);
  }

  Value unary(Value x) {
    // clang-format off
    switch (below(8)) {
      case 0:  return tanh(x * 1.5);
      case 1:  return sigmoid(x * 3.0);
      case 2:  return exp(tanh(x)) * 0.5;
      case 3:  return log(x * x + 0.3);
      case 4:  return sqrt(x * x + 0.1);
      case 5:  return max(x, 0.0625) - 0.25;
      case 6:  return min(x, 0.375);
      default: return abs(x - 0.125);
    }
    // clang-format on
  }

  Shape someAxesOf(Value x) {
    Shape shape = x.shape();
    for (int& extent : shape) extent = below(3) == 0 ? 1 : extent;
    return shape;
  }

  Value binary(Value x) {
    const Value other = weight(someAxesOf(x));
    return std::array{x + other, other - x, x * other, x / (other * other + 1.0), max(x, other)}[below(5)];
  }

  /// Jumps are taken on whole numbers, where rounding cannot tip them.
  Value compare(Value x) {
    const Value whole = wholeNumbers(someAxesOf(x), -3, 4);
    const Value position = iota(graph_, x.shape(), below(x.rank()));
    const Value condition = std::array{less(whole, position), equal(whole, position), floor(whole * 0.5)}[below(3)];
    return below(2) == 0 ? select(condition, x, x * -0.5) : x * condition;
  }

  Value rearrange(Value x) {
    std::vector<int> order(x.rank());
    std::iota(order.begin(), order.end(), 0);
    random_.shuffle(order);
    const Value turned = permute(x, order);
    return std::array{turned, reshape(x, turned.shape()), reshape(turned, {x.size(0), count(x) / x.size(0)})}[below(3)];
  }

  Value cut(Value x) {
    Shape shape = x.shape();
    std::vector<Stride> strides(shape.size());
    for (size_t axis = 0; axis < shape.size(); axis++) {
      if (below(2) == 0) continue;
      const int start = below(shape[axis]);
      const int step = std::array{1, 1, 2, -1}[below(4)];
      strides[axis] = {start, step};
      shape[axis] = step < 0 ? start + 1 : ceilDiv(shape[axis] - start, step);
    }
    return slice(x, shape, strides);
  }

  Value widen(Value x) {
    Shape shape = x.shape();
    std::vector<Stride> strides(shape.size());
    for (size_t axis = 0; axis < shape.size(); axis++) {
      if (below(2) == 0) continue;
      strides[axis] = {below(5), 1 + below(2)};
      shape[axis] = strides[axis].start + ((shape[axis] - 1) * strides[axis].step) + 1 + below(5);
    }
    return pad(x, shape, strides, below(2) == 0 ? 0 : 0.5F);
  }

  Value join(Value x) {
    const int axis = below(x.rank());
    Shape shape = x.shape();
    shape[axis] = size();
    return concat(std::array{weight(shape), x, tanh(x)}, axis);
  }

  std::vector<int> someAxes(Value x) {
    std::vector<int> axes;
    for (int axis = 0, certain = below(x.rank()); axis < x.rank(); axis++) {
      if (axis == certain || below(3) == 0) axes.push_back(axis);
    }
    return axes;
  }

  Value reduce(Value x) {
    const std::vector<int> axes = someAxes(x);
    const Value sum = reduceSum(x, axes);
    const int terms = count(x) / count(sum);
    if (below(3) == 0) return reduceMax(x + data(x.shape()), axes) * 0.5;
    if (below(3) == 0) return scaled(sum, terms) + (argmax(wholeNumbers(x.shape(), -20, 0), axes) / terms);
    return sum / terms;
  }

  Value normalise(Value x) {
    const std::vector<int> axes = someAxes(x);
    const Value powers = exp(x - stopGradient(reduceMax(x, axes, true)));
    return powers / reduceSum(powers, axes, true);
  }

  /// Each axis is kept, summed or shared as a batch, and the labels come in any order.
  Value multiply(Value x) {
    std::vector<int> sizes = x.shape();
    sizes.push_back(large_ && count(x) > 500 && count(x) < 7000 && x.rank() == 2 && x.size(0) <= 100 ? largeSize()
                                                                                                     : size());
    std::vector<int> other = {x.rank()};
    std::vector<int> result = {x.rank()};
    int64_t terms = 1;
    for (int axis = 0, summed = below(x.rank()); axis < x.rank(); axis++) {
      const int role = axis == summed ? 0 : below(6);
      if (role <= 1) other.insert(other.end() - 1, axis);
      if (role >= 1) result.insert(result.end() - 1, axis);
      if (role == 0) terms *= sizes[axis];
    }
    if (below(2) == 0) random_.shuffle(other);
    if (below(4) == 0) random_.shuffle(result);
    const auto labels = [](const std::vector<int>& axes) {
      std::string text;
      for (const int axis : axes) text += static_cast<char>('a' + axis);
      return text;
    };
    Shape shape;
    for (const int axis : other) shape.push_back(sizes[axis]);
    const std::string own = std::string("abcd").substr(0, x.rank());
    return scaled(contract(cat(own, ",", labels(other), "->", labels(result)), x, weight(shape)), terms);
  }

  Window window(Value x, int axis) {
    Window made{.axis = axis, .taps = 1 + below(3), .stride = 1 + below(2), .dilation = 1 + (below(4) / 3)};
    made.offset = -below(made.taps);
    made.positions = std::max(1, (x.size(axis) / made.stride) - below(2));
    return made;
  }

  Value convolve(Value x) {
    Shape shape = x.shape();
    shape.insert(shape.begin(), 4 - shape.size(), 1);
    x = reshape(x, shape);
    const std::vector<Window> windows = {window(x, 1), window(x, 2)};
    Shape filter = {windows[0].taps, windows[1].taps, shape[3]};
    const int64_t terms = elementCount(filter);
    if (below(3) == 0) return scaled(contract("nhwcyx,yxc->nhwc", unfold(x, windows), weight(filter)), 4);
    filter.push_back(size());
    return scaled(contract("nhwcyx,yxco->nhwo", unfold(x, windows), weight(filter)), terms);
  }

  int channels() { return std::array{13, 16, 20, 24}[below(4)]; }

  /// Plain, strided or transposed, with any padding.
  Value convolveChannels(Value x) {
    const bool isImage = x.rank() == 4;
    const int kind = below(5);
    std::vector<Window> windows;
    Shape filter;
    Shape spread = x.shape();
    for (int axis = 1; axis + 1 < x.rank(); axis++) {
      const int taps = isImage ? std::array{2, 3, 3, 3, 4, 5}[below(6)] : 2 + below(9);
      const int stride = kind < 3 ? 1 : 2 + (isImage && kind == 4 ? 0 : below(3));
      const int dilation = below(4) == 0 ? 2 + below(2) : 1;
      const int positions = kind == 4 ? x.size(axis) : ceilDiv(x.size(axis), stride);
      windows.push_back({axis, positions, taps, stride, dilation, -below(((taps - 1) * dilation) + 1)});
      filter.push_back(taps);
      spread[axis] = (positions * stride) - below(2);
    }
    filter.push_back(x.size(-1));
    const int64_t terms = elementCount(filter);
    filter.push_back(spread.back() = channels());
    if (kind == 4 && count(x) < 4000) {
      const char* formula = isImage ? "nhwo,yxoc->nhwcyx" : "nwo,xoc->nwcx";
      return scaled(fold(contract(formula, x, weight(filter)), spread, windows), terms);
    }
    const Value patches = unfold(x, windows);
    const Value y = scaled(contract(isImage ? "nhwcyx,yxco->nhwo" : "nwcx,xco->nwo", patches, weight(filter)), terms);
    if (below(4) == 0) {
      // A filter's gradient for each example, as a private step takes it.
      const Value each = contract(isImage ? "nhwcyx,nhwo->nyxco" : "nwcx,nwo->nxco", patches, y);
      graph_.output(cat("each", result_.weights.size()), scaled(each, count(y)));
    }
    return y;
  }

  Value network() {
    const int batch = std::array{1, 2, 3, 4, 6}[below(5)];
    Value x = weight(below(3) == 0 ? Shape{batch, 20 + below(60), channels()}
                                   : Shape{batch, 6 + below(7), 6 + below(7), channels()});
    for (int layers = 1 + below(2); layers > 0; layers--) {
      x = convolveChannels(x);
      // The mean over a batch ends a run of blocks.
      if (below(2) == 0) x = x - (reduceSum(x, {0, 1}, true) / (batch * x.size(1)));
      x = below(2) == 0 ? tanh(x) : x * weight({x.size(-1)});
    }
    return x;
  }

  Value pool(Value x) {
    std::vector<Window> windows = {window(x, below(x.rank()))};
    if (windows[0].axis > 0 && below(2) == 0) windows.push_back(window(x, 0));
    const std::vector<int> taps = windows.size() == 1 ? std::vector{-1} : std::vector{-2, -1};
    if (below(3) == 0) return fold(tanh(unfold(x, windows)), x.shape(), windows) * 0.3;
    return below(2) == 0 ? reduceMax(unfold(x + data(x.shape()), windows, -2), taps)
                         : reduceSum(unfold(x, windows), taps) * 0.3;
  }

  Value look(Value x) {
    if (below(2) == 0) return gather(x, wholeNumbers({size()}, -1, x.size(0) + 1));
    const int rows = x.size(0) % 2 == 0 ? 5 : 19;
    return scatterAdd(x, wholeNumbers({x.size(0)}, -1, rows + 1), rows) * (1.0 / x.size(0));
  }

  /// The next value of a state, by way of a weight that the scan captures.
  Value mix(Value state) {
    const int kind = state.rank() == 0 ? 0 : below(5);
    if (kind == 0) return state * weight(someAxesOf(state));
    if (kind == 1) return normalise(state * 2.0) + weight(state.shape());
    if (kind == 2 && count(state) < 300) return unary(state);
    const int columns = state.size(-1);
    if (columns > 100) return state * 0.5;
    return scaled(matmul(state, weight({columns, columns})), columns);
  }

  /// One or two states, which may trade places, and any of the ways in and out.
  Value recur(Value x) {
    const int axis = below(x.rank());
    const int steps = std::min(x.size(axis), 40);
    const Scan scan = beginScan(graph_, steps, below(2) == 0);
    Value input = scanInput(scan, slice(x, axis, 0, steps), axis);
    const Shape shape = input.shape();
    if (below(4) == 0) {
      Shape table = shape;
      table.insert(table.begin(), 3);
      input = input + gather(weight(table), scanInput(scan, wholeNumbers({steps}, 0, 3), 0));
    }
    const auto initial = [&] { return below(2) == 0 ? weight(shape) : constant(graph_, 0, shape); };
    const Value first = scanState(scan, initial());
    const Value second = scanState(scan, below(4) == 0 ? pick(x, axis, 0) : initial());
    const Value gate = sigmoid(input + mix(first));
    Value next = tanh((gate * second) + (input * 0.5) + (gate * 0.25));
    if (below(3) == 0) {
      next = select(less(scanInput(scan, iota(graph_, {steps}, 0), 0), wholeNumbers(shape, 0, steps + 1)), next, first);
    }
    const Value last = scanCarry(scan, first, next);
    const Value other = scanCarry(scan, second, std::array{first, next, second, gate, weight(shape)}[below(5)]);
    if (below(4) == 0) return (last + other) * 0.6;
    const Value all = scanOutput(scan, std::array{next, next, first, gate}[below(4)], below(sizeOf(shape) + 1));
    return below(2) == 0 ? all : all * scaled(sumAll(last * data(shape)), count(last));
  }

  Graph& graph_;
  Random random_;
  bool large_;
  bool scans_;
  bool convolutions_;
  RandomGraph result_;
};

}  // namespace

RandomGraph randomGraph(Graph& graph, int seed, bool large) { return Grower(graph, seed, large).run(); }

void addUpdates(Graph& graph, const RandomGraph& random) {
  const std::vector<Value> slopes = gradients(random.loss, random.weights);
  for (size_t i = 0; i < slopes.size(); i++) {
    const Value weight = random.weights[i];
    const std::string name = graph.sources()[weight.node().ints[0]].name;
    // Scaled up, so that the absolute part of the tolerance hides nothing.
    graph.output(name + ".gradient", slopes[i] * 8.0);
    // A reversed read cannot be an update in place.
    std::vector<Stride> reversed;
    for (const int size : weight.shape()) reversed.push_back({size - 1, -1});
    graph.output(name, (i % 3 == 2 ? slice(weight, weight.shape(), reversed) : weight) - (slopes[i] * 0.25));
  }
}

}  // namespace hg::testing
