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

TextPart::TextPart(const std::string& value) { text = value; }
TextPart::TextPart(int64_t value) : text(std::to_string(value)) {}
TextPart::TextPart(double value) : text(numberText(value)) {}
TextPart::TextPart(float value) : text(numberText(value)) {}

TextPart::TextPart(const std::vector<int>& shape) : text("[") {
  for (const int size : shape) text += cat(text.size() > 1 ? ", " : "", size);
  text += ']';
}

std::string joinParts(std::initializer_list<TextPart> parts) {
  std::string text;
  for (const TextPart& part : parts) text += part.text;
  return text;
}

std::string join(std::span<const std::string> items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) {
    if (&item != items.data()) text += separator;
    text += item;
  }
  return text;
}

}  // namespace hg
