#include "data/keypoints/examples.h"

#include <optional>

#include "base/random.h"
#include "base/shape.h"
#include "data/keypoints/heat_maps.h"

namespace hg::keypoints {
namespace {

struct KeypointOptions {
  KeypointSettings settings{.variety = {.degrees = 15, .zoom = 0.2, .shift = 0.15, .light = 0.3}};
  std::optional<std::string> split;
  std::optional<bool> mirror;

  void declare(Fields& f) {
    f.add("size", settings.size).range(48, 160);
    f.add("split", split).oneOf({"random", "time"});
    f.add("test", settings.test).range(Range::fraction());
    f.add("seed", settings.seed);
    f.add("rotate", settings.variety.degrees).range(0, 180);
    f.add("zoom", settings.variety.zoom).range(0, 1);
    f.add("shift", settings.variety.shift).range(0, 0.5);
    f.add("light", settings.variety.light).range(0, 1);
    f.add("mirror", mirror);
  }
};

}  // namespace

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
