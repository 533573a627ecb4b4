// Reads labelled joints from a COCO keypoints file or a table, and places them in the upright picture.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "base/typed_array.h"
#include "data/keypoints/point.h"

namespace hg::keypoints {

constexpr int kMaxJoints = 256;
constexpr int kMaxPictures = 5000;

struct Annotation {
  std::string file;
  /// The size of the picture that was labelled, or zeros if the file does not say.
  Extent extent;
  /// In the file's own units.
  TypedArray<Point, float> points;

  void declare(Fields& f) {
    f.add("file", file);
    extent.declare(f);
    f.add("points", points);
  }
};

struct Annotations {
  std::vector<std::string> joints;
  /// Pairs of joints to draw lines between, counted from 0.
  std::vector<std::vector<int>> skeleton;
  std::vector<Annotation> pictures;
  /// The pictures with several labelled subjects, of which the one with the most visible joints was taken.
  std::vector<std::string> crowded;

  void declare(Fields& f) {
    f.add("joints", joints);
    f.add("skeleton", skeleton).typeScript("[number, number][]");
    f.add("pictures", pictures);
    f.add("crowded", crowded);
  }
};

/// `category` is the name of the one to read. It may be empty if only one with keypoints is in use.
Result<Annotations> readCoco(const Json& file, std::string_view category);

/// Reads a row for each joint (image, joint, x, y) or for each picture (image, nose_x, nose_y, ...). A row is a list of
/// numbers, strings and nulls, and `lines` has each row's number in the file.
Result<Annotations> readPointTable(const Json& header, const Json& rows, const Json& lines);

/// What an annotation's numbers measure: pixels of the picture as it is shown, pixels as they are stored before any
/// EXIF rotation, or shares of the shown picture.
enum class Units : uint8_t { upright, stored, fractions };

/// An annotation's points as shares of the upright picture. `orientation` is EXIF's, from 1 to 8. A stated size may be
/// a scaled one, and shows stored pixels if it has their shape and not the upright one. Fails if it has neither.
Result<std::vector<Point>> placePoints(const Annotation& annotation, Units units, Extent upright, int orientation);

}  // namespace hg::keypoints
