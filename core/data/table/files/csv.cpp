#include "data/table/files/csv.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/shape.h"
#include "data/table/cells.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

using Outcome = Tokenizer::Outcome;

constexpr size_t kSampleBytes = size_t{1} << 17U;
constexpr int kSampleRows = 500;
constexpr size_t kLongestRow = size_t{1} << 24U;

[[gnu::always_inline]] inline bool isVisibleAscii(char c) { return c > ' ' && c < 0x7f; }
[[gnu::always_inline]] inline bool isBlank(char c) { return c == ' ' || c == '\t'; }

std::unexpected<Error> refuseRow(Outcome outcome, int row) {
  if (outcome == Outcome::tooWide) return std::unexpected(checkSize(0, kMaxColumns + 1).error());
  return fail("invalidFile", "row ", row,
              " has a quote that does not close at the end of its cell; close it, and write a quote inside a quoted "
              "cell twice");
}

/// The separator that a first line such as `sep=;` gives.
std::optional<std::string> hintIn(std::string_view text) {
  std::string_view line = text.substr(0, text.find('\n'));
  if (line.size() > 2 && line.front() == '"' && line.back() == '"') line = line.substr(1, line.size() - 2);
  if (line.size() != 5 || !sameWord(line.substr(0, 4), "sep=") || line.back() == '"') return std::nullopt;
  return std::string(1, line.back());
}

/// How a separator splits a sample.
struct Fit {
  /// The share of rows that have the most common number of cells, if that is more than one.
  double regularity = 0;
  /// The share of the last row's cells that are plain numbers.
  double numbers = 0;
};

Fit fitOf(std::string_view sample, const char* separator) {
  Tokenizer tokenizer(separator);
  std::map<int, int> lengths;
  Fit fit;
  double rows = 0;
  double most = 0;
  double faults = 0;
  while (!sample.empty() && rows < kSampleRows) {
    const bool isComment = sample.starts_with('#') && rows == 0 && sample.find('\n') + 1 < sample.size();
    const Outcome outcome = isComment ? Outcome::partial : tokenizer.next(sample);
    if (outcome == Outcome::tooWide) return {1};
    if (outcome != Outcome::row) {
      sample.remove_prefix(sample.find('\n') + 1);
      rows += isComment ? 0 : 1;
      continue;
    }
    const Row row = tokenizer.row();
    if (row.size() == 1 && row[0].empty()) continue;
    ++rows;
    faults += tokenizer.hasStrayQuote() ? 1 : 0;
    if (row.size() > 1) most = std::max<double>(most, ++lengths[sizeOf(row)]);
    const auto isNumber = [](std::string_view cell) { return parsePlain(cell).has_value(); };
    if (*separator == ' ') fit.numbers = static_cast<double>(std::ranges::count_if(row, isNumber)) / sizeOf(row);
  }
  fit.regularity = (most - (faults / 2)) / std::max(1.0, rows);
  return fit;
}

/// One column of numbers with decimal commas, under a name.
bool isOneColumnWithCommas(std::string_view sample) {
  sample = trim(sample);
  const size_t end = std::min(sample.find('\n'), sample.size());
  const std::string_view body = sample.substr(end);
  if (sample.substr(0, end).find_first_of(",;\t|") != std::string_view::npos || !body.contains(',')) return false;
  int commas = 0;
  for (const char c : body) {
    commas = c == '\n' ? 0 : commas + (c == ',' ? 1 : 0);
    if (commas > 1 || !(isDigit(c) || std::string_view("\n-.,").contains(c))) return false;
  }
  return true;
}

/// Whether nearly every line is one value, such as `39.1 mm` or `2 Jan 2020`.
bool isOneColumnOfValues(std::string_view sample) {
  int lines = 0;
  int values = 0;
  for (size_t end = 0; lines < kSampleRows && (end = sample.find('\n')) != std::string_view::npos;
       sample.remove_prefix(end + 1)) {
    const std::string_view line = trim(sample.substr(0, end));
    lines += line.empty() ? 0 : 1;
    values += line.empty() || isWord(line) ? 0 : 1;
  }
  // The first may be the name.
  return values > 0 && 10 * values >= 9 * (lines - 1);
}

}  // namespace

Tokenizer::Tokenizer(std::string separator)
    : separator_(std::move(separator)), isSpaces_(separator_ == " "), cells_(kMaxColumns) {}

bool Tokenizer::endsCell(const char* at, const char* end) const {
  return *at == '\n' || (isSpaces_ ? isBlank(*at) : std::string_view(at, end).starts_with(separator_));
}

Outcome Tokenizer::readQuoted(const char*& at, const char* end, std::string_view& cell) {
  const char* const first = at + 1;
  bool hasPairs = false;
  bool hasLines = false;
  bool hasStray = false;
  const char* quote = first;
  for (;; ++quote) {
    while (quote != end && *quote != '"' && *quote != '\n') ++quote;
    if (quote == end) return Outcome::partial;
    if (*quote == '\n') {
      // As in: "Best" film of the year
      if (hasStray) return Outcome::row;
      hasLines = true;
      continue;
    }
    if (quote[1] == '"') {
      hasPairs = true;
      ++quote;
      continue;
    }
    const char* after = quote + 1;
    while (*after == ' ' && !endsCell(after, end)) ++after;
    if (endsCell(after, end)) {
      at = after;
      break;
    }
    if (hasLines) return Outcome::runaway;
    hasStray = hasStrayQuote_ = true;
  }
  cell = std::string_view(first, quote);
  if (!hasPairs) return Outcome::row;
  std::string& text = unescaped_.emplace_front();
  for (size_t i = 0; i < cell.size(); i += cell.substr(i).starts_with("\"\"") ? 2 : 1) text.push_back(cell[i]);
  cell = text;
  return Outcome::row;
}

Outcome Tokenizer::next(std::string_view& text) {
  if (!unescaped_.empty()) unescaped_.clear();
  hasStrayQuote_ = false;
  const char* at = text.data();
  const char* const end = at + text.size();
  const char mark = separator_.front();
  const bool isOneByte = separator_.size() == 1 && !isSpaces_;
  const size_t skip = isSpaces_ ? 0 : separator_.size();
  std::string_view* const first = cells_.data();
  std::string_view* next = first;
  for (;; at += skip) {
    // People type spaces before a quoted cell, and line columns up with runs of them.
    if (isSpaces_) {
      while (isBlank(*at)) ++at;
      if (*at == '\n' && next != first) break;
    } else {
      while (*at == ' ' && mark != ' ') ++at;
    }
    const char* const start = at;
    std::string_view cell;
    if (*at == '"') {
      if (const Outcome outcome = readQuoted(at, end, cell); outcome != Outcome::row) return outcome;
    }
    if (at == start) {
      if (isOneByte) {
        while (*at != mark && *at != '\n') ++at;
      } else {
        while (!endsCell(at, end)) ++at;
      }
      cell = std::string_view(start, at);
    }
    if (next - first == kMaxColumns) return Outcome::tooWide;
    *next++ = cell.empty() || (isVisibleAscii(cell.front()) && isVisibleAscii(cell.back())) ? cell : trim(cell);
    if (*at == '\n') break;
  }
  count_ = next - first;
  text = std::string_view(at + 1, end);
  return Outcome::row;
}

std::string findSeparator(std::string_view start) {
  // The last line may be cut short, unless it is the only one.
  std::string sample(start.substr(0, kSampleBytes));
  if (start.size() > kSampleBytes && sample.contains('\n')) sample.resize(sample.rfind('\n'));
  sample.push_back('\n');
  if (isOneColumnWithCommas(sample)) return ";";
  const char* best = ",";
  double most = 0;
  for (const char* separator : {"\t", ";", "|", ","}) {
    // Where another separator fits, a comma between digits belongs to a number. That is not so if commas fit every
    // row, and the other is not in the first: it then parts the items of lists, such as a form's ticked boxes.
    const bool isRivalled = *separator == ',' && most >= 0.5;
    if (isRivalled && !sample.substr(0, sample.find('\n')).contains(best) && most < 1 &&
        fitOf(sample, separator).regularity == 1) {
      return separator;
    }
    for (size_t i = 1; isRivalled && i + 1 < sample.size(); ++i) {
      if (sample[i] == ',' && isDigit(sample[i - 1]) && isDigit(sample[i + 1])) sample[i] = '.';
    }
    const double regularity = fitOf(sample, separator).regularity;
    if (regularity <= most) continue;
    best = separator;
    most = regularity;
  }
  if (most >= 0.5 || isOneColumnOfValues(sample)) return best;
  // Words have spaces too. Rows that are mostly numbers may stand below a long preamble.
  const Fit spaces = fitOf(sample, " ");
  return spaces.numbers > 0 && spaces.regularity > (spaces.numbers > 0.5 ? 0.5 : 0.9) ? " " : best;
}

CsvReader::CsvReader(std::string_view start, const std::optional<std::string>& separator)
    : hasHint_(hintIn(start).has_value()),
      separator_(separator  ? *separator
                 : hasHint_ ? hintIn(start).value_or(",")
                            : findSeparator(start)),
      tokenizer_(separator_) {}

Result<> CsvReader::add(std::string_view text, Grid& grid) {
  if (std::exchange(hasHint_, false)) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    grid.skip(1);
  }
  rest_.append(text);
  std::string_view lines = std::string_view(rest_).substr(0, rest_.rfind('\n') + 1);
  const size_t whole = lines.size();
  while (!lines.empty()) {
    const Outcome outcome = tokenizer_.next(lines);
    if (outcome == Outcome::partial) break;
    if (outcome != Outcome::row) return refuseRow(outcome, grid.rows() + 1);
    HG_TRY(grid.add(tokenizer_.row()));
    if (tokenizer_.hasStrayQuote() && strayRow_ == 0) strayRow_ = grid.rows();
  }
  rest_.erase(0, whole - lines.size());
  if (rest_.size() <= kLongestRow) return {};
  if (rest_.contains('\n')) return refuseRow(Outcome::runaway, grid.rows() + 1);
  return fail("tooLarge", "row ", grid.rows() + 1, " is longer than 16 MiB; check that the file is a table");
}

Result<> CsvReader::finish(Grid& grid, std::vector<TableWarning>& warnings) {
  // Old DOS programs end a file with Ctrl-Z.
  if (rest_.ends_with('\x1a')) rest_.pop_back();
  if (!rest_.empty()) HG_TRY(add("\n", grid));
  if (!rest_.empty()) return refuseRow(Outcome::runaway, grid.rows() + 1);
  if (strayRow_ > 0) {
    warnings.push_back(
        warning("strayQuote", cat("row ", strayRow_, ": a lone quote in a quoted cell is kept"), strayRow_));
  }
  return {};
}

Result<std::vector<std::vector<std::string>>> splitCells(std::string text) {
  text.push_back('\n');
  Tokenizer tokenizer(findSeparator(text));
  std::vector<std::vector<std::string>> rows;
  int number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    ++number;
    if (const Outcome outcome = tokenizer.next(rest); outcome != Outcome::row) return refuseRow(outcome, number);
    const Row row = tokenizer.row();
    if (!std::ranges::all_of(row, &std::string_view::empty)) rows.emplace_back(row.begin(), row.end());
  }
  return rows;
}

}  // namespace hg::sheet
