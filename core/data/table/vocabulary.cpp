#include "data/table/vocabulary.h"

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "data/table/cells.h"
#include "data/table/word_lists.h"

namespace hg::sheet {
namespace {

bool isListed(std::string_view word, std::string_view list) { return list.contains(cat(" ", word, " ")); }

/// For the long lists, in which each value of each column is looked up.
std::unordered_set<std::string_view> setOf(std::string_view list) {
  std::unordered_set<std::string_view> words;
  for (size_t start = 0, end = 0; (end = list.find(' ', start)) != std::string_view::npos; start = end + 1) {
    if (end > start) words.insert(list.substr(start, end - start));
  }
  return words;
}

/// Whether a word has a listed ending, and at least `stem` bytes before it.
bool endsInListed(std::string_view word, std::string_view list, size_t stem) {
  for (size_t at = stem; at < word.size(); ++at) {
    if (isListed(word.substr(at), list)) return true;
  }
  return false;
}

/// Chinese, Japanese and Korean start at U+3000.
bool isEastAsian(std::string_view text) {
  return !text.empty() && static_cast<uint8_t>(text[0]) >= 0xe3 && static_cast<uint8_t>(text[0]) <= 0xed;
}

/// For the Latin, Greek and Cyrillic letters that take two bytes.
unsigned smallLetter(unsigned code) {
  const auto within = [&](unsigned first, unsigned last) { return code >= first && code <= last; };
  if (within(0xc0, 0xde) || within(0x391, 0x3ab) || within(0x410, 0x42f)) return code + 0x20;
  if (within(0x400, 0x40f)) return code + 0x50;
  if (within(0x100, 0x137) || within(0x14a, 0x177)) return code | 1U;
  return within(0x139, 0x148) || within(0x179, 0x17e) ? code + (code & 1U) : code;
}

enum class Role : uint8_t { id, code, name, personal, namePart, subject, thing, contact, kind, blank, other };

Role roleOf(std::string_view word) {
  using namespace lists;
  constexpr std::array kLists{kIds,      kCodes,  kNames,    kPersonal, kNameParts,
                              kSubjects, kThings, kContacts, kKinds,    kBlanks};
  const auto found = std::ranges::find_if(kLists, [&](std::string_view list) { return isListed(word, list); });
  return static_cast<Role>(found - kLists.begin());
}

/// Takes compounds apart: "patientid" and "Kundennummer", whose parts are both known, and 患者的姓名.
void addRoles(std::string_view word, std::vector<Role>& roles) {
  const Role whole = roleOf(word);
  for (size_t at = 2; whole == Role::other && at + 2 <= word.size(); ++at) {
    const Role last = roleOf(word.substr(at));
    if (last == Role::other) continue;
    if (isEastAsian(word) || roleOf(word.substr(0, at)) != Role::other) {
      addRoles(word.substr(0, at), roles);
      return roles.push_back(last);
    }
  }
  roles.push_back(whole);
}

/// As pandas, R and SQLite name the rows' numbers.
bool isRowLabel(std::string_view header) { return isAmong(header, "unnamed: 0|#|rownames|rowid"); }

/// More than this is a sentence, or a cell that was taken for a header.
constexpr size_t kLongestHeader = 80;

}  // namespace

std::vector<std::string> wordsOf(std::string_view text) {
  std::vector<std::string> words;
  bool isOpen = false;
  bool followsSmall = false;
  bool wasEastAsian = false;
  while (!text.empty()) {
    const auto lead = static_cast<uint8_t>(text[0]);
    const size_t size = std::min<size_t>(text.size(), 1 + (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0));
    std::string letter(text.substr(0, size));
    text.remove_prefix(size);
    // The signs of Latin-1, general punctuation, and East Asian spaces and brackets.
    const bool isSign =
        lead == 0xc2 || lead == 0xe2 || letter.starts_with("\xe3\x80") || letter.starts_with("\xef\xbc");
    if (size == 1 ? !isLetter(letter[0]) : isSign && letter != "々") {
      isOpen = false;
      continue;
    }
    const bool isCapital = lead >= 'A' && lead <= 'Z';
    if (isCapital) letter[0] = static_cast<char>(lead + 32);
    if (size == 2) {
      const unsigned code = smallLetter(((lead & 0x1fU) << 6U) | (static_cast<uint8_t>(letter[1]) & 0x3fU));
      letter = {static_cast<char>(0xc0U | (code >> 6U)), static_cast<char>(0x80U | (code & 0x3fU))};
    }
    if (!isOpen || (isCapital && followsSmall) || isEastAsian(letter) != wasEastAsian) words.emplace_back();
    words.back() += letter;
    isOpen = true;
    followsSmall = lead >= 'a' && lead <= 'z';
    wasEastAsian = isEastAsian(letter);
  }
  return words;
}

Heading headingOf(std::string_view header) {
  // With no number after it, "col" is a place in a grid.
  if (header.size() > kLongestHeader || isAmong(header, "col|column")) return Heading::unknown;
  if (isRowLabel(header)) return Heading::id;
  // "number of doctors" and "no_children" count something.
  const std::vector<std::string> words = wordsOf(header);
  if (words.size() > 1 && isAmong(words[0], "number|num|no|n|nb|has|is")) return Heading::kind;
  std::vector<Role> roles;
  for (const std::string& word : words) {
    // A lone letter says something only as the whole header, as "x" does and "x1" does not.
    const bool isFiller = word.size() == 1 ? header.size() > 1 : isAmong(word, "of|the|de|del|du|do|da|di|des|der");
    if (!isFiller) addRoles(word, roles);
  }
  if (header.ends_with('#')) roles.push_back(Role::code);
  std::erase(roles, Role::blank);
  if (roles.empty() || (header.size() == 1 && roles[0] == Role::other)) return Heading::blank;

  const auto has = [&](Role role) { return std::ranges::contains(roles, role); };
  const auto isBeside = [&](Role a, Role b) {
    const auto isPair = [&](Role x, Role y) { return (x == a && y == b) || (x == b && y == a); };
    return std::ranges::adjacent_find(roles, isPair) != roles.end();
  };
  const Role last = roles.back();
  const auto isAtAnEnd = [&](Role role) { return roles.front() == role || last == role; };
  if (last == Role::kind) return header.size() == 1 ? Heading::looseKind : Heading::kind;
  const auto isLabelled = [&](Role role) {
    return isBeside(role, Role::id) || isBeside(role, Role::name) || isBeside(role, Role::code);
  };
  if (has(Role::personal) || isBeside(Role::namePart, Role::name) || isLabelled(Role::subject) ||
      isLabelled(Role::thing) || (roles.size() == 1 && last == Role::id)) {
    return Heading::identity;
  }
  if (last == Role::contact || isBeside(Role::contact, Role::code)) return Heading::contact;
  if (has(Role::kind)) return last == Role::other || last == Role::subject ? Heading::looseKind : Heading::kind;
  if (isAtAnEnd(Role::id)) return Heading::id;
  if (last == Role::subject) return Heading::subject;
  if (isAtAnEnd(Role::name)) return Heading::name;
  return last == Role::code ? Heading::code : Heading::unknown;
}

bool hasIdWord(std::string_view header) {
  const std::vector<std::string> words = wordsOf(header);
  return isRowLabel(header) ||
         (!words.empty() && (roleOf(words.front()) == Role::id || roleOf(words.back()) == Role::id));
}

bool namesNumberedThing(std::string_view header) {
  const std::vector<std::string> words = wordsOf(header);
  const int last = static_cast<int>(words.size()) - 1;
  const bool hasCode = last > 0 && roleOf(words[last]) == Role::code;
  // Alone, these head readings.
  if (hasCode && isAmong(words[last - 1], "battery|bearing|meter|sensor")) return true;
  return (last == 0 || hasCode) && isListed(words[hasCode ? last - 1 : 0], lists::kNumbered);
}

Era eraOf(std::string_view header) {
  Era era = Era::unknown;
  for (const std::string& word : wordsOf(header.substr(0, kLongestHeader))) {
    const auto isIn = [&](std::string_view list) {
      for (size_t size = word.size(); size > 0; --size) {
        if (endsInListed(std::string_view(word).substr(0, size), list, 0)) return true;
      }
      return false;
    };
    const auto matches = [&](std::string_view list) { return isEastAsian(word) ? isIn(list) : isListed(word, list); };
    if (matches(lists::kFuture)) return Era::future;
    if (matches(lists::kPast)) era = Era::past;
  }
  return era;
}

bool isPersonalName(std::string_view word) {
  static const auto people = setOf(lists::kPeople);
  return people.contains(word) || endsInListed(word, lists::kSurnameEnds, 3);
}

bool isTitle(std::string_view word) { return isListed(word, lists::kTitles); }

std::string_view eastAsianSurname(std::string_view text) {
  constexpr size_t kCharacter = 3;
  if (!isEastAsian(text) || text.size() < 2 * kCharacter || text.size() > 6 * kCharacter) return {};
  // Most Korean words have two syllables, and most Korean names three.
  if (static_cast<uint8_t>(text[0]) >= 0xea && text.size() < 3 * kCharacter) return {};
  for (size_t size = 3 * kCharacter; size > 0; size -= kCharacter) {
    if (isListed(text.substr(0, size), lists::kEastAsianSurnames)) return text.substr(0, size);
  }
  return {};
}

bool isStreetWord(std::string_view word) {
  return isListed(word, lists::kStreets) || endsInListed(word, lists::kStreetEnds, 0);
}

bool isCommonWord(std::string_view word) {
  static const auto common = setOf(lists::kCommon);
  return common.contains(word) || endsInListed(word, lists::kCommonEnds, 3);
}

}  // namespace hg::sheet
