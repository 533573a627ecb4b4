// What the wasm modules take in place of parts of the system's libraries.

#include <unistd.h>

#include <__verbose_abort>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

// NOLINTBEGIN: the libraries fix these names and signatures.
namespace {

[[noreturn]] void stop(const char* reason) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, reason, std::strlen(reason));
  __builtin_trap();
}

/// Freed small blocks, in a list for each size. The compiler makes and drops many thousands of tiny vectors.
struct Spare {
  Spare* next;
};
constexpr size_t kGrain = 16;
constexpr size_t kClasses = 8;
Spare* spares[kClasses];

size_t classOf(size_t size) { return (size - 1) / kGrain; }

}  // namespace

// Every block comes from malloc, so the delete that is not told a size can stay a plain free.
void* operator new(size_t size) {
  if (const size_t list = classOf(size); list < kClasses) {
    if (Spare* spare = spares[list]) {
      spares[list] = spare->next;
      return spare;
    }
    size = (list + 1) * kGrain;
  }
  void* block = std::malloc(size == 0 ? 1 : size);
  if (block == nullptr) stop("it ran out of memory");
  return block;
}

void operator delete(void* block, size_t size) noexcept {
  const size_t list = classOf(size);
  if (list >= kClasses || block == nullptr) return std::free(block);
  spares[list] = new (block) Spare{spares[list]};
}

// libc++ and libc++abi print their last words with printf, which is 6 KB of the download. The bare format says enough.
void std::__libcpp_verbose_abort(const char* format, ...) { stop(format); }
extern "C" void abort_message(const char* format, ...) { stop(format); }

// The JSON parser quotes a control character with snprintf, in a message that core/base/json.cpp drops. That alone
// would link printf too.
extern "C" int snprintf(char* text, size_t /*size*/, const char* format, ...) {
  if (std::strncmp(format, "<U+", 3) != 0) stop("a wasm module has no snprintf; use cat()");
  *text = '\0';
  return 0;
}

// The shipped modules are linked with --wrap=strtod. Their host reads decimal numbers exactly too. The C library's
// reader works in 128-bit floats, which wasm has to imitate: that is slower, and 5 KB of the download. Every caller
// gives one number and nothing after it.
extern "C" [[clang::import_module("host"), clang::import_name("parseNumber")]] double parseNumber(const char* text,
                                                                                                  size_t size);
extern "C" double __wrap_strtod(const char* text, char** end) {
  const size_t size = std::strlen(text);
  if (end != nullptr) *end = const_cast<char*>(text) + size;
  return parseNumber(text, size);
}

// The JSON parser reads a whole number with these first, and falls back on strtod if errno is set.
extern "C" unsigned long long __wrap_strtoull(const char* text, char** end, int /*base*/) {
  unsigned long long number = 0;
  const char* digit = text;
  for (; *digit >= '0' && *digit <= '9'; ++digit) number = (number * 10) + (*digit - '0');
  if (digit - text > 18) errno = ERANGE;
  *end = const_cast<char*>(digit);
  return number;
}
extern "C" long long __wrap_strtoll(const char* text, char** end, int base) {
  const unsigned long long size = __wrap_strtoull(text + (*text == '-' ? 1 : 0), end, base);
  return static_cast<long long>(*text == '-' ? 0 - size : size);
}

// The libraries' type information points at these tables, whose functions only dynamic_cast and catch would call.
extern "C" {
[[gnu::weak]] void* _ZTVN10__cxxabiv117__class_type_infoE[3];
[[gnu::weak]] void* _ZTVN10__cxxabiv120__si_class_type_infoE[3];
}

// Debian builds its wasm compiler runtime with a stack protector, whose two symbols its C library lacks.
extern "C" {
[[gnu::weak]] unsigned long __stack_chk_guard = 0x5eed5eed;
[[gnu::weak]] void __stack_chk_fail() { __builtin_trap(); }
}
// NOLINTEND
