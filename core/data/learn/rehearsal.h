// Teaches a trained model a few examples without its forgetting the rest, although no training example was kept.
//
// The model rehearses *anchors*: inputs that were made up from stored statistics, with the answers that it gave before.
// A lesson is the new examples, the anchors that do not contradict them, and more anchors around each mistake, which
// keep the change local. Anchors keep their answers from lesson to lesson, so that small errors do not add up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/random.h"

namespace hg::learn {

/// Near enough to a normal variate.
inline double bell(Random& random) { return (2 * (random.uniform() + random.uniform() + random.uniform())) - 3; }

/// Encoded inputs, each with what a network should give for it: probabilities, or scaled values.
struct Pairs {
  size_t width = 1;
  size_t outputs = 1;
  std::vector<float> x = {};
  std::vector<float> y = {};

  size_t size() const { return x.size() / width; }
  std::span<const float> input(size_t row) const { return std::span(x).subspan(row * width, width); }
  std::span<const float> answer(size_t row) const { return std::span(y).subspan(row * outputs, outputs); }
  void add(std::span<const float> input, std::span<const float> answer);
};

/// A box among the inputs.
struct Region {
  struct Side {
    size_t column;
    float low;
    float high;
  };
  std::vector<Side> sides;

  /// Bounds only those columns in which some rows of the examples keep closer together than the anchors would.
  static Region around(const Pairs& examples, std::span<const size_t> rows, const Pairs& anchors);
  bool holds(std::span<const float> input) const;
  double shareOf(const Pairs& pairs) const;
};

/// How many anchors to make up, for inputs of so many values.
size_t anchorCount(size_t width);

/// Gives [rows, steps, channels] of inputs that are known only to be standardised. Each channel drifts along the steps.
std::vector<float> inventStandardised(int rows, int steps, int channels);

/// What to train on, and for how long.
struct Lesson {
  Pairs pairs;
  int epochs = 1;
  int batchSize = 1;
  double learningRate = 0;
};

/// One model's anchors. For each lesson call begin(), then plan() and isLearned() until that holds, then end().
class Rehearsal {
 public:
  Rehearsal() = default;
  Rehearsal(Pairs anchors, bool isClassifier) : anchors_(std::move(anchors)), isClassifier_(isClassifier) {}

  /// Takes the examples with the model's present answers, and their true classes or values. False if it knows them.
  /// With `insists`, each mistake is a correction, however many examples there are.
  bool begin(const Pairs& answered, std::span<const float> truth, bool insists);
  /// Inputs around the mistakes, which the model must answer before it changes.
  const std::vector<float>& neighbours() const { return neighbours_.x; }
  void answerNeighbours(std::span<const float> answers) { neighbours_.y.assign(answers.begin(), answers.end()); }

  /// Each call presses the examples harder than the one before.
  Lesson plan();
  /// Whether these answers for the examples end the lesson.
  bool isLearned(std::span<const float> answers) const;

  /// The inputs whose answers the lesson has changed on purpose, which end() takes.
  std::vector<float> changed() const;
  void end(std::span<const float> answers);

 private:
  bool isWrong(std::span<const float> answer, std::span<const float> wanted, double slack) const;
  void findRegions(const Pairs& answered);
  double reachOf(std::span<const float> input) const;
  /// Whether the old answer for an input would contradict the examples.
  bool isOutdated(std::span<const float> input) const;
  void makeNeighbours();
  void displace();

  Pairs anchors_;
  bool isClassifier_ = false;
  /// The latest examples of earlier lessons, with the answers that they ended with.
  Pairs taught_;
  uint64_t lessons_ = 0;

  // Of the present lesson.
  Pairs examples_;
  std::vector<size_t> mistakes_;
  /// For the first mistakes, the squared distance within which answers may change too. Empty unless they are
  /// corrections.
  std::vector<double> reaches_;
  /// Where the model makes one mistake again and again.
  std::vector<Region> regions_;
  Pairs neighbours_;
  std::vector<bool> isDisplaced_;
  int attempts_ = 0;
};

}  // namespace hg::learn
