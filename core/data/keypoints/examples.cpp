#include "data/keypoints/examples.h"

#include <algorithm>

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
      .help(
          "The share of the images to hold out. With 0, the score is on the training images. Default: those marked "
          "`heldOut`, or else 0.2.");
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

Result<> Augmentation::countVariants(int images, int joints) {
  // Each image gives at least kVariants examples, and all give at least kExamples, while they fit in kRoom bytes.
  constexpr int kVariants = 8;
  constexpr int kExamples = 2048;
  constexpr int64_t kRoom = int64_t{1} << 28;
  const int64_t bytes = images * ((int64_t{3} * to.area()) + (int64_t{4} * map.area() * joints));
  if (bytes > 4 * kRoom) {
    return fail("tooLarge", "the images and their heat maps take more than 1 GiB; use fewer, or a smaller size");
  }
  variants = static_cast<int>(std::clamp<int64_t>(kRoom / bytes, 1, std::max(kVariants, ceilDiv(kExamples, images))));
  return {};
}

void Augmentation::declare(Fields& f) {
  f.add("variety", variety);
  f.add("seed", seed);
  f.add("to", to);
  f.add("map", map);
  f.add("variants", variants);
}

void Examples::declare(Fields& f) {
  f.add("pixels", pixels);
  f.add("maps", maps);
}

Result<KeypointSettings> readSettings(const Json& options, std::span<const std::string> joints) {
  const Place place{"prepareKeypoints", "invalidOption"};
  auto [settings, split, mirror] = HG_TRY(readAs<KeypointOptions>(options, place));
  if (settings.size % 16 != 0) return place.mustBe("size", "a multiple of 16", settings.size);
  if (split) settings.inOrder = split == "time";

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

Examples makeExamples(const Picture& picture, std::span<const Point> joints, const Augmentation& augmentation,
                      int first, int count) {
  Examples examples;
  for (int i = 0; i < count; ++i) {
    Random random(augmentation.seed, RandomUse::streams, first + i);
    const std::vector<Point> moved =
        appendVariant(picture, joints, augmentation.variety, random, augmentation.to, examples.pixels);
    appendHeatMaps(moved, augmentation.map, examples.maps);
  }
  return examples;
}

}  // namespace hg::keypoints
