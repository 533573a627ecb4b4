// The commands for keypoints: annotations, augmentation, heat maps and scores. Points travel as pairs of floats.
#include <array>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "base/shape.h"
#include "data/keypoints/annotations.h"
#include "data/keypoints/examples.h"
#include "data/keypoints/heat_maps.h"
#include "data/keypoints/score.h"

namespace hg::abi {
namespace {

using keypoints::Annotations;
using keypoints::Extent;
using keypoints::Point;

constexpr int kMaxJsonValues = 8'000'000;

struct CocoFile {
  ArrayView<char, uint8_t> text;
  std::string category;
  void declare(Fields& f) {
    f.place = {"readKeypoints", "invalidOption"};
    f.add("text", text);
    f.add("category", category).byDefault("");
  }
};

Result<Annotations> readCoco(const CocoFile& file) {
  return keypoints::readCoco(HG_TRY(Json::parse({file.text.data(), file.text.size()}, kMaxJsonValues)), file.category);
}

struct PointTable {
  Json header;
  Json rows;
  Json lines;
  void declare(Fields& f) {
    f.add("header", header).typeScript("readonly string[]");
    f.add("rows", rows).typeScript("readonly (string | number | undefined)[][]");
    f.add("lines", lines).typeScript("readonly number[]");
  }
};

Result<Annotations> readPointTable(const PointTable& table) {
  return keypoints::readPointTable(table.header, table.rows, table.lines);
}

struct PointsToPlace {
  keypoints::Annotation annotation;
  keypoints::Units units = keypoints::Units::upright;
  Extent upright;
  int orientation = 1;
  void declare(Fields& f) {
    f.add("annotation", annotation);
    f.add("units", units).oneOf({"upright", "stored", "fractions"});
    f.add("upright", upright);
    f.add("orientation", orientation);
  }
};

Result<TypedArray<Point, float>> placePoints(const PointsToPlace& request) {
  return keypoints::placePoints(request.annotation, request.units, request.upright, request.orientation);
}

struct OptionsForJoints {
  Json options;
  std::vector<std::string> joints;
  void declare(Fields& f) {
    f.add("options", options).typeScript("object");
    f.add("joints", joints);
  }
};

Result<keypoints::KeypointSettings> keypointSettings(const OptionsForJoints& request) {
  return keypoints::readSettings(request.options, request.joints);
}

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
  keypoints::ExampleRange range;
  void declare(Fields& f) {
    f.add("source", source);
    f.add("points", points);
    range.declare(f);
  }
};

keypoints::Examples makeKeypointExamples(const LabelledPicture& request) {
  return makeExamples(request.source.picture(), request.points, request.range);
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

struct PredictedPoses {
  ArrayView<Point, float> actual;
  ArrayView<Point, float> predicted;
  ArrayView<float> aspects;
  void declare(Fields& f) {
    f.add("actual", actual);
    f.add("predicted", predicted);
    f.add("aspects", aspects);
  }
};

keypoints::PoseScore scorePoses(const PredictedPoses& poses) {
  return keypoints::scorePoses(poses.actual, poses.predicted, poses.aspects);
}

constexpr std::array kCommands{
    command<readCoco>("readCoco"),
    command<readPointTable>("readPointTable"),
    command<placePoints>("placePoints"),
    command<keypointSettings>("keypointSettings"),
    command<makeKeypointExamples>("makeKeypointExamples"),
    command<thumbnail>("thumbnail"),
    command<findPeaks>("findPeaks"),
    command<fillUnknownPoints>("fillUnknownPoints"),
    command<scorePoses>("scorePoses"),
};

}  // namespace

Commands keypointCommands() { return kCommands; }

}  // namespace hg::abi
