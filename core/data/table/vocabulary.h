// The words that tell identifiers from categories: in a column's header, and in its values.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hg::sheet {

/// What a header says of its column.
enum class Heading : uint8_t {
  /// Nothing, as with "column3" and "v1".
  blank,
  /// Words that are not known here.
  unknown,
  /// A kind or a measure: "country", "customer type", "class_id", "salary".
  kind,
  /// The same, but it may head people too: "sales rep", "type of customer", "x".
  looseKind,
  /// "code", "ticket no".
  code,
  /// "name", "Agency name".
  name,
  /// A person or a single thing: "patient", "device".
  subject,
  /// "phone", "home address", "IBAN".
  contact,
  /// "shop_id".
  id,
  /// It leaves no doubt: "id", "surname", "patient number".
  identity,
};

Heading headingOf(std::string_view header);

/// Whether a header starts or ends with a word such as "id": "PassengerId" and "ID number", but not "acid".
bool hasIdWord(std::string_view header);

/// Whether a header is one thing of a kind that gets numbered: "cow" and "engine_no", but not "cows".
bool namesNumberedThing(std::string_view header);

/// When the dates under a header lie.
enum class Era : uint8_t { unknown, past, future };

Era eraOf(std::string_view header);

/// The runs of letters, in lower case. A capital after a small letter starts a word.
std::vector<std::string> wordsOf(std::string_view text);

/// Whether a word of `wordsOf` is a common given name or surname, or ends as only surnames do.
bool isPersonalName(std::string_view word);
/// Whether a word is such as "mrs" or "dr".
bool isTitle(std::string_view word);
/// The common surname that a whole Chinese, Japanese or Korean name starts with, or nothing.
std::string_view eastAsianSurname(std::string_view text);
/// Whether a word is such as "street", or ends in one.
bool isStreetWord(std::string_view word);
/// Whether a word is typical of categories' levels: a country, a state, a month, a colour, a trade.
bool isCommonWord(std::string_view word);

}  // namespace hg::sheet
