// Warnings about several images or joints at once.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "data/warning.h"

namespace hg::keypoints {

/// Adds one that lists the first few names, if there are any.
inline void warnOf(std::vector<DataWarning>& warnings, const char* code, std::span<const std::string> names,
                   const char* what) {
  constexpr size_t kListed = 5;
  if (names.empty()) return;
  const std::string more = names.size() > kListed ? cat(" and ", names.size() - kListed, " more") : "";
  warnings.push_back({code, cat(what, ": ", join(names.first(std::min(names.size(), kListed)), ", "), more), names[0]});
}

}  // namespace hg::keypoints
