#include "data/score/linear.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/shape.h"
#include "data/split/rows.h"

namespace hg::score {
namespace {

constexpr int64_t kMaxWeights = 1 << 18;
constexpr int kMaxSampleRows = 50'000;
constexpr int kMaxSampleValues = 1 << 23;
constexpr size_t kMemory = 10;
constexpr double kFlatGradient = 1e-4;
/// A fit measures between these many points, and within them stops at kMaxWork multiplications.
constexpr int kMinTrials = 25;
constexpr int kMaxTrials = 300;
constexpr double kMaxWork = 0x1p32;

// The core is compiled for size, so these two are unrolled by hand.
template <class T>
double dot(const double* a, const T* b, size_t size) {
  double even = 0;
  double odd = 0;
  for (; size >= 4; size -= 4, a += 4, b += 4) {
    even += (a[0] * b[0]) + (a[2] * b[2]);
    odd += (a[1] * b[1]) + (a[3] * b[3]);
  }
  for (size_t i = 0; i < size; ++i) even += a[i] * b[i];
  return even + odd;
}

double dot(const std::vector<double>& a, const std::vector<double>& b) { return dot(a.data(), b.data(), a.size()); }

template <class T>
void addScaled(double* sum, double factor, const T* values, size_t size) {
  for (; size >= 4; size -= 4, sum += 4, values += 4) {
    sum[0] += factor * values[0];
    sum[1] += factor * values[1];
    sum[2] += factor * values[2];
    sum[3] += factor * values[3];
  }
  for (size_t i = 0; i < size; ++i) sum[i] += factor * values[i];
}

void addScaled(std::vector<double>& sum, double factor, const std::vector<double>& values) {
  addScaled(sum.data(), factor, values.data(), sum.size());
}

void softmax(std::span<double> values) {
  const double most = std::ranges::max(values);
  double sum = 0;
  for (double& value : values) sum += value = std::exp(value - most);
  for (double& value : values) value /= sum;
}

}  // namespace

std::vector<double> Linear::predict(std::span<const float> x) const {
  const size_t outputs = bias.size();
  const size_t features = weights.size() / outputs;
  std::vector<double> answers(x.size() / features * outputs);
  for (size_t row = 0; row * features < x.size(); ++row) {
    const std::span<double> answer(&answers[row * outputs], outputs);
    for (size_t k = 0; k < outputs; ++k)
      answer[k] = bias[k] + dot(&weights[k * features], &x[row * features], features);
    if (isClassifier) softmax(answer);
  }
  return answers;
}

std::vector<int> linearSample(int rows, int features, int outputs) {
  if (int64_t{features} * outputs > kMaxWeights) return {};
  return data::spreadSample(rows, std::min(kMaxSampleRows, kMaxSampleValues / std::max(features, outputs)));
}

LinearFit::Scaling LinearFit::standardise(std::vector<float>& values, size_t width) {
  const size_t rows = values.size() / width;
  Scaling scaling{Vector(width), Vector(width)};
  auto& [mean, deviation] = scaling;
  for (size_t row = 0; row < rows; ++row) addScaled(mean.data(), 1, &values[row * width], width);
  for (double& sum : mean) sum /= static_cast<double>(rows);
  for (float* row = values.data(); row < values.data() + values.size(); row += width) {
    for (size_t j = 0; j < width; ++j) deviation[j] += (row[j] - mean[j]) * (row[j] - mean[j]);
  }
  for (size_t j = 0; j < width; ++j) {
    deviation[j] = std::sqrt(deviation[j] / static_cast<double>(rows));
    if (deviation[j] <= 1e-9 * std::abs(mean[j])) deviation[j] = 1;
  }
  for (float* row = values.data(); row < values.data() + values.size(); row += width) {
    for (size_t j = 0; j < width; ++j) row[j] = static_cast<float>((row[j] - mean[j]) / deviation[j]);
  }
  return scaling;
}

LinearFit::LinearFit(std::vector<float> x, std::vector<float> y, size_t outputs, bool isClassifier)
    : x_(std::move(x)),
      y_(std::move(y)),
      outputs_(outputs),
      rows_(y_.size() / outputs),
      features_(x_.size() / rows_),
      isClassifier_(isClassifier),
      inputs_(standardise(x_, features_)),
      targets_(isClassifier ? Scaling{Vector(outputs), Vector(outputs, 1)} : standardise(y_, outputs)),
      trial_{Vector((features_ + 1) * outputs), Vector((features_ + 1) * outputs)},
      answers_(outputs) {}

void LinearFit::addRow(size_t row) {
  const float* x = &x_[row * features_];
  const float* y = &y_[row * outputs_];
  const size_t biases = outputs_ * features_;
  const double* parameters = trial_.parameters.data();
  double* gradient = trial_.gradient.data();
  double* answers = answers_.data();
  const size_t summed = isBinary() ? 1 : outputs_;
  for (size_t k = 0; k < summed; ++k) {
    answers[k] = parameters[biases + k] + dot(parameters + (k * features_), x, features_);
  }
  if (isBinary()) answers[1] = -answers[0];
  if (isClassifier_) softmax(answers_);
  for (size_t k = 0; k < outputs_; ++k) {
    const double error = answers[k] - y[k];
    if (!isClassifier_) trial_.loss += error * error / 2;
    if (isClassifier_ && y[k] > 0) trial_.loss -= std::log(std::max(answers[k], 1e-300));
    if (k >= summed) continue;
    addScaled(gradient + (k * features_), error, x, features_);
    gradient[biases + k] += error;
  }
}

void LinearFit::chooseDirection() {
  direction_ = best_.gradient;
  Vector shares(memory_.size());
  for (size_t i = memory_.size(); i-- > 0;) {
    shares[i] = dot(memory_[i].move, direction_) / dot(memory_[i].move, memory_[i].change);
    addScaled(direction_, -shares[i], memory_[i].change);
  }
  const double scale = memory_.empty() ? 1 / std::max(1.0, std::sqrt(dot(direction_, direction_)))
                                       : dot(memory_.back().move, memory_.back().change) /
                                             dot(memory_.back().change, memory_.back().change);
  for (double& value : direction_) value *= scale;
  for (size_t i = 0; i < memory_.size(); ++i) {
    const auto& [move, change] = memory_[i];
    addScaled(direction_, shares[i] - (dot(change, direction_) / dot(move, change)), move);
  }
  stride_ = 1;
}

/// Takes the trial point or halves the stride, and sets up the next trial. Gives whether the fit is finished.
bool LinearFit::judgeTrial() {
  // Two classes share one weight in scikit-learn, and here have half of it each.
  const double penalty = isBinary() ? 2 : 1;
  const size_t weights = outputs_ * features_;
  if (isBinary()) {
    addScaled(&trial_.gradient[features_], -1, trial_.gradient.data(), features_);
    trial_.gradient[weights + 1] = -trial_.gradient[weights];
  }
  const auto rows = static_cast<double>(rows_);
  trial_.loss = (trial_.loss + (penalty / 2 * dot(trial_.parameters.data(), trial_.parameters.data(), weights))) / rows;
  addScaled(trial_.gradient.data(), penalty, trial_.parameters.data(), weights);
  for (double& value : trial_.gradient) value /= rows;

  const bool isFirst = trials_++ == 0;
  if (isFirst || trial_.loss <= best_.loss - (1e-4 * stride_ * dot(best_.gradient, direction_))) {
    if (!isFirst) {
      Pair pair{trial_.parameters, trial_.gradient};
      addScaled(pair.move, -1, best_.parameters);
      addScaled(pair.change, -1, best_.gradient);
      if (dot(pair.move, pair.change) > 1e-20) memory_.push_back(std::move(pair));
      if (memory_.size() > kMemory) memory_.erase(memory_.begin());
    }
    best_ = trial_;
    if (std::ranges::all_of(best_.gradient, [](double value) { return std::abs(value) < kFlatGradient; })) return true;
    chooseDirection();
  } else {
    stride_ /= 2;
  }
  trial_ = {best_.parameters, Vector(direction_.size())};
  addScaled(trial_.parameters, -stride_, direction_);
  return trials_ >= kMaxTrials ||
         (trials_ >= kMinTrials && 2 * rows * static_cast<double>(weights) * trials_ > kMaxWork);
}

bool LinearFit::advance(int64_t work) {
  for (; work > 0; work -= static_cast<int64_t>(2 * (features_ + 16) * outputs_)) {
    addRow(nextRow_++);
    if (nextRow_ < rows_) continue;
    nextRow_ = 0;
    if (judgeTrial()) return true;
  }
  return false;
}

Linear LinearFit::result() const {
  Linear linear{isClassifier_};
  for (size_t k = 0; k < outputs_; ++k) {
    double bias = (best_.parameters[(outputs_ * features_) + k] * targets_.deviation[k]) + targets_.mean[k];
    for (size_t j = 0; j < features_; ++j) {
      linear.weights.push_back(best_.parameters[(k * features_) + j] * targets_.deviation[k] / inputs_.deviation[j]);
      bias -= linear.weights.back() * inputs_.mean[j];
    }
    linear.bias.push_back(bias);
  }
  return linear;
}

}  // namespace hg::score
