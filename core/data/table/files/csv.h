// Reads text with separators, as RFC 4180 has it and as people type it.
#pragma once

#include <cstdint>
#include <forward_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/table/grid.h"

namespace hg::sheet {

/// Splits lines that end in `\n` into trimmed cells. A separator of one space means any run of spaces and tabs.
class Tokenizer {
 public:
  /// `partial` needs more text. After `runaway`, a quote has swallowed a line end and closes in no proper place.
  enum class Outcome : uint8_t { row, partial, runaway, tooWide };

  explicit Tokenizer(std::string separator);

  /// Takes one row off the front of the text, which must end in a line end.
  Outcome next(std::string_view& text);
  /// The row's cells, which last until the next call.
  Row row() const { return {cells_.data(), count_}; }
  /// Whether the row has a quote that neither opens nor closes a quoted cell, and is not doubled.
  bool hasStrayQuote() const { return hasStrayQuote_; }

 private:
  bool endsCell(const char* at, const char* end) const;
  /// Moves `at` from an opening quote to the end of the cell. It leaves it there if the quotes are part of the text.
  Outcome readQuoted(const char*& at, const char* end, std::string_view& cell);

  std::string separator_;
  bool isSpaces_;
  std::vector<std::string_view> cells_;
  size_t count_ = 0;
  std::forward_list<std::string> unescaped_;
  bool hasStrayQuote_ = false;
};

/// The separator that gives most lines the same number of cells.
std::string findSeparator(std::string_view start);

class CsvReader {
 public:
  /// `start` is the first piece of the text, which is still to be added.
  CsvReader(std::string_view start, const std::optional<std::string>& separator);

  /// Takes any piece of the text.
  Result<> add(std::string_view text, Grid& grid);
  Result<> finish(Grid& grid, std::vector<TableWarning>& warnings);
  const std::string& separator() const { return separator_; }

 private:
  /// Whether the first line is Excel's `sep=;`.
  bool hasHint_;
  std::string separator_;
  Tokenizer tokenizer_;
  /// The start of a row whose end is still to come.
  std::string rest_;
  int strayRow_ = 0;
};

/// Every row of a small text that is not empty, with no search for a header.
Result<std::vector<std::vector<std::string>>> splitCells(std::string text);

}  // namespace hg::sheet
