// What each term of a loss weighs. Sample weights, class weights, ignored targets and padding all end up in one table,
// so none of them needs code in the step's graph.
#pragma once

#include <span>
#include <vector>

#include "train/class_weights.h"
#include "train/examples.h"

namespace hg {

/// A model's loss has a part for each output, and may have a last one for what its layers add. A model with one unnamed
/// output and no added loss has one part, which holds its penalties too.
int countLossParts(const ModelGraph& network);

/// The class of one label of a tensor of targets whose values are kept, or -1 where the loss ignores it. A soft or
/// binary label has the likeliest class.
int classOf(const Loss& loss, const DataTensor& targets, size_t label);

/// The weights of one part of the loss, over a data set that it views.
class LossWeights {
 public:
  LossWeights(const ModelGraph& network, const Examples& examples, const ClassWeights& classWeights, int part);

  /// The weights that an example has. Each is for an equal run of its terms.
  int each() const { return each_; }
  /// What the part counts for in the model's loss.
  double factor() const { return factor_; }
  /// Writes the weights of some examples, each() for each, divided by `divisor`. With no divisor they are zeros.
  void write(std::span<const int> rows, double divisor, std::span<float> weights) const;
  /// What the weighted sum of those examples' terms is divided by to give their mean loss.
  double total(std::span<const int> rows) const;
  /// The labels that accuracy counts, among those that `weights` are for.
  double countScored(std::span<const float> weights) const;
  /// Whether one of an example's labels or values counts in the metrics.
  bool counts(int row, int label) const;

 private:
  /// 0 for padding and for an ignored target. The real steps of a sequence make up for its padding, so that it counts
  /// as much as any other example.
  double presence(int row, int term) const;
  double weight(int row, int term) const;
  size_t labelAt(int row, int term) const;

  /// Null for what layers add.
  const Loss* loss_ = nullptr;
  const DataTensor* targets_ = nullptr;
  const DataTensor* sampleWeights_ = nullptr;
  const DataTensor* lengths_ = nullptr;
  std::span<const double> classWeights_;
  double factor_ = 1;
  bool isEmpty_ = false;
  bool ignores_ = false;
  /// Whether every example has one weight, of 1.
  bool isUniform_ = false;
  int each_ = 1;
  /// Of one example.
  int labels_ = 1;
  int steps_ = 1;
  int samplesEach_ = 1;
  /// The values of one label: its classes if it is soft.
  int labelSize_ = 1;
};

/// One for each part of the loss.
std::vector<LossWeights> weighParts(const ModelGraph& network, const Examples& examples,
                                    const ClassWeights& classWeights);

}  // namespace hg
