#include "base/result.h"

#include <unistd.h>

#include <cstring>

namespace hg {

void require(bool condition, const char* invariant) {
  if (condition) return;
  [[maybe_unused]] const auto written = write(STDERR_FILENO, invariant, std::strlen(invariant));
  __builtin_trap();
}

}  // namespace hg
