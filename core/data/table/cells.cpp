#include "data/table/cells.h"

#include <array>

#include "data/pipeline/names.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

/// No-break, figure, thin, zero-width, narrow no-break and ideographic spaces, and a stray byte order mark.
constexpr std::array<std::string_view, 7> kWideSpaces = {"\u00a0", "\u2007", "\u2009", "\u200b",
                                                         "\u202f", "\u3000", "\ufeff"};

constexpr std::string_view kMissing =
    "na|n/a|n.a.|n.a|nan|-nan|nat|null|(null)|<null>|<na>|undefined|(blank)|(empty)|?|-|--|---|.|..|\\n|\"\"|"
    "\u2013|\u2014|#n/a|#na|#value!|#div/0!|#ref!|#name?|#num!|#null!";
constexpr std::string_view kMaybeMissing =
    "none|nil|missing|unknown|unk|blank|empty|no data|not available|not applicable|nd|n.d.|n/d|tbd|k.a.|*|...|:";

[[gnu::always_inline]] inline bool isPlainSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[gnu::always_inline]] inline bool isAscii(char c) { return static_cast<uint8_t>(c) < 0x80; }
[[gnu::always_inline]] inline char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

size_t trailingSpace(std::string_view text) {
  if (text.empty()) return 0;
  if (isAscii(text.back())) return isPlainSpace(text.back()) ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.ends_with(space)) return space.size();
  }
  return 0;
}

/// Also takes -999.0 for -999.
bool isListed(std::string_view cell, const std::vector<std::string>& spellings) {
  for (const std::string& spelling : spellings) {
    if (sameWord(cell, spelling)) return true;
    const auto wanted = parsePlain(spelling);
    if (wanted && parsePlain(cell) == wanted) return true;
  }
  return false;
}

}  // namespace

bool hasFullWidth(std::string_view text) {
  for (size_t i = 0; i + 2 < text.size(); ++i) {
    if (text[i] != '\xef') continue;
    const std::string_view character = text.substr(i, 3);
    if (character >= "\uff01" && character <= "\uff5e") return true;
  }
  return false;
}

size_t leadingSpace(std::string_view text) {
  if (text.empty()) return 0;
  if (isAscii(text.front())) return isPlainSpace(text.front()) ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string_view trim(std::string_view text) {
  while (const size_t size = leadingSpace(text)) text.remove_prefix(size);
  while (const size_t size = trailingSpace(text)) text.remove_suffix(size);
  return text;
}

std::string singleSpaced(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t space = leadingSpace(text);
    if (space == 0 || !out.ends_with(' ')) out.push_back(space == 0 ? text.front() : ' ');
    text.remove_prefix(space == 0 ? 1 : space);
  }
  return out;
}

std::string_view withoutMark(std::string_view cell) {
  if (!cell.empty() && cell.front() == kStoredNumber) cell.remove_prefix(1);
  return cell;
}

bool sameWord(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (lower(a[i]) != lower(b[i])) return false;
  }
  return true;
}

bool isAmong(std::string_view word, std::string_view list) {
  size_t start = 0;
  for (size_t i = 0; i <= list.size(); ++i) {
    if (i < list.size() && list[i] != '|') continue;
    if (i - start == word.size() && sameWord(word, list.substr(start, i - start))) return true;
    start = i + 1;
  }
  return false;
}

Missing MissingRules::judge(std::string_view cell) const {
  if (cell.empty() || isListed(withoutMark(cell), missing)) return Missing::yes;
  if (isDigit(cell.back()) || isListed(cell, notMissing)) return Missing::no;
  if (hasFullWidth(cell)) return judge(data::halfWidth(cell));
  if (isAmong(cell, kMissing)) return Missing::yes;
  return isAmong(cell, kMaybeMissing) ? Missing::maybe : Missing::no;
}

}  // namespace hg::sheet
