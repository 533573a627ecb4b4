// Errors as values. The core has no exceptions: whatever can fail returns a Result.
#pragma once

#include <expected>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "base/text.h"

namespace hg {

/// What the caller sees as a HomegradError: a stable code, and a message that names the place and the cure.
/// It is one pointer to its text, so that passing it on costs hundreds of callers little code.
class [[clang::trivial_abi]] Error {
 public:
  Error(std::string code, std::string message);
  Error(const Error& other);
  [[gnu::always_inline]] Error(Error&& other) noexcept : text_(std::exchange(other.text_, nullptr)) {}
  Error& operator=(Error other) noexcept {
    std::swap(text_, other.text_);
    return *this;
  }
  [[gnu::always_inline]] ~Error() {
    if (text_ != nullptr) drop(text_);
  }

  const std::string& code() const { return text_->code; }
  const std::string& message() const { return text_->message; }

 private:
  struct Text {
    std::string code;
    std::string message;
  };
  static void drop(Text* text);

  Text* text_;
};

template <class T = void>
using Result = std::expected<T, Error>;

namespace parts {

template <class Code, class... Words>
[[gnu::noinline]] std::unexpected<Error> failure(Code code, Words... words) {
  return std::unexpected(Error(joined(code), joined(words...)));
}

}  // namespace parts

/// A failed Result whose message is the given parts, joined.
template <class Code, class... Parts>
[[gnu::always_inline]] inline std::unexpected<Error> fail(const Code& code, const Parts&... items) {
  return parts::failure(parts::word(code), parts::word(items)...);
}

/// Stops the program on a broken invariant. Never for bad input, which gets an Error.
void require(bool condition, const char* invariant);

namespace parts {

/// Holds a Result until HG_TRY has taken its value or its error. Nothing is then left to destroy, and saying so spares
/// each use two calls of a destructor.
template <class T>
union Tried {
  Result<T> result;

  [[gnu::always_inline]] ~Tried() {}

  [[gnu::always_inline]] T take() {
    if constexpr (!std::is_void_v<T>) {
      T value = *std::move(result);
      std::destroy_at(&*result);
      return value;
    }
  }
};

template <class T>
Tried(Result<T>) -> Tried<T>;

}  // namespace parts
}  // namespace hg

/// The value of a Result, or else an early return of its error.
#define HG_TRY(...)                                                                 \
  __extension__({                                                                   \
    ::hg::parts::Tried hgTried{(__VA_ARGS__)};                                      \
    if (!hgTried.result) return std::unexpected(std::move(hgTried.result).error()); \
    hgTried.take();                                                                 \
  })
