#include "base/result.h"

#include <unistd.h>

#include <cstring>
#include <forward_list>

namespace hg {
namespace {

std::forward_list<std::string>& errorTexts() {
  static std::forward_list<std::string> texts;
  return texts;
}

std::string_view keep(std::string text) { return errorTexts().emplace_front(std::move(text)); }

}  // namespace

Error keepError(std::string_view code, std::string message) {
  return {keep(std::string(code)), keep(std::move(message))};
}

void forgetErrors() { errorTexts().clear(); }

void require(bool condition, const char* invariant) {
  if (condition) return;
  [[maybe_unused]] const auto written = write(STDERR_FILENO, invariant, std::strlen(invariant));
  __builtin_trap();
}

}  // namespace hg
