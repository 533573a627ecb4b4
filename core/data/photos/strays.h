// Finds the images of a set that are no examples. Each call gives a reason for each path, which is empty for the rest.
#pragma once

#include <string>
#include <vector>

#include "data/image/paths.h"

namespace hg::photos {

/// A whole set that was packed a second time inside itself, as flowers/flowers/rose beside flowers/rose.
std::vector<std::string> findRepeatedNests(image::Paths paths);

/// Masks for segmentation: 7_mask.png beside 7.jpg, or masks/7.png beside images/7.jpg.
std::vector<std::string> findMasks(image::Paths paths);

}  // namespace hg::photos
