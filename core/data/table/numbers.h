// Numbers as people write them: with either decimal mark, grouped thousands, percent signs, and as money.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace hg::sheet {

/// A finite number as programs write it, such as -1.5e3, times ten to the power of `shift`.
std::optional<double> parsePlain(std::string_view cell, int shift = 0);

/// How a ledger marks an amount. A debit and an amount in brackets are negative.
enum class Ledger : uint8_t { none, credit, debit, brackets };

struct Number {
  double value = 0;
  bool isPercent = false;
  Ledger ledger = Ledger::none;
  /// It views a table, and not the cell.
  std::string_view currency;
};

/// A trimmed cell whose decimal mark, if it has one, is `decimal`. With `dividePercent`, 12% is 0.12.
std::optional<Number> parseNumber(std::string_view cell, char decimal, bool dividePercent = true);

/// A hyphen or a longer dash, and nothing else.
bool isDash(std::string_view text);

}  // namespace hg::sheet
