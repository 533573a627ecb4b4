// Builds messages and shader source. It stands in for std::format, which would add 120 KB to the download.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hg {

/// What cat() takes: text, a number, or a shape such as [7, 7, 32]. Each becomes a plain word that needs no clean-up,
/// and each list of types is joined by one function, so a message adds little more than its words to the download.
namespace parts {

inline const char* word(const char* text) { return text; }
inline const std::string* word(const std::string& text) { return &text; }
inline const std::string_view* word(const std::string_view& text) { return &text; }
inline const std::vector<int>* word(const std::vector<int>& shape) { return &shape; }
inline char word(char letter) { return letter; }
inline double word(double number) { return number; }
inline float word(float number) { return number; }
template <std::integral T>
int64_t word(T number) {
  return static_cast<int64_t>(number);
}

void append(std::string& out, const char* text);
void append(std::string& out, const std::string* text);
void append(std::string& out, const std::string_view* text);
void append(std::string& out, const std::vector<int>* shape);
void append(std::string& out, char letter);
void append(std::string& out, double number);
void append(std::string& out, float number);
void append(std::string& out, int64_t number);

template <class... Words>
[[gnu::noinline]] std::string joined(Words... words) {
  std::string out;
  (append(out, words), ...);
  return out;
}

}  // namespace parts

/// Joins its arguments. Numbers take the shortest form that reads back as the same value.
template <class... Parts>
[[gnu::always_inline]] inline std::string cat(const Parts&... items) {
  return parts::joined(parts::word(items)...);
}

std::string join(std::span<const std::string> items, std::string_view separator);

/// The shortest decimal text of a finite number.
std::string shortestDecimal(double value);
std::string shortestDecimal(float value);

}  // namespace hg
