// Errors as values. The core has no exceptions: whatever can fail returns a Result.
#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace hg {

/// What the caller sees as a HomegradError: a stable code, and a message that names the place and the cure.
struct Error {
  std::string code;
  std::string message;
};

template <class T = void>
using Result = std::expected<T, Error>;

/// A failed Result whose message is the given parts, joined.
template <class... Parts>
std::unexpected<Error> fail(std::string_view code, const Parts&... parts) {
  return std::unexpected(Error{std::string(code), cat(parts...)});
}

/// Stops the program on a broken invariant. Never for bad input, which gets an Error.
void require(bool condition, const char* invariant);

}  // namespace hg

/// The value of a Result, or else an early return of its error.
#define HG_TRY(...)                                                   \
  __extension__({                                                     \
    auto hgTried = (__VA_ARGS__);                                     \
    if (!hgTried) return std::unexpected(std::move(hgTried).error()); \
    *std::move(hgTried);                                              \
  })
