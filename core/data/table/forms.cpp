#include "data/table/forms.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.h"
#include "data/table/cells.h"
#include "data/table/dates.h"
#include "data/table/numbers.h"
#include "data/table/vocabulary.h"

namespace hg::sheet {
namespace {

constexpr size_t kLongestName = 80;
constexpr size_t kLongestAddress = 200;
constexpr std::string_view kDigits = "0123456789";

std::vector<std::string_view> digitRuns(std::string_view cell) {
  std::vector<std::string_view> runs;
  for (size_t at = 0; (at = cell.find_first_of(kDigits, at)) != std::string_view::npos; at += runs.back().size()) {
    runs.push_back(cell.substr(at, cell.find_first_not_of(kDigits, at) - at));
  }
  return runs;
}

int digitsIn(std::string_view cell) { return static_cast<int>(std::ranges::count_if(cell, isDigit)); }
bool hasAny(std::string_view cell, std::string_view marks) {
  return cell.find_first_of(marks) != std::string_view::npos;
}
bool hasOnly(std::string_view cell, std::string_view marks) {
  return cell.find_first_not_of(marks) == std::string_view::npos;
}
bool isYear(std::string_view run) { return run.size() == 4 && (run.starts_with("19") || run.starts_with("20")); }

/// The cell with its Arabic, Persian, Indic, Thai and full-width digits as 0 to 9.
std::string withPlainDigits(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kZeros = {"٠", "۰", "०", "০", "௦", "๐", "０"};
  std::string plain;
  while (!cell.empty()) {
    const auto valueBy = [&](std::string_view zero) { return cell[zero.size() - 1] - zero.back(); };
    const auto zero = std::ranges::find_if(kZeros, [&](std::string_view one) {
      return cell.size() >= one.size() && cell.starts_with(one.substr(0, one.size() - 1)) && valueBy(one) >= 0 &&
             valueBy(one) <= 9;
    });
    plain.push_back(zero == kZeros.end() ? cell[0] : static_cast<char>('0' + valueBy(*zero)));
    cell.remove_prefix(zero == kZeros.end() ? 1 : zero->size());
  }
  return plain;
}

bool isEmail(std::string_view cell) {
  const size_t at = cell.find('@');
  if (at == std::string_view::npos || at == 0 || cell[at - 1] == ' ') return false;
  const std::string_view host = cell.substr(at + 1, cell.find(' ', at) - at - 1);
  return host.contains('.') && !isDigit(host.back());
}

}  // namespace

bool isLocator(std::string_view cell) {
  if (cell.size() > kLongestAddress && cell.contains(' ')) return false;
  if (isEmail(cell) || cell.contains("://") || cell.starts_with("www.")) return true;
  if (cell.size() < 15 || !std::ranges::any_of(cell, isLetter) || parsePlain(cell)) return false;
  const bool isHex = hasOnly(cell, "0123456789abcdefABCDEF-:{}") && digitsIn(cell) > 0;
  const bool isIban = isLetter(cell[0]) && isLetter(cell[1]) && isDigit(cell[2]) && isDigit(cell[3]) &&
                      digitsIn(cell) >= 12 && !hasAny(cell, "-/.,:_");
  return isHex || isIban;
}

bool isIpAddress(std::string_view cell) {
  if (!hasOnly(cell, "0123456789.") || std::ranges::count(cell, '.') != 3) return false;
  const auto isByte = [](std::string_view run) { return run.size() < 3 || (run[0] != '0' && parsePlain(run) <= 255); };
  return std::ranges::count_if(digitRuns(cell), isByte) == 4;
}

bool isDialled(std::string_view written) {
  if (written.size() > kLongestName) return false;
  const std::string cell = withPlainDigits(written);
  const int digits = digitsIn(cell);
  if (digits < 7 || digits > 24 || !hasOnly(cell, "0123456789 +-()./x*") || parseDate(cell).isValid()) return false;
  const bool hasPrefix = cell[0] == '+' || cell[0] == '0';
  if (const auto plain = parsePlain(cell)) return hasPrefix && !cell.contains('.');
  if (parseNumber(cell, '.') || parseNumber(cell, ',')) return hasPrefix && !cell.contains('.');
  const auto runs = digitRuns(cell);
  const bool isRange = runs.size() == 2 && (isYear(runs[0]) || runs[1].ends_with('0') || runs[1].ends_with('9'));
  const bool hasFractions = cell.contains('.') && runs.size() == 4 && std::ranges::count(cell, '.') == 2 &&
                            !cell.substr(cell.rfind('.')).contains('-');
  return !isRange && !hasFractions;
}

bool isSerial(std::string_view written) {
  if (written.size() > kLongestName) return false;
  const std::string cell = withPlainDigits(written);
  const int digits = digitsIn(cell);
  if (digits < 2 || hasAny(cell, ".,:()[]<>=$%+") || std::ranges::count(cell, ' ') > 3) return false;
  const auto runs = digitRuns(cell);
  if ((digits <= 6 && std::ranges::any_of(runs, isYear)) || parseDate(cell).isValid()) return false;
  const auto capitals = std::ranges::count_if(cell, [](char c) { return c >= 'A' && c <= 'Z'; });
  if (capitals >= 3 && cell.size() <= 10 && capitals == std::ranges::count_if(cell, isLetter) && cell.size() > 5) {
    return true;
  }
  if (!isDigit(cell[0])) return digits > 2;
  // An amount and a band start with a digit too.
  const auto longRuns = std::ranges::count_if(runs, [](std::string_view run) { return run.size() >= 6; });
  const bool isPadded = runs.size() == 1 && digits > 2 && cell[0] == '0';
  return longRuns == 1 || isPadded || (runs.size() > 2 && digits > 3 && std::ranges::any_of(cell, isLetter));
}

bool isHandle(std::string_view cell) {
  const std::string_view stem = stemOf(cell);
  return stem.size() >= 4 && cell.size() >= stem.size() + 2 && hasOnly(stem, "abcdefghijklmnopqrstuvwxyz");
}

std::string nameBesideNumber(std::string_view cell) {
  if (cell.size() > kLongestAddress || !cell.contains(' ') || digitsIn(withPlainDigits(cell)) == 0) return "";
  const std::string name = join(wordsOf(cell), " ");
  return name.size() > 5 ? name : "";
}

std::string_view stemOf(std::string_view cell) {
  const size_t at = cell.find_first_of(kDigits);
  return at != std::string_view::npos && hasOnly(cell.substr(at), kDigits) ? cell.substr(0, at) : "";
}

bool isStreetAddress(std::string_view cell) {
  if (cell.size() > kLongestAddress || digitsIn(cell) == 0) return false;
  std::vector<std::string> words = wordsOf(cell);
  if (cell.contains("1st")) std::erase(words, "st");
  // A street has a name, which "374.61 DR" and "2 way" lack.
  return std::ranges::any_of(words, isStreetWord) && (words.size() > 1 || words[0].size() > 6);
}

bool startsSmall(std::string_view cell) {
  const auto words = wordsOf(cell);
  // Scripts from Armenian on are taken to have no capitals.
  return words.empty() || (static_cast<uint8_t>(cell[0]) < 0xd4 && cell.starts_with(words[0].substr(0, 2)));
}

bool isShapedLikeName(std::string_view cell) {
  const auto spaces = std::ranges::count(cell, ' ');
  if (spaces < 1 || spaces > 4 || cell.size() > kLongestName || hasAny(cell, "0123456789&/()_:+")) return false;
  return !startsSmall(cell) && !startsSmall(cell.substr(cell.rfind(' ') + 1));
}

bool hasPersonalName(std::string_view cell) {
  if (cell.size() > kLongestName) return false;
  const auto words = wordsOf(cell);
  if (words.empty() || words.size() > 5) return false;
  // The "MAX" of "737 MAX" is nobody, and nor is a title with no name after it.
  if (words.size() == 1 && words[0].size() <= 3 && digitsIn(cell) > 0) return false;
  return std::ranges::any_of(words, isPersonalName) || std::any_of(words.begin(), words.end() - 1, isTitle);
}

bool hasCommonWord(std::string_view cell) {
  return cell.size() <= kLongestName && std::ranges::any_of(wordsOf(cell), isCommonWord);
}

}  // namespace hg::sheet
