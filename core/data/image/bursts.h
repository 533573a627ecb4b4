// Finds the runs of pictures that come from one burst or video. A score on some after training on the rest flatters.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hg::image {

/// For each picture, the position of the first of its burst. `pixels` holds a small picture of one size for each entry
/// of `classes`, in which a negative number leaves the picture out.
///
/// A burst goes on while neighbours in a class are far more alike than its other pictures. One that is most of its
/// class is cut into stretches, so that some of the class can still be held out.
std::vector<int> findBursts(std::span<const uint8_t> pixels, std::span<const int> classes);

}  // namespace hg::image
