#include "data/score/baselines.h"

#include <algorithm>
#include <utility>

namespace hg::score {

void TrainingTargets::declare(Fields& f) {
  f.add("y", y);
  f.add("rows", rows);
  f.add("features", features);
  f.add("outputs", outputs);
  f.add("isClassifier", isClassifier);
}

void BaselineStart::declare(Fields& f) {
  f.add("sample", sample);
  f.add("trivial", trivial);
}

void LinearWeights::declare(Fields& f) {
  f.add("weights", weights);
  f.add("bias", bias);
}

Result<BaselineStart> BaselineFit::start(const TrainingTargets& training) {
  const auto& [y, rows, features, outputs, isClassifier] = training;
  if (rows < 1 || features < 1) return fail("invalidData", "there are no examples to train on");
  std::vector<double> trivial(outputs);
  for (size_t i = 0; i < y.size(); ++i) {
    require(!isClassifier || (y[i] >= 0 && y[i] < static_cast<float>(outputs)), "a label is one of the classes");
    trivial[isClassifier ? static_cast<size_t>(y[i]) : i % outputs] += isClassifier ? 1 : y[i];
  }
  for (double& sum : trivial) sum /= rows;

  std::vector<int> sample = linearSample(rows, features, outputs);
  targets_.assign(sample.size() * outputs, 0);
  outputs_ = outputs;
  isClassifier_ = isClassifier;
  float* target = targets_.data();
  for (const size_t row : sample) {
    if (isClassifier) {
      target[static_cast<size_t>(y[row])] = 1;
    } else {
      std::ranges::copy(y.subspan(row * outputs, outputs), target);
    }
    target += outputs;
  }
  return BaselineStart{std::move(sample), std::move(trivial)};
}

void BaselineFit::startLinear(ArrayView<float> x) { linear_.emplace(x, std::move(targets_), outputs_, isClassifier_); }

std::optional<LinearWeights> BaselineFit::advanceLinear(int work) {
  require(linear_.has_value(), "a linear fit has started");
  if (!linear_->advance(work)) return {};
  Linear linear = linear_->result();
  return LinearWeights{std::move(linear.weights), std::move(linear.bias)};
}

}  // namespace hg::score
