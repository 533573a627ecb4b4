#include "data/series/ridge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/shape.h"

namespace hg::series {
namespace {

using Vector = std::vector<double>;

constexpr int kMostFeatures = 240;
constexpr int kMostWindows = 4000;
constexpr int kFolds = 5;
constexpr int kWindowsInSlice = 128;
constexpr std::array kPenalties = {30'000.0, 3000.0, 1000.0, 300.0, 100.0, 30.0, 10.0, 3.0, 1.0, 0.1};

struct Feature {
  /// In a flat window.
  int position;
  /// The prior variance of its weight.
  double prior;
};

/// The target's changes at every step, and as many of the latest steps of the other columns as there is room for. One
/// step of the target's level or of a cycle says all that the others do.
std::vector<Feature> featuresOf(const Preprocessing& preprocessing) {
  const std::vector<Channel>& channels = preprocessing.channels;
  const int window = preprocessing.plan.window;
  const int others = static_cast<int>(std::ranges::count_if(channels, &Channel::column));
  const int room = kMostFeatures - window - (sizeOf(channels) - others);
  if (room < others) return {};
  std::vector<Feature> features;
  for (int c = 0; c < sizeOf(channels); ++c) {
    const bool isOther = channels[c].column > 0;
    const bool isChange = channels[c].kind == Channel::Kind::change;
    const int lags = isOther ? std::min(window, room / others) : isChange ? window : 1;
    for (int lag = 0; lag < lags; ++lag) {
      features.push_back({((window - 1 - lag) * sizeOf(channels)) + c, isOther    ? 1.0 / (1 + lag)
                                                                       : isChange ? 1.0
                                                                                  : 4.0});
    }
  }
  return features;
}

/// The sums of products over some windows, of a 1 and the features with themselves (the lower triangle) and the
/// targets.
struct Moments {
  int size;
  Vector gram;
  /// [outputs, size]
  Vector cross;

  Moments(int size, int outputs) : size(size), gram(size_t{1} * size * size), cross(size_t{1} * size * outputs) {}

  void add(const double* x, std::span<const float> y) {
    for (int i = 0; i < size; ++i) {
      double* row = &gram[size_t{1} * i * size];
      for (int j = 0; j <= i; ++j) row[j] += x[i] * x[j];
    }
    for (double* row = cross.data(); const float target : y) {
      for (int j = 0; j < size; ++j) *row++ += target * x[j];
    }
  }

  void add(const Moments& other, double sign) {
    for (size_t i = 0; i < gram.size(); ++i) gram[i] += sign * other.gram[i];
    for (size_t i = 0; i < cross.size(); ++i) cross[i] += sign * other.cross[i];
  }
};

double dot(const double* a, const double* b, int size) {
  double sum = 0;
  for (int i = 0; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

/// The weights, as [outputs, size], by Cholesky's factorisation.
Vector solve(Moments moments, const Vector& penalties, double strength) {
  auto& [size, gram, cross] = moments;
  const auto rowOf = [&](int i) { return &gram[size_t{1} * i * size]; };
  for (int i = 0; i < size; ++i) {
    double* row = rowOf(i);
    for (int j = 0; j < i; ++j) row[j] = (row[j] - dot(row, rowOf(j), j)) / rowOf(j)[j];
    row[i] = std::sqrt(std::max(row[i] + (strength * penalties[i]) - dot(row, row, i), 1e-9));
  }
  for (double* w = cross.data(); w < cross.data() + cross.size(); w += size) {
    for (int i = 0; i < size; ++i) w[i] = (w[i] - dot(rowOf(i), w, i)) / rowOf(i)[i];
    for (int i = size - 1; i >= 0; --i) {
      const double* row = rowOf(i);
      w[i] /= row[i];
      for (int j = 0; j < i; ++j) w[j] -= row[j] * w[i];
    }
  }
  return cross;
}

/// The squared error of some weights on the windows of these moments, less that of no weights.
double errorOf(const Moments& moments, const Vector& weights) {
  double error = -2 * dot(weights.data(), moments.cross.data(), sizeOf(weights));
  for (const double* w = weights.data(); w < weights.data() + weights.size(); w += moments.size) {
    for (int i = 0; i < moments.size; ++i) {
      const double* row = &moments.gram[size_t{1} * i * moments.size];
      error += w[i] * ((2 * dot(row, w, i)) + (row[i] * w[i]));
    }
  }
  return error;
}

}  // namespace

void LinearStart::declare(Fields& f) {
  f.add("weights", weights);
  f.add("bias", bias);
}

data::Steps fitLinearStart(const Encoder& encoder, std::span<const int> ends, std::optional<LinearStart>& start) {
  const std::vector<Feature> features = featuresOf(encoder.preprocessing);
  const int width = encoder.preprocessing.plan.window * sizeOf(encoder.preprocessing.channels);
  if (features.empty() || sizeOf(ends) > std::min(kMostWindows, 30 * width)) co_return;
  const int size = 1 + sizeOf(features);
  const int outputs = encoder.horizon();

  // Each fold is a stretch of time, since neighbouring windows overlap, and so do recordings of one period.
  std::vector<int> inTime(ends.begin(), ends.end());
  std::ranges::stable_sort(inTime, {}, [&](int end) { return encoder.series.line.times[end]; });
  std::vector<Moments> folds(kFolds, Moments(size, outputs));
  Vector x(size, 1);
  for (int first = 0; first < sizeOf(inTime); first += kWindowsInSlice) {
    const auto some = std::span(inTime).subspan(first, std::min(kWindowsInSlice, sizeOf(inTime) - first));
    const std::vector<float> inputs = encoder.cut(some).x;
    const std::vector<float> targets = encoder.targets(some);
    for (size_t i = 0; i < some.size(); ++i) {
      for (int j = 1; j < size; ++j) x[j] = inputs[(i * width) + features[j - 1].position];
      folds[(first + i) * kFolds / inTime.size()].add(x.data(), std::span(targets).subspan(i * outputs, outputs));
    }
    co_yield {};
  }
  Moments all(size, outputs);
  for (const Moments& fold : folds) all.add(fold, 1);
  Vector penalties{0};
  for (const Feature& feature : features) penalties.push_back(1 / feature.prior);

  std::array<double, kPenalties.size()> errors{};
  for (const Moments& fold : folds) {
    Moments rest = all;
    rest.add(fold, -1);
    for (size_t i = 0; i < kPenalties.size(); ++i) {
      errors[i] += errorOf(fold, solve(rest, penalties, kPenalties[i]));
      co_yield {};
    }
  }
  const Vector weights = solve(all, penalties, kPenalties[std::ranges::min_element(errors) - errors.begin()]);
  start = {Vector(size_t{1} * outputs * width)};
  for (size_t k = 0; k < static_cast<size_t>(outputs); ++k) {
    start->bias.push_back(weights[k * size]);
    for (int j = 1; j < size; ++j) start->weights[(k * width) + features[j - 1].position] = weights[(k * size) + j];
  }
}

LinearStart driftStart(const Encoder& encoder, std::span<const int> steps) {
  const Preprocessing& preprocessing = encoder.preprocessing;
  const StepColumn& target = encoder.target();
  const int lag = preprocessing.season ? preprocessing.season->steps : 1;
  Vector slopes;
  for (const int step : steps) {
    if (encoder.series.line.depths[step] < lag) continue;
    slopes.push_back((target.values[step] - target.values[step - lag]) / (lag * target.spreadAt(step)));
  }
  const data::NumberStatistics slope = data::statisticsOf(slopes);
  const double chance =
      slope.count > 2 && slope.mean != 0 ? std::pow(slope.deviation / slope.mean, 2) / slope.count : 1;
  const double drift = slope.mean * std::max(0.0, 1 - chance) / preprocessing.change.scale;

  // On a ramp, an anchor's value is the step that it stands for.
  const int window = preprocessing.plan.window;
  Vector ramp;
  for (int step = 1 - window; step <= 0; ++step) ramp.push_back(step);
  LinearStart start{Vector(size_t{1} * encoder.horizon() * window * preprocessing.channels.size())};
  for (int ahead = 1; ahead <= encoder.horizon(); ++ahead)
    start.bias.push_back(drift * (ahead - anchorOf(preprocessing.season, ramp, ahead)));
  return start;
}

}  // namespace hg::series
