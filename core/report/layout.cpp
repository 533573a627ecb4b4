#include "report/layout.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace hg::report {
namespace {

/// The cells that UTF-8 takes on a terminal. Chinese, Japanese and Korean letters, and emoji, take two.
size_t widthOf(std::string_view text) {
  size_t width = 0;
  for (const char each : text) {
    const auto byte = static_cast<unsigned char>(each);
    const bool continues = (byte & 0xC0U) == 0x80U;
    // The first bytes of U+3000 to U+DFFF, and of all beyond U+FFFF.
    const bool isWide = (byte >= 0xE3U && byte <= 0xEDU) || byte >= 0xF0U;
    if (!continues) width += isWide ? 2 : 1;
  }
  return width;
}

}  // namespace

std::string fixed(double value, int decimals) {
  const double units = std::round(std::abs(value) * std::pow(10.0, decimals));
  if (!std::isfinite(units) || units >= 1e15) return significant(value, 4);
  const auto places = static_cast<size_t>(decimals);
  std::string digits = cat(units);
  if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
  if (places > 0) digits.insert(digits.size() - places, ".");
  return value < 0 && units > 0 ? "-" + digits : digits;
}

std::string significant(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return cat(value);
  const double places = digits - 1 - std::floor(std::log10(std::abs(value)));
  // Only these powers of ten are exact, and a float's text has few digits anyway.
  if (std::abs(places) > 22) return cat(static_cast<float>(value));
  const double power = std::pow(10.0, std::abs(places));
  return cat(places >= 0 ? std::round(value * power) / power : std::round(value / power) * power);
}

std::string percent(double share, int decimals) { return fixed(100 * share, decimals) + "%"; }

std::string count(double value, std::string_view noun) {
  std::string digits = cat(value);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return cat(digits, " ", noun, value == 1 ? "" : "s");
}

std::string plain(const Json& value) {
  if (value.isArray()) return cat("[", join(plainItems(value), ", "), "]");
  if (!value.isNumber()) return value.string();
  return value.number() == std::floor(value.number()) ? cat(value.number()) : significant(value.number(), 6);
}

Texts plainItems(const Json& list) {
  Texts texts;
  for (const Json& item : list.items()) texts.push_back(plain(item));
  return texts;
}

std::string table(const Rows& rows, size_t firstRight, size_t endRight) {
  std::vector<size_t> widths;
  for (const Texts& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], widthOf(row[i]));
  }
  Texts lines;
  for (const Texts& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - widthOf(row[i]), ' ');
      line += i >= firstRight && i < endRight ? cat(padding, row[i], "  ") : cat(row[i], padding, "  ");
    }
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return join(lines, "\n");
}

std::string columns(Rows rows) {
  for (Texts& row : rows) row.insert(row.begin(), "");
  return table(rows, SIZE_MAX);
}

std::string joinFilled(Texts texts, std::string_view separator) {
  std::erase(texts, "");
  return join(texts, separator);
}

}  // namespace hg::report
