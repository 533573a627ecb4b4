// Taps and tiles are read as polynomials, and evaluated at 0, a, -a, b, -b and infinity. Each transform goes along one
// axis at a time, as elementwise nodes that are stacked, so it needs no primitive of its own.
#include "compile/winograd.h"

#include <array>
#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "compile/split.h"
#include "graph/ops.h"

namespace hg {
namespace {

constexpr int kPoints = 6;
/// a and b. Points on both sides of 1 round several times less than the usual 1 and 2 (Barabasz et al., 2020).
constexpr std::array kRoots{0.625, 1.5};

using Values = std::vector<Value>;

/// The sum of every other coefficient from `first` on, times the powers of `square`.
Value everyOther(const Values& coefficients, int first, double square) {
  const Value own = coefficients[first];
  return first + 2 < sizeOf(coefficients) ? (everyOther(coefficients, first + 2, square) * square) + own : own;
}

/// A polynomial's values at the points.
Values evaluated(const Values& coefficients) {
  Values values{coefficients[0]};
  for (const double root : kRoots) {
    const Value even = everyOther(coefficients, 0, root * root);
    const Value odd = everyOther(coefficients, 1, root * root);
    for (const double point : {root, -root}) values.push_back((odd * point) + even);
  }
  values.push_back(coefficients.back());
  return values;
}

/// The transpose of evaluated(), for `count` coefficients.
Values gathered(const Values& values, int count) {
  Values sums;
  for (int power = 0; power < count; power++) {
    Value sum = power == 0 ? values[0] : (power + 1 == count ? values[kPoints - 1] : Value{});
    for (int i = 0; i < 2; i++) {
      const Value pair = binary(power % 2 == 0 ? Op::add : Op::sub, values[(2 * i) + 1], values[(2 * i) + 2]);
      double factor = 1;
      for (int k = 0; k < power; k++) factor *= kRoots[i];
      sum = sum ? (pair * factor) + sum : pair * factor;
    }
    sums.push_back(sum);
  }
  return sums;
}

/// A window of zeros in a tile that has other values gives rounding noise, which would open a ReLU. This restores the
/// zero, where an output is within that noise of it.
Values withoutNoise(Values outputs, const Values& sums) {
  constexpr double kNoise = 0x1p-18;
  const auto square = [](Value x) { return x * x; };
  Value noise = square(sums[1] * kNoise);
  for (int point = 2; point < kPoints - 1; point++) noise = square(sums[point] * kNoise) + noise;
  for (Value& output : outputs) output = select(less(square(output), noise), 0, output);
  return outputs;
}

/// Divides by the denominators of Lagrange's polynomials. That falls to the filter, which is the smallest tensor.
Values normalised(Values values) {
  const double a = kRoots[0] * kRoots[0];
  const double b = kRoots[1] * kRoots[1];
  const std::array denominators{a * b, 2 * a * (a - b), 2 * b * (b - a)};
  for (int point = 0; point < kPoints - 1; point++) values[point] = values[point] * (1 / denominators[(point + 1) / 2]);
  return values;
}

/// A tile of the input times the numerators of Lagrange's polynomials.
Values interpolated(const Values& x) {
  const double a = kRoots[0] * kRoots[0];
  const double b = kRoots[1] * kRoots[1];
  const auto outer = [&](int i) { return (x[i] * (a * b)) + ((x[i + 2] * -(a + b)) + x[i + 4]); };
  Values values{outer(0)};
  for (int i = 0; i < 2; i++) {
    const double other = i == 0 ? b : a;
    const Value even = (x[2] * -other) + x[4];
    const Value odd = (x[1] * -other) + x[3];
    for (const double point : {kRoots[i], -kRoots[i]}) values.push_back((odd * point) + even);
  }
  values.push_back(outer(1));
  return values;
}

/// How one axis is tiled. A long filter is cut into chunks, which are summed like channels. A dilated one is a plain
/// one on each of `dilation` interleaved sequences.
struct Tiling {
  Window window;
  int chunks = 1;
  int taps = 1;
  int outputs = 1;
  int dilation = 1;
  int tiles = 1;

  // Labels. `tile` and `tap` are also those of the positions and of the whole filter.
  char tile = 0;
  char output = 0;
  char sequence = 0;
  char point = 0;
  char chunk = 0;
  char tap = 0;

  Tiling(const Window& given, const char* labels)
      : window(given),
        chunks(given.taps == kPoints - 1 ? 1 : ceilDiv(given.taps, given.taps % 3 == 0 ? 3 : 4)),
        taps(ceilDiv(given.taps, chunks)),
        outputs(kPoints + 1 - taps),
        dilation(std::abs(given.dilation)),
        tiles(ceilDiv(given.positions, outputs * dilation)),
        tile(labels[0]),
        output(labels[1]),
        sequence(labels[2]),
        point(labels[3]),
        chunk(labels[4]),
        tap(labels[5]) {}

  /// A window that runs backwards is the same as one that runs forwards over the reversed filter.
  int offset() const { return window.offset + std::min(0, (window.taps - 1) * window.dilation); }
  Stride tapOrder() const { return window.dilation < 0 ? Stride{window.taps - 1, -1} : Stride{}; }
};

/// Labels: g for groups of examples, n for the examples of a group, c for the input's channels and o for the output's.
/// A transformed tensor is [g, points..., n, tiles..., channels], so each product reads a run of its own.
class Winograd {
 public:
  Winograd(const WindowProduct& product, const Target& target) : target_(target) {
    static constexpr std::array kLabels{"hiduJy", "wjevKx"};
    const std::string& given = product.input.labels;
    std::string renamed = "g";
    for (const WindowProduct::Axis& axis : product.axes) {
      const Tiling& tiling = tilings_.emplace_back(axis.window, kLabels[tilings_.size()]);
      renamed += tiling.tile;
      points_ += tiling.point;
      chunks_ += tiling.chunk;
      tiles_ += cat(tiling.tile, tiling.sequence);
    }
    renamed += 'c';
    const auto rename = [&](std::string labels) {
      for (char& label : labels) {
        char own = given.contains(label) ? renamed[given.find(label)] : 'o';
        for (size_t i = 0; i < tilings_.size(); i++) own = label == product.axes[i].tap ? tilings_[i].tap : own;
        label = own;
      }
      return labels;
    };
    input_ = {product.input.value, renamed};
    other_ = {product.other.value, rename(product.other.labels)};
    result_ = rename(product.result);
    isFilterGradient_ = product.isFilterGradient;
    isForward_ = product.isForward;
  }

  Value run() {
    // Grouped convolutions have one more label, and depthwise ones one fewer.
    const std::string& filter = isFilterGradient_ ? result_ : other_.labels;
    const std::string& output = isFilterGradient_ ? other_.labels : result_;
    const bool isPerExample = isFilterGradient_ && filter.contains('g');
    if (output != input_.labels.substr(0, tilings_.size() + 1) + 'o' || !filter.contains('c') ||
        !filter.contains('o') || filter.size() != tilings_.size() + (isPerExample ? 3 : 2) || !pays(isPerExample)) {
      return {};
    }
    // A group has tiles enough to be worth reading the filter for.
    constexpr int kEnoughTiles = 48;
    const int examples = input_.size('g');
    while (!isPerExample && group_ < examples && (examples % group_ != 0 || group_ * tileCount() < kEnoughTiles))
      group_++;
    return isFilterGradient_ ? filterGradient(isPerExample).as(result_).value : convolution().value;
  }

 private:
  int64_t tileCount() const {
    int64_t count = 1;
    for (const Tiling& tiling : tilings_) count *= int64_t{tiling.tiles} * tiling.dilation;
    return count;
  }

  /// Costs count multiply-adds.
  bool pays(bool isPerExample) const {
    constexpr int kLeastChannels = 8;
    const double reads = input_.size('c');
    const double writes = other_.size('o');
    const double examples = input_.size('g');
    double direct = examples * reads * writes;
    double points = 1;
    double chunks = 1;
    for (const Tiling& tiling : tilings_) {
      if (tiling.window.taps == 1) return false;
      direct *= static_cast<double>(tiling.window.positions) * tiling.window.taps;
      points *= kPoints;
      chunks *= tiling.chunks;
    }
    // Each chunk has a transform of the whole input, which for a long filter takes too much memory.
    constexpr int kMostChunks = 4;
    if (chunks > kMostChunks) return false;
    const double perElement = 3 + (3.0 * sizeOf(tilings_));
    const double perTile = (chunks * reads * writes) + (perElement * ((chunks * reads) + writes));
    const double filters = 2 * perElement * chunks * reads * writes * (isPerExample ? examples : 1);
    const double cost = points * ((examples * static_cast<double>(tileCount()) * perTile) + filters);
    // No transformed tensor may come near the limit of a buffer.
    const double rows = std::max(examples * static_cast<double>(tileCount()), writes * (isPerExample ? examples : 1));
    const double rowBytes = 4 * points * std::max(chunks * reads, writes);
    // A step holds several at once, and blocks of the batch cannot make them smaller than one example's.
    const double room = rowBytes * std::max(2 * rows, 8 * static_cast<double>(tileCount()));
    return std::min(reads, writes) >= kLeastChannels && room < static_cast<double>(target_.maxBufferBytes) &&
           cost + (64.0 * static_cast<double>(callCost(target_))) < 0.85 * direct;
  }

  /// Replaces the parts by `transform` of them, stacked after the axis `after`.
  template <class Transform>
  static Labelled transformed(std::vector<Labelled> parts, char label, char after, Transform transform) {
    Values values;
    for (const Labelled& part : parts) values.push_back(part.value);
    const std::string labels = parts[0].labels;
    parts.clear();
    for (const Value value : transform(values)) parts.push_back({value, labels});
    return stack(parts, label, after);
  }

  /// The axis after which that of a tiling's points goes.
  char before(const Tiling& tiling) const { return &tiling == tilings_.data() ? 'g' : points_[0]; }
  Labelled withTilesMerged(const Labelled& x) const { return x.merged('n', 1 + sizeOf(tiles_)); }

  /// [g, points..., n, chunks..., c], where n counts all the tiles of a group.
  Labelled inputTiles() const {
    Labelled x = input_;
    for (const Tiling& t : tilings_) {
      x = x.range(t.tile, {t.offset(), 1}, ((t.tiles * t.outputs) + (t.chunks * t.taps) - 1) * t.dilation);
    }
    x = x.stored().split('g', 'n', group_);
    for (const Tiling& t : tilings_) {
      const int length = (t.tiles * t.outputs) + t.taps - 1;
      x = x.split(t.tile, t.sequence, t.dilation);
      std::string order = x.labels;
      order.insert(order.end() - 1, t.chunk);
      x = x.unfolded(t.tile, t.chunk, {0, length, t.chunks, 1, t.taps}).as(order);
      std::vector<Labelled> parts;
      for (int i = 0; i < kPoints; i++) parts.push_back(x.range(t.tile, {i, t.outputs}, t.tiles));
      x = transformed(parts, t.point, before(t), interpolated).stored();
    }
    return withTilesMerged(x);
  }

  Labelled convolution() const {
    // Its leading axis of one is where the stacks begin.
    Labelled filter = other_.as(cat(tilings_.size() == 1 ? "y" : "yx", "co"));
    Shape shape = filter.value.shape();
    shape.insert(shape.begin(), 1);
    filter = {reshape(filter.value, shape), 'g' + filter.labels};
    for (const Tiling& t : tilings_) {
      filter = filter.range(t.tap, t.tapOrder(), t.window.taps).split(t.tap, t.output, t.taps);
      filter.labels[filter.axis(t.tap)] = t.chunk;
    }
    for (const Tiling& t : tilings_) {
      if (&t != tilings_.data()) filter = filter.stored();
      filter = transformed(filter.along(t.output), t.point, before(t),
                           [](const Values& taps) { return normalised(evaluated(taps)); });
    }

    Labelled y = splitProduct(inputTiles(), filter.along('g')[0], cat("g", points_, "no"), target_);
    for (auto t = tilings_.rbegin(); t != tilings_.rend(); ++t) {
      y = y.split('n', t->sequence, t->dilation).split('n', t->tile, t->tiles);
    }
    for (const Tiling& t : tilings_) {
      if (&t != tilings_.data()) y = y.stored();
      y = transformed(y.along(t.point), t.output, t.tile, [&](const Values& sums) {
        const Values outputs = gathered(sums, t.outputs);
        return isForward_ ? withoutNoise(outputs, sums) : outputs;
      });
    }
    // In the output's own shape, the last transform shares a kernel with what follows it.
    if (tilings_.back().dilation > 1) y = y.stored();
    for (const Tiling& t : tilings_) y = y.merged(t.tile, 3);
    y = y.merged('g', 2);
    if (tilings_.back().dilation == 1) y = y.stored();
    for (const Tiling& t : tilings_) y = y.range(t.tile, {}, t.window.positions);
    return y;
  }

  Labelled filterGradient(bool isPerExample) const {
    Labelled dy = other_;
    for (const Tiling& t : tilings_) dy = dy.range(t.tile, {}, t.tiles * t.outputs * t.dilation);
    dy = dy.split('g', 'n', group_);
    for (const Tiling& t : tilings_) {
      if (&t != tilings_.data()) dy = dy.stored();
      dy = dy.split(t.tile, t.sequence, t.dilation).split(t.tile, t.output, t.outputs);
      dy = transformed(dy.along(t.output), t.point, before(t), evaluated);
    }

    const std::string labels = cat(isPerExample ? "g" : "", points_, chunks_, "co");
    Labelled sums = splitProduct(inputTiles(), withTilesMerged(dy), labels, target_);
    for (const Tiling& t : tilings_) {
      if (&t != tilings_.data()) sums = sums.stored();
      sums = transformed(sums.along(t.point), t.tap, t.chunk,
                         [&](const Values& values) { return gathered(normalised(values), t.taps); });
      sums = sums.merged(t.chunk, 2).range(t.chunk, t.tapOrder(), t.window.taps);
      sums.labels[sums.axis(t.chunk)] = t.tap;
    }
    return sums;
  }

  const Target& target_;
  std::vector<Tiling> tilings_;
  /// The labels that the tilings have, in their order.
  std::string points_;
  std::string chunks_;
  std::string tiles_;
  Labelled input_;
  Labelled other_;
  std::string result_;
  bool isFilterGradient_ = false;
  bool isForward_ = true;
  int group_ = 1;
};

}  // namespace

Value byWinograd(const WindowProduct& product, const Target& target) {
  // A fragment cannot share a transform's terms among its results, and half floats are too coarse for them. A real GPU
  // is short of dispatches and bandwidth before it is short of multiplications.
  const bool isCpu = target.backend == Backend::wasm || (target.backend == Backend::webgpu && target.software);
  if (!isCpu || target.halfStorage || !target.tiling) return {};
  const int axes = sizeOf(product.axes);
  if (axes > 2 || product.input.value.rank() != axes + 2) return {};
  for (int i = 0; i < axes; i++) {
    if (product.axes[i].window.axis != i + 1) return {};
  }
  return Winograd(product, target).run();
}

}  // namespace hg
