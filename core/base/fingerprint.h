// A quick hash that tells one data set from another. It finds accidents, and is no defence against a forger.
#pragma once

#include <cstdint>
#include <span>

namespace hg {

/// That of whatever gave `earlier`, followed by `bytes`. It has 53 bits, so that JSON holds it. Files keep it, so it
/// must never change.
uint64_t fingerprint(std::span<const uint8_t> bytes, uint64_t earlier = 0);

}  // namespace hg
