// Reads classes from paths. Each call gives a label for each path, which is empty where the path names no class.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/image/parts.h"

namespace hg::photos {

/// The class is the first folder in which the paths of a part differ, or else the folder that holds them all.
/// `known` are the classes of the set that is added to, or of the model that is scored.
std::vector<std::string> classesByFolder(image::Paths paths, std::span<const image::PartFolder> parts,
                                         std::span<const std::string> known);

/// Classes in the names of files, as in cat.0.jpg. It gives no labels at all unless nearly every name has one.
std::vector<std::string> classesByName(image::Paths paths, std::span<const image::PartFolder> parts,
                                       std::span<const std::string> known);

}  // namespace hg::photos
