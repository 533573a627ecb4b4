#include "data/keypoints/plan.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/shape.h"
#include "data/image/copies.h"
#include "data/image/resize.h"
#include "data/keypoints/network.h"
#include "data/keypoints/warnings.h"
#include "data/pipeline/dataset.h"

namespace hg::keypoints {
namespace {

using data::Part;
using Rows = std::vector<int>;

/// Frames of one scene differ only in their subject, which may be small.
constexpr int kLookSide = 64;
constexpr double kTestShare = 0.2;
/// With fewer videos than this, holding one out would take too much from training.
constexpr int kLeastVideos = 3;
constexpr int kCorrectingVariants = 8;

std::span<const Point> poseOf(const Images& set, int row) {
  return set.points.subspan(row * set.joints.size(), set.joints.size());
}

/// Whether the joints move less than half as far between neighbouring images as between distant ones.
bool isVideo(const Images& set, const Rows& rows) {
  const auto moveOver = [&](size_t lag) {
    double sum = 0;
    int count = 0;
    for (size_t i = lag; i < rows.size(); ++i) {
      for (size_t joint = 0; joint < set.joints.size(); ++joint) {
        const Point a = poseOf(set, rows[i])[joint];
        const Point b = poseOf(set, rows[i - lag])[joint];
        if (!a.isKnown() || !b.isKnown()) continue;
        sum += std::abs(a.x - b.x) + std::abs(a.y - b.y);
        ++count;
      }
    }
    return sum / count;
  };
  return 2 * moveOver(1) < moveOver(rows.size() / 2);
}

Result<> splitImages(const Images& set, const Rows& originals, const KeypointSettings& settings, Plan& plan) {
  const int count = sizeOf(set.images);
  Rows distinct;
  std::vector<double> times;
  std::vector<Part> given;
  std::map<std::string, int> videos;
  Rows groups;
  for (int row = 0; row < count; ++row) {
    const Image& image = set.images[row];
    if (originals[row] == row) distinct.push_back(row);
    times.push_back(row);
    given.push_back(image.heldOut == true ? Part::test : Part::train);
    groups.push_back(image.group ? videos.try_emplace(*image.group, sizeOf(videos)).first->second : -1);
  }
  std::vector<uint8_t> shown;
  for (const Point point : set.points) shown.push_back(point.isKnown() ? 1 : 0);

  // Only the originals are dealt, so that a copy changes nothing.
  const Rows own = data::allRows(count);
  data::Examples examples{.count = count, .noun = "images", .rows = distinct, .tags = shown, .originals = own};
  data::SplitOptions options{.seed = settings.seed};
  if (!settings.test && !settings.inOrder && std::ranges::contains(given, Part::test)) {
    examples.rows = {};
    examples.given = given;
    examples.originals = originals;
  } else if (!settings.inOrder && sizeOf(videos) >= kLeastVideos) {
    examples.columns.push_back({.role = data::SplitColumn::Role::group, .codes = groups});
  } else if (settings.inOrder ? *settings.inOrder : isVideo(set, distinct)) {
    examples.columns.push_back({.role = data::SplitColumn::Role::time, .values = times});
    options.by = data::SplitKind::time;
    options.because = settings.inOrder ? "" : "they are frames of one video";
  }
  data::Splitter splitter(examples, options);
  const bool areAllOne = distinct.size() == 1 && count > 1;
  const data::Split split =
      HG_TRY(splitter.split({.test = settings.test.value_or(kTestShare), .isOptional = areAllOne}));
  if (split.train.empty()) return fail("invalidData", "every image is held out; give some to train on");

  std::set<int> held;
  for (const int row : split.test) {
    if (held.insert(originals[row]).second) plan.test.push_back(row);
  }
  if (examples.given.empty()) {
    for (int row = 0; row < count; ++row) {
      if (!held.contains(originals[row])) plan.train.push_back(row);
    }
  } else {
    plan.train = split.train;
  }
  auto [choice, warnings] = splitter.report();
  plan.choice = std::move(choice);
  if (plan.choice.split == data::SplitKind::random && sizeOf(distinct) < count) {
    plan.choice = {data::SplitKind::group, "The images are held out at random, but each stays with its copies."};
  }
  plan.warnings = std::move(warnings);
  return {};
}

/// The whole image at about the median proportions, in multiples of the network's coarsest cell.
Extent inputFor(const Images& set, const Rows& rows, int size) {
  std::multiset<double> aspects;
  for (const int row : rows)
    aspects.insert(static_cast<double>(set.images[row].extent.height) / set.images[row].extent.width);
  const double aspect = *std::next(aspects.begin(), sizeOf(rows) / 2);
  const auto side = [&](double share) {
    return std::max(32, 16 * static_cast<int>(std::round(size * std::min(share, 1.0) / 16)));
  };
  return {side(1 / aspect), side(aspect)};
}

/// The joints that some image shows, but none of these.
std::vector<std::string> absentFrom(const Images& set, const Rows& rows) {
  std::vector<bool> isAbsent(set.joints.size());
  for (size_t i = 0; i < set.points.size(); ++i) {
    if (set.points[i].isKnown()) isAbsent[i % isAbsent.size()] = true;
  }
  std::vector<std::string> names;
  for (size_t joint = 0; joint < isAbsent.size(); ++joint) {
    const auto shows = [&](int row) { return poseOf(set, row)[joint].isKnown(); };
    if (isAbsent[joint] && std::ranges::none_of(rows, shows)) names.push_back(set.joints[joint]);
  }
  return names;
}

}  // namespace

void Planner::addPreview(const Picture& preview) {
  looks_.append_range(image::shrink(preview.pixels, preview.extent.width, preview.extent.height, kLookSide));
}

Result<Plan> Planner::plan(const Images& set) const {
  const KeypointSettings settings = HG_TRY(readSettings(set.options, set.joints));
  const Rows oneClass(set.images.size());
  std::vector<std::string> names;
  for (const Image& image : set.images) names.push_back(image.name);
  const Rows originals = image::joinAugmented(image::findOriginals(looks_, kLookSide, oneClass), names, oneClass);

  Plan plan;
  HG_TRY(splitImages(set, originals, settings, plan));
  const Extent input = set.input.value_or(inputFor(set, plan.train, settings.size));
  plan.spec = heatMapNetwork(input, sizeOf(set.joints));
  plan.fit = fitFor(sizeOf(plan.train));
  plan.augmentation = {settings.variety, settings.seed, input, {input.width / kStride, input.height / kStride}};
  HG_TRY(plan.augmentation.countVariants(sizeOf(plan.train), sizeOf(set.joints)));
  // A trained model is only corrected.
  if (set.input) plan.augmentation.variants = std::min(plan.augmentation.variants, kCorrectingVariants);

  std::vector<std::string> copies;
  for (int row = 0; row < sizeOf(names); ++row) {
    if (originals[row] != row) copies.push_back(names[row]);
  }
  warnOf(plan.warnings, "unseenJoint", absentFrom(set, plan.train), "no training image shows these joints");
  warnOf(plan.warnings, "duplicateImages", copies, "these images repeat others, and are not scored");
  if (plan.test.empty()) {
    plan.caveats.push_back({"nothingHeldOut", "no image is held out, so the score flatters the model"});
  } else {
    warnOf(plan.caveats, "unscoredJoint", absentFrom(set, plan.test),
           "no held-out image shows these joints, so they are not scored");
  }
  return plan;
}

}  // namespace hg::keypoints
