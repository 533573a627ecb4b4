#include "data/keypoints/examples.h"

#include "base/random.h"
#include "base/shape.h"
#include "data/keypoints/heat_maps.h"

namespace hg::keypoints {

void KeypointOptions::declare(Fields& f) {
  Variety& variety = settings.variety;
  f.title("PrepareKeypointsOptions", "Options of `prepareKeypoints`.");
  f.add("size", settings.size).range(48, 160).help("The longer side of the network's input: a multiple of 16.");
  f.add("split", split)
      .oneOf({"random", "time"})
      .help(
          "`'time'` holds out the last images, which suits frames of a video. Default: that if they look like one, or "
          "else `'random'`.");
  f.add("test", settings.test)
      .range(Range::fraction())
      .help("The share of the images to hold out. With 0, the score is on the training images.");
  f.add("seed", settings.seed).range(0).help("Fixes the split and the augmentation.");
  f.add("rotate", variety.degrees).range(0, 180).help("The most degrees that an example is turned.");
  f.add("zoom", variety.zoom).range(0, 1).help("An example is scaled up or down by at most 1 + this.");
  f.add("shift", variety.shift).range(0, 0.5).help("The most that an example is moved, as a share of the image.");
  f.add("light", variety.light).range(0, 1).help("The most that brightness and contrast change, as a share.");
  f.add("mirror", mirror)
      .help(
          "Whether half of the examples are mirrored, with left and right joints swapped. Default: if such pairs "
          "exist.");
  f.host("signal", "AbortSignal").help("Aborting rejects the call with the code `aborted`.");
  f.host("onProgress", "(progress: { done: number; total: number }) => void").help("Called now and then.");
}

void KeypointSettings::declare(Fields& f) {
  f.add("size", size);
  f.add("inOrder", inOrder);
  f.add("test", test);
  f.add("seed", seed);
  f.add("variety", variety);
}

void ExampleRange::declare(Fields& f) {
  f.add("variety", variety);
  f.add("seed", seed);
  f.add("to", to);
  f.add("map", map);
  f.add("first", first);
  f.add("count", count);
}

void Examples::declare(Fields& f) {
  f.add("pixels", pixels);
  f.add("maps", maps);
}

Result<KeypointSettings> readSettings(const Json& options, std::span<const std::string> joints) {
  const Place place{"prepareKeypoints", "invalidOption"};
  auto [settings, split, mirror] = HG_TRY(readAs<KeypointOptions>(options, place));
  if (settings.size % 16 != 0) return place.mustBe("size", "a multiple of 16", settings.size);
  settings.inOrder = split == "time";

  const std::vector<int> twins = mirrorTwins(joints);
  bool hasSides = false;
  for (int joint = 0; joint < sizeOf(twins); ++joint) hasSides = hasSides || twins[joint] != joint;
  if (!mirror.value_or(hasSides)) return settings;
  if (twins.empty()) {
    return place.refuse("mirror needs a right joint for each left one, and the reverse; rename them, or leave it out");
  }
  settings.variety.mirror = twins;
  return settings;
}

Examples makeExamples(const Picture& picture, std::span<const Point> joints, const ExampleRange& range) {
  Examples examples;
  for (int i = 0; i < range.count; ++i) {
    Random random(range.seed, RandomUse::streams, range.first + i);
    const std::vector<Point> moved = appendVariant(picture, joints, range.variety, random, range.to, examples.pixels);
    appendHeatMaps(moved, range.map, examples.maps);
  }
  return examples;
}

}  // namespace hg::keypoints
