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
  /// Whether the last pictures are the ones held out.
  bool inOrder = false;
  double test = 0.2;
  uint64_t seed = 0;
  Variety variety;
  void declare(Fields& f);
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

/// Which examples to make. Each depends on the seed and its own number alone.
struct ExampleRange {
  Variety variety;
  uint64_t seed = 0;
  /// The sizes of an example and of its heat maps.
  Extent to;
  Extent map;
  int first = 0;
  int count = 0;
  void declare(Fields& f);
};

struct Examples {
  TypedArray<uint8_t> pixels;
  TypedArray<float> maps;
  void declare(Fields& f);
};

Examples makeExamples(const Picture& picture, std::span<const Point> joints, const ExampleRange& range);

}  // namespace hg::keypoints
