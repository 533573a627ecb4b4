// Numbers as integers that wrap, which is what masks hide. Each limit leaves room for the sum of 255 members.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace hg::federated {

/// A value of an update takes 64 bits, in steps of 2^-24.
inline constexpr double kNarrowLimit = 0x1p31;
/// A statistic takes 384 bits, in steps of 2^-160, so that one format holds the squares of dates and of millionths.
inline constexpr double kWideLimit = 0x1p215;

/// Two's complement, with the lowest word first.
using WideFixed = std::array<uint64_t, 6>;

/// The nearest step. Nothing if the value is not finite, or is beyond the limit on either side of 0.
std::optional<uint64_t> toNarrow(double value);
std::optional<WideFixed> toWide(double value);

/// The nearest double.
double fromNarrow(uint64_t fixed);
double fromWide(WideFixed fixed);

WideFixed addWide(WideFixed a, const WideFixed& b);
WideFixed negateWide(WideFixed fixed);

}  // namespace hg::federated
