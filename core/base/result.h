// Errors as values. The core has no exceptions: whatever can fail returns a Result.
#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace hg {

/// What the caller sees as a HomegradError: a stable code, and a message that names the place and the cure.
/// It only views its text, so that the hundreds of places that pass an error on have nothing to move or destroy.
struct Error {
  std::string_view code;
  std::string_view message;
};

template <class T = void>
using Result = std::expected<T, Error>;

/// An error whose text lasts until forgetErrors(), which a module calls once the host has read a command's reply.
Error keepError(std::string_view code, std::string message);
void forgetErrors();

namespace parts {

template <class Code, class... Words>
[[gnu::noinline]] std::unexpected<Error> failure(Code code, Words... words) {
  return std::unexpected(keepError(joined(code), joined(words...)));
}

}  // namespace parts

/// A failed Result whose message is the given parts, joined.
template <class Code, class... Parts>
[[gnu::always_inline]] inline std::unexpected<Error> fail(const Code& code, const Parts&... items) {
  return parts::failure(parts::word(code), parts::word(items)...);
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
