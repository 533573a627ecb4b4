// What the wasm modules take in place of parts of the system's libraries.

#include <unistd.h>

#include <__verbose_abort>
#include <cstring>

// NOLINTBEGIN: the libraries fix these names and signatures.
namespace {

[[noreturn]] void stop(const char* reason) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, reason, std::strlen(reason));
  __builtin_trap();
}

}  // namespace

// libc++ and libc++abi print their last words with printf, which is 6 KB of the download. The bare format says enough.
void std::__libcpp_verbose_abort(const char* format, ...) { stop(format); }
extern "C" void abort_message(const char* format, ...) { stop(format); }

// Debian builds its wasm compiler runtime with a stack protector, whose two symbols its C library lacks.
extern "C" {
[[gnu::weak]] unsigned long __stack_chk_guard = 0x5eed5eed;
[[gnu::weak]] void __stack_chk_fail() { __builtin_trap(); }
}
// NOLINTEND
