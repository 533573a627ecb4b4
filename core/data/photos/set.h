// What a set keeps of each photo, and how many it may hold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "base/result.h"
#include "data/image/resize.h"

namespace hg::photos {

constexpr int kMaxPhotos = 20'000;
/// The most that pixels, or the activations that stand for them, may take.
constexpr int64_t kMaxKeptBytes = int64_t{1} << 28;
/// What the linear baseline sees of a thumbnail. Saved baselines depend on it.
constexpr int kSketchSide = 12;

/// Takes the user's options. A `fit` is one of `image::kFits`.
inline image::Rule ruleFor(bool hasBackbone, std::optional<int> size, const std::optional<std::string>& fit) {
  const int side = size.value_or(hasBackbone ? 224 : 64);
  image::Rule rule{.width = side, .height = side, .autoLevels = true, .draft = true};
  if (fit) rule.fit = static_cast<image::Fit>(std::ranges::find(image::kFits, *fit) - image::kFits.begin());
  return rule;
}

/// Whether to keep the photos' pixels, as the user has `asked` or else while there is room. Fails with `tooLarge`.
inline Result<bool> keepsPixels(int photos, int side, bool hasBackbone, std::optional<bool> asked) {
  constexpr int64_t kUsualBytes = int64_t{160} << 20;
  if (photos > kMaxPhotos) return fail("tooLarge", photos, " photos are past the limit of ", kMaxPhotos, "; use fewer");
  const int64_t bytes = int64_t{3} * photos * side * side;
  const bool keeps = !hasBackbone || asked.value_or(bytes <= kUsualBytes);
  if (!keeps || bytes <= kMaxKeptBytes) return keeps;
  return fail("tooLarge", "the pixels of ", photos, " photos at ", side, " a side are past the limit of 256 MiB; ",
              "use fewer photos or a smaller size, or ", hasBackbone ? "do not keep them" : "a backbone");
}

}  // namespace hg::photos
