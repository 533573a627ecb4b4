// The options of `prepareKeypoints`, and the training examples that they make of a labelled picture.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/keypoints/augment.h"
#include "data/keypoints/point.h"

namespace hg::keypoints {

/// The options with their defaults.
struct KeypointSettings {
  int size = 80;
  /// Whether the last pictures are the ones held out, if the user has said.
  std::optional<bool> inOrder = {};
  std::optional<double> test = {};
  uint64_t seed = 0;
  Variety variety;
};

/// The options as they are given.
struct KeypointOptions {
  KeypointSettings settings{.variety = {.degrees = 15, .zoom = 0.2, .shift = 0.15, .light = 0.3}};
  std::optional<std::string> split;
  std::optional<bool> mirror;
  void declare(Fields& f);
};

/// Fails with `invalidOption`.
Result<KeypointSettings> readSettings(const Json& options, std::span<const std::string> joints);

/// How training images become examples.
struct Augmentation {
  Variety variety;
  uint64_t seed = 0;
  /// The sizes of an example and of its heat maps.
  Extent to;
  Extent map;
  /// How many examples each image gives.
  int variants = 1;

  /// Sets `variants`. Fails with `tooLarge` if even one of each is too many.
  Result<> countVariants(int images, int joints);
  void declare(Fields& f);
};

struct Examples {
  TypedArray<uint8_t> pixels;
  TypedArray<float> maps;
  void declare(Fields& f);
};

/// Makes `count` examples, numbered from `first`. Each depends on the seed and its own number alone.
Examples makeExamples(const Picture& picture, std::span<const Point> joints, const Augmentation& augmentation,
                      int first, int count);

}  // namespace hg::keypoints
