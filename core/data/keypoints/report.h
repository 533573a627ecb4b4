// A keypoint model's score beside its baselines, and the matching of a later set's joints to the model's.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/keypoints/score.h"
#include "data/warning.h"

namespace hg::keypoints {

struct Answers {
  std::vector<std::string> joints;
  /// Each picture's height over its width.
  ArrayView<float> aspects;
  ArrayView<Point, float> actual;
  ArrayView<Point, float> model;
  /// One pose for all the pictures.
  ArrayView<Point, float> trivial;
  std::optional<ArrayView<Point, float>> linear;

  void declare(Fields& f) {
    f.add("joints", joints);
    f.add("aspects", aspects);
    f.add("actual", actual);
    f.add("model", model);
    f.add("trivial", trivial);
    f.add("linear", linear);
  }
};

struct Compared {
  score::Estimate model;
  score::Estimate trivial;
  std::optional<score::Estimate> linear;

  void declare(Fields& f) {
    f.add("model", model);
    f.add("trivial", trivial);
    f.add("linear", linear);
  }
};

struct Metrics {
  Compared meanError;
  Compared within;

  void declare(Fields& f) {
    f.add("meanError", meanError);
    f.add("within5", within);
  }
};

struct JointScore {
  std::string name;
  Accuracy accuracy;

  void declare(Fields& f) {
    f.add("name", name);
    f.add("support", accuracy.points);
    f.add("meanError", accuracy.meanError);
    f.add("within5", accuracy.within);
  }
};

struct Report {
  Metrics metrics;
  std::vector<JointScore> joints;
  /// Each picture's mean error, and their positions from the worst.
  std::vector<double> errors;
  std::vector<int> mistakes;

  void declare(Fields& f) {
    f.add("metrics", metrics);
    f.add("joints", joints);
    f.add("errors", errors);
    f.add("mistakes", mistakes);
  }
};

Report reportOn(const Answers& answers);

struct JointMatch {
  /// For each of the model's joints, its position among the set's, or -1.
  std::vector<int> positions;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.add("positions", positions);
    f.add("warnings", warnings);
  }
};

/// By name, whatever the order or the letter case.
JointMatch matchJoints(std::span<const std::string> known, std::span<const std::string> given);

}  // namespace hg::keypoints
