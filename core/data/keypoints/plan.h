// Poses images with keypoints as a problem: which are held out, the input's size, the network and its examples.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/keypoints/examples.h"
#include "data/split/splitter.h"
#include "data/warning.h"

namespace hg::keypoints {

struct Image {
  std::string name;
  Extent extent;
  std::optional<bool> heldOut;
  std::optional<std::string> group;

  void declare(Fields& f) {
    f.add("name", name);
    extent.declare(f);
    f.add("heldOut", heldOut);
    f.add("group", group);
  }
};

struct Images {
  std::vector<std::string> joints;
  std::vector<Image> images;
  ArrayView<Point, float> points;
  /// The user's options of `prepareKeypoints`.
  Json options;
  /// The size of a trained model's input, which is then kept.
  std::optional<Extent> input;

  void declare(Fields& f) {
    f.add("joints", joints);
    f.add("images", images);
    f.add("points", points);
    f.add("options", options).typeScript("object");
    f.add("input", input);
  }
};

struct Plan {
  /// Positions among the images. A copy follows its original into training, and is never scored.
  std::vector<int> train;
  std::vector<int> test;
  data::SplitChoice choice;
  Json spec;
  Json fit;
  Augmentation augmentation;
  std::vector<DataWarning> warnings;
  /// What the score leaves out.
  std::vector<DataWarning> caveats;

  void declare(Fields& f) {
    f.add("train", train);
    f.add("test", test);
    choice.declare(f);
    f.add("spec", spec).typeScript("ModelSpec");
    f.add("fit", fit).typeScript("FitOptions");
    f.add("augmentation", augmentation);
    f.add("warnings", warnings);
    f.add("caveats", caveats);
  }
};

/// Is given each image's preview in turn, and then the images.
class Planner {
 public:
  void addPreview(const Picture& preview);
  Result<Plan> plan(const Images& set) const;

 private:
  std::vector<uint8_t> looks_;
};

}  // namespace hg::keypoints
