// Finds the pictures that repeat another, which must not be scored after the other has been trained on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hg::image {

/// For each picture, the position of the first that it repeats, or else its own. `pixels` holds a small picture of one
/// size for each entry of `classes`.
///
/// Within a class, a copy may differ as much as resizing and compressing make it. Between classes it must be exact,
/// since a faint mark may be all that tells them apart.
std::vector<int> findOriginals(std::span<const uint8_t> pixels, std::span<const int> classes);

}  // namespace hg::image
