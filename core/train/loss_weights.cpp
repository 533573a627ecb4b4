#include "train/loss_weights.h"

#include <algorithm>
#include <cmath>

namespace hg {
namespace {

int labelSizeOf(const Loss& loss, const DataTensor& targets) {
  return targets.info.columns() / static_cast<int>(elementCount(loss.target));
}

}  // namespace

int countLossParts(const ModelGraph& network) {
  return sizeOf(network.outputs) + (network.addsLoss || !network.outputs[0].name.empty() ? 1 : 0);
}

int classOf(const Loss& loss, const DataTensor& targets, size_t label) {
  const auto size = static_cast<size_t>(labelSizeOf(loss, targets));
  const auto values = std::span(targets.values).subspan(label * size, size);
  if (size > 1) return static_cast<int>(std::ranges::max_element(values) - values.begin());
  if (values[0] == loss.ignore) return -1;
  return loss.classes > 0 ? static_cast<int>(std::lround(values[0])) : 0;
}

LossWeights::LossWeights(const ModelGraph& network, const Examples& examples, const ClassWeights& classWeights,
                         int part) {
  if (part == sizeOf(network.outputs)) {
    // What layers add belongs to a whole example, so only a plain weight for the whole example applies to it.
    const DataTensor* shared = examples.find({TensorUse::sampleWeights, kEveryOutput});
    const auto normalizes = [](const ModelOutput& output) { return output.loss.normalizes; };
    if (shared != nullptr && shared->info.columns() == 1 && std::ranges::all_of(network.outputs, normalizes)) {
      sampleWeights_ = shared;
    }
    return;
  }
  const ModelOutput& output = network.outputs[part];
  factor_ = output.weight;
  targets_ = examples.find({TensorUse::targets, part});
  isEmpty_ = targets_ == nullptr;
  if (isEmpty_) return;
  loss_ = &output.loss;
  labels_ = static_cast<int>(elementCount(loss_->target));
  labelSize_ = labelSizeOf(*loss_, *targets_);
  sampleWeights_ = examples.sampleWeightsOf(part);
  if (sampleWeights_ != nullptr) samplesEach_ = sampleWeights_->info.columns();
  lengths_ = examples.find({TensorUse::outputLengths, part});
  if (lengths_ != nullptr) steps_ = output.shape[0];
  classWeights_ = classWeights.of(output);
  ignores_ = loss_->ignore && labelSize_ == 1;
  // All three are sizes of the target's first axes, so the largest is a multiple of the others.
  each_ = std::max({samplesEach_, steps_, ignores_ || !classWeights_.empty() ? labels_ : 1});
  isUniform_ = sampleWeights_ == nullptr && lengths_ == nullptr && !ignores_ && classWeights_.empty();
}

size_t LossWeights::labelAt(int row, int term) const {
  return ((static_cast<size_t>(row) * labels_) + term) * labelSize_;
}

double LossWeights::presence(int row, int term) const {
  if (isEmpty_ || (ignores_ && targets_->values[labelAt(row, term)] == loss_->ignore)) return 0;
  if (lengths_ == nullptr) return 1;
  const double length = lengths_->values[row];
  const int step = term / (each_ / steps_);
  return step < length ? steps_ / length : 0;
}

double LossWeights::weight(int row, int term) const {
  double weight = presence(row, term);
  if (weight == 0) return 0;
  if (sampleWeights_ != nullptr) {
    weight *= sampleWeights_->values[(static_cast<size_t>(row) * samplesEach_) + (term / (each_ / samplesEach_))];
  }
  if (classWeights_.empty()) return weight;
  const float* label = &targets_->values[labelAt(row, term)];
  if (labelSize_ > 1) {
    double mean = 0;
    for (int i = 0; i < labelSize_; ++i) mean += label[i] * classWeights_[i];
    return weight * mean;
  }
  if (classWeights_.size() > 2) return weight * classWeights_[static_cast<size_t>(*label)];
  // A binary label may lie between its two classes.
  return weight * (((1.0 - *label) * classWeights_[0]) + (*label * classWeights_[1]));
}

void LossWeights::write(std::span<const int> rows, double divisor, std::span<float> weights) const {
  if (isUniform_) {
    std::ranges::fill(weights.first(rows.size()), static_cast<float>(1 / divisor));
    return;
  }
  size_t cell = 0;
  for (const int row : rows) {
    // A batch that weighs nothing has no loss, where PyTorch's is NaN.
    for (int term = 0; term < each_; ++term)
      weights[cell++] = divisor > 0 ? static_cast<float>(weight(row, term) / divisor) : 0;
  }
}

double LossWeights::total(std::span<const int> rows) const {
  if (isUniform_) return sizeOf(rows);
  const bool normalizes = loss_ == nullptr || loss_->normalizes;
  double sum = 0;
  for (const int row : rows) {
    for (int term = 0; term < each_; ++term) sum += normalizes ? weight(row, term) : presence(row, term);
  }
  return sum;
}

double LossWeights::countScored(std::span<const float> weights) const {
  if (loss_ == nullptr || loss_->correct == nullptr) return 0;
  return static_cast<double>(std::ssize(weights) - std::ranges::count(weights, 0.0F)) * labels_ / each_;
}

bool LossWeights::counts(int row, int label) const { return weight(row, label / (labels_ / each_)) != 0; }

std::vector<LossWeights> weighParts(const ModelGraph& network, const Examples& examples,
                                    const ClassWeights& classWeights) {
  std::vector<LossWeights> parts;
  for (int part = 0; part < countLossParts(network); ++part) parts.emplace_back(network, examples, classWeights, part);
  return parts;
}

}  // namespace hg
