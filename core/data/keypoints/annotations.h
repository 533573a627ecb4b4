// Labelled joints as a file gives them, and their places in the upright picture.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/result.h"
#include "data/keypoints/point.h"

namespace hg::keypoints {

constexpr int kMaxJoints = 256;
constexpr int kMaxPictures = 5000;

/// Fails with `tooLarge`.
Result<> checkCounts(int joints, int pictures);

struct Annotation {
  std::string file;
  /// The size of the picture that was labelled, or zeros if the file does not say.
  Extent extent = {};
  /// In the file's own units.
  std::vector<Point> points = {};
  /// Whether it has several labelled subjects.
  bool isCrowded = false;
  /// Whether its points all have the visibility 1, which means hidden if any other picture has a 2.
  bool mayBeHidden = false;
  /// The name of its part, where a table gives one.
  std::string part = {};
};

/// Of a picture's subjects, keeps the one with the most visible joints.
struct Subjects {
  std::vector<Point> best;
  int count = 0;

  /// False for one with no visible joint, which does not count.
  bool add(std::vector<Point> points);
  Annotation in(std::string file, Extent extent = {}) && {
    return {std::move(file), extent, std::move(best), count > 1};
  }
};

struct Annotations {
  std::vector<std::string> joints;
  /// Pairs of joints to draw lines between, counted from 0.
  std::vector<std::vector<int>> skeleton;
  std::vector<Annotation> pictures;
};

/// What an annotation's numbers measure: pixels of the picture as it is shown, pixels as they are stored before any
/// EXIF rotation, or shares of the shown picture.
enum class Units : uint8_t { upright, stored, fractions };
inline constexpr std::array kUnits{"upright", "stored", "fractions"};

/// An annotation's points as shares of the upright picture. `orientation` is EXIF's, from 1 to 8. A stated size may be
/// a scaled one, and shows stored pixels if it has their shape and not the upright one. Fails if it has neither.
Result<std::vector<Point>> placePoints(const Annotation& annotation, Units units, Extent upright, int orientation);

}  // namespace hg::keypoints
