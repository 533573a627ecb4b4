// What a single cell looks like, where that bears on whether it identifies someone or something.
#pragma once

#include <string>
#include <string_view>

namespace hg::sheet {

/// An e-mail address, a URL, a UUID or other long token, or an IBAN. No header can make one a category.
bool isLocator(std::string_view cell);
bool isIpAddress(std::string_view cell);
/// Seven digits or more with the marks of a telephone, card or insurance number, and not a date, amount or range.
bool isDialled(std::string_view cell);
/// A code or a number plate, such as "AB-1234", and not an amount, a band or a year.
bool isSerial(std::string_view cell);
/// The "user" of "user_7", or nothing if the cell is not a word and then a number.
std::string_view stemOf(std::string_view cell);
/// Small letters and then digits, such as "jsmith84".
bool isHandle(std::string_view cell);
/// The "kerkweg" of "Kerkweg 12", or nothing if the cell is not words and a number.
std::string nameBesideNumber(std::string_view cell);
bool isStreetAddress(std::string_view cell);
/// Whether the first letter is a small one, or there is none.
bool startsSmall(std::string_view cell);
/// Two to five words with no digits, the first and last of which do not start with a small letter.
bool isShapedLikeName(std::string_view cell);
/// A few words, one of which is a known name.
bool hasPersonalName(std::string_view cell);
bool hasCommonWord(std::string_view cell);

}  // namespace hg::sheet
