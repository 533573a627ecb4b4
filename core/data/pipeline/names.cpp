#include "data/pipeline/names.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <map>
#include <utility>

#include "base/json.h"
#include "base/shape.h"

#ifdef __wasm__
/// Writes the text in Unicode's composed form, and gives how many bytes that took.
extern "C" [[clang::import_module("host"), clang::import_name("normalize")]] size_t hostNormalize(
    const char* text, size_t size, bool toLower, char* out, size_t room);
#endif

namespace hg::data {
namespace {

/// What JavaScript takes for a space, beyond ASCII and U+2000 to U+200A.
constexpr std::array<std::string_view, 8> kWideSpaces = {"\u00a0", "\u1680", "\u2028", "\u2029",
                                                         "\u202f", "\u205f", "\u3000", "\ufeff"};

bool isAscii(char c) { return static_cast<uint8_t>(c) < 0x80; }
bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// The host has Unicode's tables. A native build, which only tests use, knows the case of ASCII alone.
std::string normalized(std::string_view text, bool toLower) {
#ifdef __wasm__
  if (!std::ranges::all_of(text, isAscii)) {
    // No character takes more than three times its bytes in either form.
    std::string out(3 * text.size(), '\0');
    out.resize(hostNormalize(text.data(), text.size(), toLower, out.data(), out.size()));
    return out;
  }
#endif
  std::string out(text);
  for (char& c : out) c = toLower && c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
  return out;
}

size_t spaceAt(std::string_view text) {
  if (isAscii(text[0])) return text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r') ? 1 : 0;
  if (text.size() > 2 && text.starts_with("\xe2\x80") && static_cast<uint8_t>(text[2]) <= 0x8a) return 3;
  for (const std::string_view space : kWideSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string_view withoutZeroFraction(std::string_view text) {
  const size_t first = text.starts_with('-') ? 1 : 0;
  const size_t mark = text.find_first_not_of("0123456789", first);
  if (mark == first || mark == std::string_view::npos || (text[mark] != '.' && text[mark] != ',')) return text;
  const std::string_view fraction = text.substr(mark + 1);
  return fraction == "0" || fraction == "00" ? text.substr(0, mark) : text;
}

/// Infinity for a label that is no number, which puts it last.
double valueOf(const std::string& label) {
  constexpr double kLast = std::numeric_limits<double>::infinity();
  if (!std::ranges::any_of(label, isDigit) || label.find_first_not_of("0123456789+-.eE") != std::string::npos) {
    return kLast;
  }
  char* end = nullptr;
  const double value = std::strtod(label.c_str(), &end);
  return *end != '\0' || std::isnan(value) ? kLast : value;
}

}  // namespace

std::string halfWidth(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = [&](size_t ahead) { return static_cast<uint8_t>(text[i + ahead]); };
    const int code = byte(0) == 0xef && i + 2 < text.size() ? ((byte(1) & 0x3f) << 6) | (byte(2) & 0x3f) : 0;
    // U+FF01 to U+FF5E follow ASCII's order.
    const bool isWide = code >= 0xf01 && code <= 0xf5e;
    out.push_back(isWide ? static_cast<char>(code - 0xf00 + ' ') : text[i]);
    if (isWide) i += 2;
  }
  return out;
}

std::string tidyLabel(std::string_view text) {
  const std::string composed = normalized(text, false);
  std::string out;
  for (std::string_view rest = composed; !rest.empty();) {
    const size_t space = spaceAt(rest);
    if (space == 0 || (!out.empty() && out.back() != ' ')) out.push_back(space == 0 ? rest.front() : ' ');
    rest.remove_prefix(std::max<size_t>(space, 1));
  }
  if (out.ends_with(' ')) out.pop_back();
  out.resize(withoutZeroFraction(out).size());
  return out;
}

std::string foldLabel(std::string_view text) { return normalized(tidyLabel(halfWidth(text)), true); }

std::string foldName(std::string_view name) {
  std::string folded = foldLabel(name);
  std::erase_if(folded, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return folded;
}

Finder::Finder(std::span<const std::string> texts, Fold fold) : fold_(fold) {
  for (int i = 0; i < sizeOf(texts); ++i) {
    if (!exact_.try_emplace(texts[i], i).second) continue;
    const auto [entry, isNew] = folded_.try_emplace(fold(texts[i]), i);
    if (!isNew) entry->second = -1;
  }
}

std::optional<int> Finder::operator()(std::string_view text) const {
  if (const auto exact = exact_.find(std::string(text)); exact != exact_.end()) return exact->second;
  const auto near = folded_.find(fold_(text));
  if (near == folded_.end() || near->second < 0) return {};
  return near->second;
}

std::vector<int> labelOrder(std::span<const std::string> labels) {
  std::multimap<std::pair<double, std::string_view>, int> sorted;
  for (int i = 0; i < sizeOf(labels); ++i)
    sorted.emplace(std::pair(valueOf(labels[i]), std::string_view(labels[i])), i);
  std::vector<int> order;
  for (const auto& [key, position] : sorted) order.push_back(position);
  return order;
}

std::string rowsText(int64_t count) {
  std::string digits = cat(count);
  for (int at = sizeOf(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return cat(digits, count == 1 ? " row" : " rows");
}

std::string listNames(std::span<const std::string> names) {
  constexpr size_t kListed = 20;
  std::vector<std::string> listed;
  for (const std::string& name : names.first(std::min(names.size(), kListed))) listed.push_back(Json(name).dump());
  return cat(join(listed, ", "), names.size() > kListed ? cat(" and ", names.size() - kListed, " more") : "");
}

std::unexpected<Error> unknownColumn(std::string_view name, std::span<const std::string> names,
                                     std::string_view option) {
  return fail("invalidOption", "the option ", option, " names the column ", Json(name).dump(), ", but the table has ",
              listNames(names));
}

}  // namespace hg::data
