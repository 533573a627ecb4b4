// A convolution over a spread input is several small ones, one for each phase of its output, which multiply no zeros.
#include "compile/convolution.h"

#include <algorithm>
#include <numeric>

#include "compile/prepare.h"
#include "compile/split.h"
#include "compile/winograd.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// Takes a padding with zeros into the windows, if it touches only their axes.
bool absorbPadding(WindowProduct& product) {
  const Node& pad = product.input.value.node();
  if (pad.op != Op::pad || pad.value != 0) return false;
  const Value inner = product.input.value.input(0);
  Shape shape = inner.shape();
  for (const WindowProduct::Axis& axis : product.axes) shape[axis.window.axis] = pad.shape[axis.window.axis];
  if (shape != pad.shape) return false;
  for (const Stride& stride : pad.strides) {
    if (stride.step < 1) return false;
  }
  for (WindowProduct::Axis& axis : product.axes) {
    axis.window.offset -= pad.strides[axis.window.axis].start * axis.spread;
    axis.spread *= pad.strides[axis.window.axis].step;
  }
  product.input.value = inner;
  return true;
}

/// It has no axes unless this operand is the windows of a convolution, or of its filter's gradient, with a stride of 1.
WindowProduct windowProduct(Graph& graph, const Node& node, int side) {
  const Labelled windows = operandOf(graph, node, side);
  if (windows.value.node().op != Op::unfold) return {};
  const Value input = windows.value.input(0);
  WindowProduct product{
      {input, windows.labels.substr(0, input.rank())}, {}, operandOf(graph, node, 1 - side), node.labels[2]};
  product.isFilterGradient = !product.other.has(windows.labels.back());
  product.isForward = graph.sectionOf(windows.value.id()) == 0;
  for (const Window& window : windows.value.node().windows) {
    const char position = windows.labels[window.axis];
    const char tap = windows.labels[input.rank() + product.axes.size()];
    const char summed = product.isFilterGradient ? position : tap;
    const char kept = product.isFilterGradient ? tap : position;
    if (window.stride != 1 || product.result.contains(summed) || product.other.has(kept)) return {};
    product.axes.push_back({position, tap, window});
  }
  while (absorbPadding(product)) continue;
  return product;
}

/// Neighbouring phases that read the same windows of the input. Each takes the taps after those of the one before.
struct PhaseRun {
  int phases = 1;
  int firstTap = 0;
  int taps = 0;
  int offset = 0;
};

/// Output position spread * i + phase meets an element of the input only at every `tapStep`-th tap.
std::vector<PhaseRun> phaseRuns(const WindowProduct::Axis& axis, int tapStep) {
  const Window& window = axis.window;
  std::vector<PhaseRun> runs;
  for (int phase = 0; phase < axis.spread; phase++) {
    PhaseRun run;
    for (int tap = 0; tap < std::min(window.taps, tapStep); tap++) {
      const int place = phase + (tap * window.dilation) + window.offset;
      if (place % axis.spread == 0) run = {1, tap, ceilDiv(window.taps - tap, tapStep), place / axis.spread};
    }
    const bool continues = !runs.empty() && runs.back().taps == run.taps && runs.back().offset == run.offset &&
                           (run.taps == 0 || runs.back().firstTap + runs.back().phases == run.firstTap);
    if (continues) {
      runs.back().phases++;
    } else {
      runs.push_back(run);
    }
  }
  return runs;
}

/// Goes through the axes from `index` on. The input is padded for all the phases at once.
class PhaseSplitter {
 public:
  PhaseSplitter(const WindowProduct& product, const Target& target) : product_(product), target_(target) {}

  Value run() {
    constexpr size_t kMostRuns = 3;
    for (WindowProduct::Axis& axis : product_.axes) {
      Window& window = axis.window;
      const int divisor = std::gcd(axis.spread, window.dilation);
      const std::vector<PhaseRun> runs = phaseRuns(axis, axis.spread / divisor);
      if (runs.size() > kMostRuns) return {};
      int first = 0;
      int last = 0;
      for (const PhaseRun& run : runs) {
        const int end = run.offset + (std::max(run.taps - 1, 0) * (window.dilation / divisor));
        first = std::min(first, std::min(run.offset, end));
        last = std::max(last, std::max(run.offset, end));
      }
      const int positions = ceilDiv(window.positions, axis.spread);
      product_.input = product_.input.range(axis.position, {first, 1}, positions + last - first);
      starts_.push_back(first);
    }
    return overPhases(0, product_.input, product_.other, product_.result, shapeOfResult()).value;
  }

 private:
  Shape shapeOfResult() const {
    Shape shape;
    for (const char label : product_.result)
      shape.push_back((product_.input.has(label) ? product_.input : product_.other).size(label));
    for (const WindowProduct::Axis& axis : product_.axes)
      shape[product_.result.find(axis.position)] = axis.window.positions;
    return shape;
  }

  Labelled overPhases(int index, const Labelled& input, const Labelled& filter, std::string result, Shape shape) {
    if (index == sizeOf(product_.axes)) return splitProduct(input, filter, result, target_);
    const WindowProduct::Axis& axis = product_.axes[index];
    const int divisor = std::gcd(axis.spread, axis.window.dilation);
    const int positions = ceilDiv(axis.window.positions, axis.spread);
    const auto phase = static_cast<char>('0' + index);
    const auto at = static_cast<int>(result.find(axis.position));
    result.insert(at + 1, 1, phase);
    shape.insert(shape.begin() + at, positions);

    std::vector<Labelled> parts;
    for (const PhaseRun& run : phaseRuns(axis, axis.spread / divisor)) {
      shape[at + 1] = run.phases;
      if (run.taps == 0) {
        parts.push_back({constant(*input.value.graph(), 0, shape), result});
        continue;
      }
      Labelled taps =
          filter.unfolded(axis.tap, phase, {0, run.taps, run.phases, axis.spread / divisor, 1, run.firstTap});
      taps = taps.as(phase + filter.labels);
      const Window window{0, positions, run.taps, 1, axis.window.dilation / divisor, run.offset - starts_[index]};
      parts.push_back(overPhases(index + 1, input.unfolded(axis.position, axis.tap, window), taps, result, shape));
    }
    return concat(parts, phase).merged(axis.position, 2).range(axis.position, {}, axis.window.positions);
  }

  WindowProduct product_;
  const Target& target_;
  /// For each axis, the position of the input at which its padded copy starts.
  std::vector<int> starts_;
};

/// A transposed convolution's filter gradient sums over the input's own elements, against strided windows of the
/// output's gradient.
Value withoutSpreading(const WindowProduct& product, const Target& target) {
  Labelled other = product.other;
  std::vector<Window> windows;
  for (const WindowProduct::Axis& axis : product.axes) {
    const Window& own = axis.window;
    windows.push_back({other.axis(axis.position), product.input.size(axis.position), own.taps, axis.spread,
                       -own.dilation, -own.offset});
    other.labels += axis.tap;
  }
  other.value = unfoldInside(other.value, windows, 0);
  return splitProduct(product.input, other, product.result, target).value;
}

}  // namespace

Value rewriteConvolution(Graph& graph, const Node& node, const Target& target) {
  for (int side = 0; side < 2; side++) {
    const WindowProduct product = windowProduct(graph, node, side);
    if (product.axes.empty()) continue;
    int spread = 1;
    for (const WindowProduct::Axis& axis : product.axes) spread *= axis.spread;
    if (spread == 1) return byWinograd(product, target);
    if (product.isFilterGradient) return withoutSpreading(product, target);
    // Each phase is a call of its own.
    const int64_t work = elementCount(node.shape) * elementCount(reducedSizes(graph, node));
    if (work > 8 * callCost(target)) return PhaseSplitter(product, target).run();
  }
  return {};
}

}  // namespace hg
