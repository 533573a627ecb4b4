// Builds messages and shader source. It stands in for std::format, which would add 120 KB to the download.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hg {

/// One argument of cat(): text, a number, or a shape such as [7, 7, 32].
struct TextPart {
  TextPart(const char* value) : text(value) {}
  TextPart(std::string_view value) : text(value) {}
  TextPart(const std::string& value);
  TextPart(char value) : text(1, value) {}
  TextPart(int64_t value);
  template <std::integral T>
  TextPart(T value) : TextPart(static_cast<int64_t>(value)) {}
  TextPart(double value);
  TextPart(float value);
  TextPart(const std::vector<int>& shape);

  std::string text;
};

std::string joinParts(std::initializer_list<TextPart> parts);

/// Joins its arguments. Numbers take the shortest form that reads back as the same value.
template <class... Parts>
std::string cat(const Parts&... parts) {
  return joinParts({TextPart(parts)...});
}

std::string join(std::span<const std::string> items, std::string_view separator);

/// The shortest decimal text of a finite number.
std::string shortestDecimal(double value);
std::string shortestDecimal(float value);

}  // namespace hg
