// Finds the pictures that repeat another, which must not be scored after the other has been trained on.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace hg::image {

/// For each picture, the position of the first that it repeats, or else its own. `pixels` holds a square of RGB for
/// each entry of `classes`, whose `side` is a multiple of 8. What is much smaller than one of its pixels goes unseen.
///
/// Within a class, a copy may have been resized, compressed, flipped, brightened or darkened. Between classes it must
/// be exact, since a faint mark, a side or the light may be all that tells them apart.
std::vector<int> findOriginals(std::span<const uint8_t> pixels, int side, std::span<const int> classes);

/// The same `originals`, where the pictures of a class that Roboflow made from one source repeat each other too.
std::vector<int> joinAugmented(std::span<const int> originals, std::span<const std::string> names,
                               std::span<const int> classes);

}  // namespace hg::image
