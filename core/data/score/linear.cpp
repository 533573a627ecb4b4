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
constexpr size_t kMaxGramFeatures = 2560;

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

void addScaled(double* sum, double factor, const double* values, size_t size) {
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

/// Of `count` values that lie `step` apart.
void softmax(double* values, size_t count, size_t step) {
  double most = values[0];
  for (size_t i = 1; i < count; ++i) most = std::max(most, values[i * step]);
  double sum = 0;
  for (size_t i = 0; i < count; ++i)
    sum += values[i * step] = values[i * step] == most ? 1 : std::exp(values[i * step] - most);
  for (size_t i = 0; i < count; ++i) values[i * step] /= sum;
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
    if (isClassifier) softmax(answer.data(), outputs, 1);
  }
  return answers;
}

std::vector<int> linearSample(int rows, int features, int outputs) {
  if (int64_t{features} * outputs > kMaxWeights) return {};
  return data::spreadSample(rows, std::min(kMaxSampleRows, kMaxSampleValues / std::max(features, outputs)));
}

LinearFit::LinearFit(std::span<const float> x, std::vector<float> y, size_t outputs, bool isClassifier)
    : y_(std::move(y)),
      outputs_(outputs),
      rows_(y_.size() / outputs),
      features_(x.size() / rows_),
      isClassifier_(isClassifier),
      x_(x, features_),
      targets_(isClassifier ? Scaling{Vector(outputs), Vector(outputs, 1)} : Scaling::of(y_, outputs)),
      trial_{Vector((features_ + 1) * outputs), Vector((features_ + 1) * outputs)},
      answers_(outputs * kLanes) {
  for (size_t i = 0; i < y_.size(); ++i) {
    y_[i] = static_cast<float>((y_[i] - targets_.mean[i % outputs]) / targets_.deviation[i % outputs]);
  }
  considerGram();
}

void LinearFit::considerGram() {
  if (isClassifier_ || features_ > kMaxGramFeatures || !gram_.empty()) return;
  const auto square = static_cast<double>(features_ * features_);
  const double saving = (2.0 * x_.values() * outputs_) - (square * kLanes * outputBlocks());
  // The longer a fit has taken, the longer it is likely to go on.
  const int trialsAhead = std::min(kMinTrials + (4 * trials_), mostTrials() - trials_);
  if (saving * trialsAhead > square * static_cast<double>(rows_) / 2)
    gram_ = std::vector<double>(features_ * features_);
}

int LinearFit::mostTrials() const {
  const double work = 2 * static_cast<double>(rows_) * static_cast<double>(outputs_ * features_);
  return static_cast<int>(std::clamp<double>(std::floor(kMaxWork / work) + 1, kMinTrials, kMaxTrials));
}

[[gnu::flatten]] void LinearFit::findErrors(size_t block) {
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const size_t row = (block * kLanes) + lane;
    const auto answer = [&](size_t k) -> double& { return answers_[(k * kLanes) + lane]; };
    if (row >= rows_) {
      for (size_t k = 0; k < outputs_; ++k) answer(k) = 0;
      continue;
    }
    const float* y = &y_[row * outputs_];
    if (isBinary()) answer(1) = -answer(0);
    if (isClassifier_) softmax(&answer(0), outputs_, kLanes);
    for (size_t k = 0; k < outputs_; ++k) {
      if (isClassifier_ && y[k] > 0) trial_.loss -= std::log(std::max(answer(k), 1e-300));
      answer(k) -= y[k];
      if (!isClassifier_) trial_.loss += answer(k) * answer(k) / 2;
    }
  }
}

void LinearFit::addBlock(size_t block) {
  const size_t summed = isBinary() ? 1 : outputs_;
  if (block == 0) x_.startPass(trial_.parameters, outputs_, summed);
  x_.multiply(block, answers_);
  findErrors(block);
  x_.addGradient(answers_);
  if (!gram_.empty()) x_.addGram(gram_);
  if (block + 1 == x_.blocks()) x_.finishPass(trial_.gradient, outputs_);
}

void LinearFit::measureOutputs(size_t first) {
  if (first == 0) {
    move_ = trial_.parameters;
    addScaled(move_, -1, origin_->parameters);
    trial_.gradient = origin_->gradient;
  }
  const size_t end = std::min(first + kLanes, outputs_);
  Vector block(features_ * kLanes);
  Vector sums(block.size());
  for (size_t k = first; k < end; ++k) {
    for (size_t j = 0; j < features_; ++j) block[(j * kLanes) + k - first] = move_[(k * features_) + j];
  }
  addWeighted(sums.data(), block.data(), features_, gram_.data(), features_, features_);
  for (size_t k = first; k < end; ++k) {
    for (size_t j = 0; j < features_; ++j) trial_.gradient[(k * features_) + j] += sums[(j * kLanes) + k - first];
    // The inputs are centred, so a bias has no product with them.
    const size_t bias = (outputs_ * features_) + k;
    trial_.gradient[bias] += static_cast<double>(rows_) * move_[bias];
  }
  if (end < outputs_) return;
  trial_.loss = origin_->loss + ((dot(move_, origin_->gradient) + dot(move_, trial_.gradient)) / 2);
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
  return trials_ >= mostTrials();
}

bool LinearFit::advance(int64_t work) {
  while (work > 0) {
    const bool usesRows = !origin_;
    if (usesRows) {
      addBlock(next_);
      const size_t eachRow = (2 * ((x_.values() / rows_) + 16) * outputs_) + (gram_.size() / 2);
      work -= static_cast<int64_t>(kLanes * eachRow);
    } else {
      measureOutputs(next_ * kLanes);
      work -= static_cast<int64_t>(kLanes * (gram_.size() + 16));
    }
    if (++next_ < (usesRows ? x_.blocks() : outputBlocks())) continue;
    next_ = 0;
    if (usesRows && !gram_.empty()) origin_ = trial_;
    if (judgeTrial()) return true;
    considerGram();
  }
  return false;
}

Linear LinearFit::result() const {
  Linear linear{isClassifier_};
  for (size_t k = 0; k < outputs_; ++k) {
    double bias = (best_.parameters[(outputs_ * features_) + k] * targets_.deviation[k]) + targets_.mean[k];
    for (size_t j = 0; j < features_; ++j) {
      linear.weights.push_back(best_.parameters[(k * features_) + j] * targets_.deviation[k] /
                               x_.scaling().deviation[j]);
      bias -= linear.weights.back() * x_.scaling().mean[j];
    }
    linear.bias.push_back(bias);
  }
  return linear;
}

}  // namespace hg::score
