#include "base/text.h"

#include <cmath>

namespace hg {
namespace {

template <class Number>
std::string numberText(Number value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  if (std::abs(value) < 1e15F && value == std::floor(value)) return std::to_string(static_cast<int64_t>(value));
  return shortestDecimal(value);
}

}  // namespace

namespace parts {

void append(std::string& out, const char* text) { out += text; }
void append(std::string& out, const std::string* text) { out += *text; }
void append(std::string& out, const std::string_view* text) { out += *text; }
void append(std::string& out, char letter) { out += letter; }
void append(std::string& out, double number) { out += numberText(number); }
void append(std::string& out, float number) { out += numberText(number); }
void append(std::string& out, int64_t number) { out += std::to_string(number); }

void append(std::string& out, const std::vector<int>* shape) {
  out += '[';
  for (const int& size : *shape) out += cat(&size == shape->data() ? "" : ", ", size);
  out += ']';
}

}  // namespace parts

std::string join(std::span<const std::string> items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) {
    if (&item != items.data()) text += separator;
    text += item;
  }
  return text;
}

}  // namespace hg
