#include "base/result.h"

#include <unistd.h>

#include <cstring>

namespace hg {

Error::Error(std::string code, std::string message) : text_(new Text{std::move(code), std::move(message)}) {}
Error::Error(const Error& other) : Error(other.code(), other.message()) {}

void Error::drop(Text* text) { delete text; }

void require(bool condition, const char* invariant) {
  if (condition) return;
  [[maybe_unused]] const auto written = write(STDERR_FILENO, invariant, std::strlen(invariant));
  __builtin_trap();
}

}  // namespace hg
