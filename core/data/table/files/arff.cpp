#include "data/table/files/arff.h"

#include <algorithm>

#include "base/shape.h"
#include "data/table/cells.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

void skip(std::string_view& text, std::string_view letters) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
}

/// Takes a word off the front: in either kind of quotes, with backslashes, or else up to one of the `ends`.
std::string takeWord(std::string_view& text, std::string_view ends) {
  skip(text, " \t");
  std::string word;
  size_t at = 0;
  if (text.starts_with('\'') || text.starts_with('"')) {
    for (at = 1; at < text.size() && text[at] != text.front(); ++at) {
      const bool isEscape = text[at] == '\\' && at + 1 < text.size();
      at += isEscape ? 1 : 0;
      word.push_back(isEscape && std::string_view("nrt").contains(text[at]) ? ' ' : text[at]);
    }
    at = std::min(at + 1, text.size());
  } else {
    at = std::min(text.find_first_of(ends), text.size());
    word = text.substr(0, at);
  }
  text.remove_prefix(at);
  return std::string(trim(word));
}

/// Takes a value and the comma or tab after it.
std::string takeValue(std::string_view& text) {
  std::string value = takeWord(text, ",\t}");
  skip(text, " \t");
  if (text.starts_with(',')) text.remove_prefix(1);
  skip(text, " \t");
  return value;
}

}  // namespace

Result<> ArffReader::addAttribute(std::string_view line, Grid& grid) {
  HG_TRY(grid.addColumn(takeWord(line, " \t{")));
  Attribute& attribute = attributes_.emplace_back();
  skip(line, " \t");
  if (line.starts_with('{')) {
    line.remove_prefix(1);
    attribute.zero = takeValue(line);
    grid.declare(attributes_.size() - 1, Declared::category);
    return {};
  }
  const std::string type = takeWord(line, " \t[(%");
  if (sameWord(type, "relational")) {
    return fail("invalidFile", "the ARFF file has a relational attribute in row ", grid.rows(),
                "; save the table as CSV");
  }
  attribute.isNumeric = isAmong(type, "numeric|real|integer");
  if (attribute.isNumeric) attribute.zero = "0";
  return {};
}

Result<> ArffReader::addRow(std::string_view line, Grid& grid) {
  const auto refuse = [&] {
    return fail("invalidFile", "row ", grid.rows() + 1, " does not fit the ", attributes_.size(),
                " attributes of the ARFF file; quote any value that holds a comma");
  };
  std::vector<std::string> cells;
  if (line.starts_with('{')) {
    for (const Attribute& attribute : attributes_) cells.push_back(attribute.zero);
    for (line = trim(line.substr(1)); !line.empty() && !line.starts_with('}');) {
      const double index = parsePlain(takeWord(line, " \t")).value_or(-1);
      if (index < 0 || index >= sizeOf(cells)) return refuse();
      cells[static_cast<size_t>(index)] = takeValue(line);
    }
  } else {
    while (!line.empty() && cells.size() < attributes_.size()) cells.push_back(takeValue(line));
    // A weight or a comment may follow.
    if (cells.size() < attributes_.size() || !(line.empty() || line.starts_with('{') || line.starts_with('%')))
      return refuse();
  }
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] == "?") cells[i].clear();
    if (attributes_[i].isNumeric && parsePlain(cells[i])) cells[i].insert(0, 1, kStoredNumber);
  }
  return grid.add(std::vector<std::string_view>(cells.begin(), cells.end()));
}

Result<> ArffReader::addLine(std::string_view line, Grid& grid) {
  if (isInData_ && !line.empty() && !line.starts_with('%')) return addRow(line, grid);
  grid.skip(1);
  const std::string keyword = takeWord(line, " \t");
  isInData_ |= sameWord(keyword, "@data");
  return sameWord(keyword, "@attribute") ? addAttribute(line, grid) : Result<>();
}

Result<> ArffReader::add(std::string_view text, Grid& grid) {
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    HG_TRY(addLine(trim(rest_.append(text.substr(0, end))), grid));
    rest_.clear();
  }
  rest_.append(text);
  return {};
}

Result<> ArffReader::finish(Grid& grid) {
  HG_TRY(add("\n", grid));
  return isInData_ ? Result<>() : fail("invalidFile", "the ARFF file has no line @data; copy it again");
}

}  // namespace hg::sheet
