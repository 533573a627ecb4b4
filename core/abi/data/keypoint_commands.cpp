// The commands for keypoints: augmentation, thumbnails and heat maps. Points travel as pairs of floats.
#include <array>

#include "abi/modules.h"
#include "base/shape.h"
#include "data/keypoints/examples.h"
#include "data/keypoints/heat_maps.h"
#include "data/keypoints/score.h"

namespace hg::abi {
namespace {

using keypoints::Extent;
using keypoints::Point;

struct RgbPicture {
  Extent extent;
  ArrayView<uint8_t> pixels;
  void declare(Fields& f) {
    extent.declare(f);
    f.add("pixels", pixels);
  }

  keypoints::Picture picture() const {
    require(sizeOf(pixels) == 3 * extent.area(), "a picture has three bytes for each pixel");
    return {extent, pixels};
  }
};

struct LabelledPicture {
  RgbPicture source;
  ArrayView<Point, float> points;
  keypoints::Augmentation augmentation;
  int first = 0;
  int count = 0;
  void declare(Fields& f) {
    f.add("source", source);
    f.add("points", points);
    f.add("augmentation", augmentation);
    f.add("first", first);
    f.add("count", count);
  }
};

keypoints::Examples makeKeypointExamples(const LabelledPicture& request) {
  return makeExamples(request.source.picture(), request.points, request.augmentation, request.first, request.count);
}

TypedArray<float> thumbnail(const RgbPicture& request) { return keypoints::thumbnail(request.picture()); }

struct HeatMaps {
  ArrayView<float> logits;
  Extent map;
  void declare(Fields& f) {
    f.add("logits", logits);
    map.declare(f);
  }
};

TypedArray<keypoints::Peak, float> findPeaks(const HeatMaps& request) {
  return keypoints::findPeaks(request.logits, request.map);
}

struct Poses {
  ArrayView<Point, float> points;
  int joints = 0;
  void declare(Fields& f) {
    f.add("points", points);
    f.add("joints", joints);
  }
};

TypedArray<Point, float> fillUnknownPoints(const Poses& poses) { return fillUnknown(poses.points, poses.joints); }

constexpr std::array kCommands{
    command<makeKeypointExamples>("makeKeypointExamples"),
    command<thumbnail>("thumbnail"),
    command<findPeaks>("findPeaks"),
    command<fillUnknownPoints>("fillUnknownPoints"),
};

}  // namespace

Commands keypointCommands() { return kCommands; }

}  // namespace hg::abi
