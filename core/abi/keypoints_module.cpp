// The keypoints module: annotations, augmentation, heat maps and scores. Points travel as pairs of floats.
#include "abi/abi.h"
#include "base/options.h"
#include "base/shape.h"
#include "data/keypoints/annotations.h"
#include "data/keypoints/augment.h"
#include "data/keypoints/heat_maps.h"
#include "data/keypoints/score.h"

namespace hg::abi {
namespace {

using keypoints::Extent;
using keypoints::Point;

constexpr int kMaxJsonValues = 8'000'000;

Extent extentOf(const Json& json) { return {json["width"].integer(), json["height"].integer()}; }

keypoints::Picture pictureOf(const Json& extent, const Bytes& pixels) {
  require(sizeOf(pixels) == 3 * extentOf(extent).area(), "a picture has three bytes for each pixel");
  return {extentOf(extent), pixels};
}

/// {joints, skeleton, crowded, pictures: [{file, width, height}]}, and a blob of points for each picture.
Message describe(const keypoints::Annotations& annotations) {
  Message reply;
  Json pictures = Json::array();
  for (const auto& [file, extent, points] : annotations.pictures) {
    pictures.push(Json::object({{"file", file}, {"width", extent.width}, {"height", extent.height}}));
    reply.blobs.push_back(toBlob(points));
  }
  reply.json = Json::object({{"joints", annotations.joints},
                             {"skeleton", annotations.skeleton},
                             {"crowded", annotations.crowded},
                             {"pictures", pictures}});
  return reply;
}

/// Takes {category} and the file as UTF-8.
Result<Message> readCoco(const Message& request) {
  const Bytes& text = request.blobs[0];
  const Json file = HG_TRY(Json::parse({reinterpret_cast<const char*>(text.data()), text.size()}, kMaxJsonValues));
  return describe(HG_TRY(keypoints::readCoco(file, request.json["category"].string())));
}

/// Takes {stated, units, upright, orientation} and an annotation's points. Gives them as shares of the picture.
Result<Message> place(const Message& request) {
  const Json& json = request.json;
  const keypoints::Annotation annotation{"", extentOf(json["stated"]), fromBlob<Point>(request.blobs[0])};
  const auto units = static_cast<keypoints::Units>(json["units"].integer());
  return Message{
      {}, {toBlob(HG_TRY(placePoints(annotation, units, extentOf(json["upright"]), json["orientation"].integer())))}};
}

/// Takes {options, joints}. Gives the options of prepareKeypoints with their defaults, and `twins`.
Result<Message> readSettings(const Json& json) {
  Options options(json["options"], "prepareKeypoints", "invalidOption");
  const int size = options.integer("size", 48, 160, 80);
  if (size % 16 != 0) options.expect("size", "a multiple of 16");
  const bool inOrder = options.has("split") && HG_TRY(options.choice("split", {"random", "time"})) == 1;
  Json settings = Json::object({{"size", size},
                                {"inOrder", inOrder},
                                {"test", options.number("test", Range::fraction(), 0.2)},
                                {"seed", options.number("seed", Range::whole(0), 0)},
                                {"degrees", options.number("rotate", {0, 180}, 15)},
                                {"zoom", options.number("zoom", {0, 1}, 0.2)},
                                {"shift", options.number("shift", {0, 0.5}, 0.15)},
                                {"light", options.number("light", {0, 1}, 0.3)}});
  std::vector<std::string> joints;
  for (const Json& joint : json["joints"].items()) joints.push_back(joint.string());
  const std::vector<int> twins = keypoints::mirrorTwins(joints);
  bool hasSides = false;
  for (int joint = 0; joint < sizeOf(twins); ++joint) hasSides = hasSides || twins[joint] != joint;
  const bool mirrors = options.flag("mirror", hasSides);
  HG_TRY(options.finish());
  if (mirrors && twins.empty()) {
    return options.refuse(
        "mirror needs a right joint for each left one, and the reverse; rename them, or leave it out");
  }
  settings.set("twins", mirrors ? twins : std::vector<int>{});
  return Message{settings};
}

/// Takes the settings, {from, to, map, first, count}, a picture and its points. Gives the pixels and the heat maps of
/// the examples from `first` on.
Message makeExamples(const Message& request) {
  const Json& json = request.json;
  keypoints::Variety variety{json["degrees"].number(), json["zoom"].number(), json["shift"].number(),
                             json["light"].number()};
  for (const Json& twin : json["twins"].items()) variety.mirror.push_back(twin.integer());
  const keypoints::Picture picture = pictureOf(json["from"], request.blobs[0]);
  const std::vector<Point> points = fromBlob<Point>(request.blobs[1]);
  Bytes pixels;
  std::vector<float> maps;
  for (int i = 0; i < json["count"].integer(); ++i) {
    Random random(static_cast<uint64_t>(json["seed"].number()), RandomUse::streams, json["first"].integer() + i);
    appendHeatMaps(appendVariant(picture, points, variety, random, extentOf(json["to"]), pixels), extentOf(json["map"]),
                   maps);
  }
  return {{}, {pixels, toBlob(maps)}};
}

Json describe(const keypoints::Accuracy& accuracy) {
  const auto figure = [](keypoints::Interval of) {
    return Json::object({{"value", of.value}, {"low", of.low}, {"high", of.high}});
  };
  return Json::object(
      {{"meanError", figure(accuracy.meanError)}, {"within", figure(accuracy.within)}, {"points", accuracy.points}});
}

/// Takes the actual points, the predicted ones and each picture's aspect. Gives {all, joints, pictures}, of which the
/// last is each picture's mean error.
Message score(const Message& request) {
  const std::vector<float> aspects = fromBlob<float>(request.blobs[2]);
  require(!aspects.empty() && request.blobs[0].size() == request.blobs[1].size(), "every point has a prediction");
  const std::vector<float> errors =
      measureErrors(fromBlob<Point>(request.blobs[0]), fromBlob<Point>(request.blobs[1]), aspects);
  const int count = sizeOf(errors) / sizeOf(aspects);
  Json joints = Json::array();
  for (int joint = 0; joint < count; ++joint) {
    std::vector<float> own;
    for (size_t i = joint; i < errors.size(); i += count) own.push_back(errors[i]);
    joints.push(describe(keypoints::summarize(own, 1)));
  }
  Json pictures = Json::array();
  for (size_t first = 0; first < errors.size(); first += count) {
    pictures.push(keypoints::summarize(std::span(errors).subspan(first, count), count).meanError.value);
  }
  return {Json::object(
      {{"all", describe(keypoints::summarize(errors, count))}, {"joints", joints}, {"pictures", pictures}})};
}

Result<Message> dispatch(std::string_view command, Message& request) {
  const Json& json = request.json;
  const std::vector<Bytes>& blobs = request.blobs;
  if (command == "readCoco") return readCoco(request);
  if (command == "readTable")
    return describe(HG_TRY(keypoints::readPointTable(json["header"], json["rows"], json["lines"])));
  if (command == "place") return place(request);
  if (command == "readSettings") return readSettings(json);
  if (command == "makeExamples") return makeExamples(request);
  if (command == "findPeaks") return Message{{}, {toBlob(findPeaks(fromBlob<float>(blobs[0]), extentOf(json)))}};
  if (command == "thumbnail") return Message{{}, {toBlob(thumbnail(pictureOf(json, blobs[0])))}};
  if (command == "fillUnknown")
    return Message{{}, {toBlob(fillUnknown(fromBlob<Point>(blobs[0]), json["joints"].integer()))}};
  if (command == "score") return score(request);
  return fail("internal", "the keypoints module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
