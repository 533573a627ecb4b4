// What every fuzz target shares. A target is a file NAME_fuzz.cpp that defines hg::fuzz::tryInput().
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/result.h"

namespace hg::fuzz {

using Bytes = std::span<const uint8_t>;

/// Refusing the input is a success. A failure is a crash, a sanitizer's report, a broken require() or a hang.
Result<> tryInput(Bytes input);

inline std::string_view asText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

}  // namespace hg::fuzz
