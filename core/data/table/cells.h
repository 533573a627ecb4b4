// One cell of a table as text: its stray spaces, and the spellings of a missing value.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hg::sheet {

/// Opens a cell that its file stored as a number, so that its point is a decimal point whatever the locale.
constexpr char kStoredNumber = '\x01';

[[gnu::always_inline]] inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
[[gnu::always_inline]] inline bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Exact equality, for short cells in a hot loop.
[[gnu::always_inline]] inline bool isSame(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (const char *x = a.data(), *y = b.data(), *end = x + a.size(); x != end;) {
    if (*x++ != *y++) return false;
  }
  return true;
}

/// Whether the text has a full-width letter, digit or sign, which `data::halfWidth` would change.
bool hasFullWidth(std::string_view text);

/// The length in bytes of the space that `text` starts with, or 0. Spaces that do not break or show count too.
size_t leadingSpace(std::string_view text);
std::string_view trim(std::string_view text);
/// The text with each run of spaces and line breaks as one space.
std::string singleSpaced(std::string_view text);
std::string_view withoutMark(std::string_view cell);
/// Equality that is blind to the case of ASCII letters.
bool sameWord(std::string_view a, std::string_view b);
/// Whether `word` is in a list such as "one|two".
bool isAmong(std::string_view word, std::string_view list);

/// `maybe` is for words such as "none", which are missing among numbers and dates, and values among categories.
enum class Missing : uint8_t { no, maybe, yes };

/// The usual spellings, and the user's changes to them.
struct MissingRules {
  std::vector<std::string> missing;
  std::vector<std::string> notMissing;

  /// Takes a trimmed cell.
  Missing judge(std::string_view cell) const;
};

}  // namespace hg::sheet
