#include "data/table/files/archive.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/shape.h"
#include "data/pipeline/names.h"
#include "data/table/cells.h"

namespace hg::sheet {
namespace {

std::string_view baseOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extensionOf(std::string_view path) {
  std::string_view name = baseOf(path);
  if (name.ends_with(".gz")) name.remove_suffix(3);
  return name.contains('.') ? name.substr(name.rfind('.') + 1) : std::string_view();
}

/// Whether a path has one of the words, between signs, digits or capitals.
bool hasWord(std::string_view path, std::string_view words) {
  const auto isSmall = [](char c) { return c >= 'a' && c <= 'z'; };
  size_t start = 0;
  for (size_t i = 0; i <= path.size(); ++i) {
    const bool isInWord = i < path.size() && isLetter(path[i]);
    if (isInWord && (i == start || isSmall(path[i]) || !isSmall(path[i - 1]))) continue;
    if (i > start && isAmong(path.substr(start, i - start), words)) return true;
    start = isInWord ? i : i + 1;
  }
  return false;
}

/// By a file's name, or else by its folder's.
std::optional<GivenPart> partOf(std::string_view path) {
  const std::string_view name = baseOf(path);
  const std::string_view folder = baseOf(path.substr(0, std::max<size_t>(path.size() - name.size(), 1) - 1));
  for (const std::string_view text : {name, folder}) {
    const bool isTrain = hasWord(text, "train|training|trn") || text.contains("训练");
    const bool isTest = hasWord(text, "test|testing|tst|holdout") || text.contains("测试");
    if (isTrain != isTest) return isTrain ? GivenPart::train : GivenPart::test;
    if (!isTrain && (hasWord(text, "val|valid|validation|dev") || text.contains("验证"))) return GivenPart::validation;
  }
  return std::nullopt;
}

/// 2 for what is surely a table, 1 for what may be one, 0 for any other file, and -1 for what only describes the data.
int rankOf(const Entry& entry) {
  const std::string_view name = baseOf(entry.name);
  const std::string_view extension = extensionOf(name);
  constexpr std::string_view kClutter =
      "readme|license|licence|citation|changelog|metadata|datapackage|codebook|dictionary|description|submission|"
      "thumbs";
  if (entry.size == 0 || name.starts_with("~$") || hasWord(name, kClutter) || isAmong(extension, "md|names|ini"))
    return -1;
  if (isAmong(extension, "csv|tsv|tab|xlsx|xlsm|parquet|arff|jsonl|ndjson|data|test")) return 2;
  return isAmong(extension, "json|txt|dat") ? 1 : 0;
}

/// So that part2 comes before part10.
std::string withPaddedNumbers(std::string_view name) {
  constexpr size_t kDigits = 12;
  std::string padded;
  for (size_t i = 0; i < name.size(); ++i) {
    if (isDigit(name[i]) && (i == 0 || !isDigit(name[i - 1]))) {
      const size_t digits = std::min(name.find_first_not_of("0123456789", i), name.size()) - i;
      padded.append(kDigits - std::min(digits, kDigits), '0');
    }
    padded.push_back(name[i]);
  }
  return padded;
}

/// The files of the highest rank, by name. Where none is like a table, the largest is tried, and refused for what it
/// is.
std::vector<int> tablesAmong(std::span<const Entry> entries) {
  int best = -1;
  for (const Entry& entry : entries) best = std::max(best, rankOf(entry));
  std::vector<int> found;
  std::vector<std::string> names;
  for (int i = 0; i < sizeOf(entries); ++i) {
    if (rankOf(entries[i]) != best) continue;
    found.push_back(i);
    names.push_back(withPaddedNumbers(entries[i].name));
  }
  if (best < 1) return {std::ranges::max(found, {}, [&](int i) { return entries[i].size; })};
  std::vector<int> order = data::labelOrder(names);
  for (int& position : order) position = found[position];
  return order;
}

}  // namespace

void Entry::declare(Fields& f) {
  f.add("name", name).required();
  f.add("size", size).required();
}

void JoinedFile::declare(Fields& f) {
  f.requireAll();
  f.add("name", name);
  f.add("rows", rows);
  f.add("part", part).oneOf({"train", "validation", "test"});
}

Result<Archive> Archive::open(std::span<const Entry> entries, LayoutOptions& options) {
  if (entries.empty()) return fail("invalidFile", "the zip is empty");
  Archive archive;
  const std::vector<int> tables = tablesAmong(entries);
  for (const int i : tables) archive.names_.push_back(entries[i].name);
  const auto partAt = [&](int i) { return partOf(entries[i].name); };
  const auto want = [&](int i, std::optional<GivenPart> part) {
    archive.wanted_.push_back(i);
    archive.files_.push_back({entries[i].name, 0, part});
  };

  // The option may also mean a sheet of the only workbook, and may leave out a file's folder and extension.
  const auto named = std::ranges::find_if(entries, [&](const Entry& entry) {
    const std::string_view name = baseOf(entry.name);
    const std::string asked = options.sheetName.value_or("/");
    return entry.name == asked || name == asked || (rankOf(entry) > 0 && name.substr(0, name.rfind('.')) == asked);
  });
  if (named != entries.end() || (options.hasSheet() && tables.size() > 1)) {
    want(named != entries.end() ? static_cast<int>(named - entries.begin())
                                : tables[HG_TRY(options.chooseSheet(archive.names_, "the zip"))],
         std::nullopt);
    archive.isAsked_ = true;
    options.isSheetSpent = true;
    return archive;
  }

  // The same rows may be there in two formats.
  const bool hasTrain = std::ranges::any_of(tables, [&](int i) { return partAt(i) == GivenPart::train; });
  const int main = std::ranges::max(
      tables, {}, [&](int i) { return hasTrain && partAt(i) != GivenPart::train ? 0 : entries[i].size; });
  const std::string_view extension = extensionOf(entries[main].name);
  for (const GivenPart part : {GivenPart::train, GivenPart::validation, GivenPart::test}) {
    for (const int i : tables) {
      const bool isAlike = sameWord(extensionOf(entries[i].name), extension) ||
                           (extension == "data" && extensionOf(entries[i].name) == "test");
      // Beside a test file alone, the others are for training.
      if (isAlike && (hasTrain ? partAt(i) : partAt(i).value_or(GivenPart::train)) == part) want(i, part);
    }
  }
  return archive;
}

Result<RawTable> Archive::join(std::span<RawTable> tables) {
  require(tables.size() == files_.size(), "each file of a zip has been read");
  size_t main = 0;
  for (size_t i = 1; i < tables.size(); ++i) {
    if (files_[i].part == files_[0].part && tables[i].rowNumbers.size() > tables[main].rowNumbers.size()) main = i;
  }
  std::vector<size_t> joined;
  for (size_t i = 0; i < tables.size(); ++i) {
    if (i == main || tables[main].hasColumnsOf(tables[i])) joined.push_back(i);
  }

  RawTable table;
  std::vector<JoinedFile> files;
  std::vector<std::string> spans;
  std::vector<TableWarning> warnings;
  int offset = 0;
  for (const size_t i : joined) {
    RawTable& own = tables[i];
    JoinedFile& file = files.emplace_back(files_[i]);
    file.rows = sizeOf(own.rowNumbers);
    for (TableWarning& each : own.warnings) {
      if (joined.size() > 1) each.message = cat(file.name, ", ", each.message);
      if (each.row) *each.row += offset;
      warnings.push_back(std::move(each));
    }
    // Rows are numbered as if the files stood one below another.
    for (int32_t& number : own.rowNumbers) number += offset;
    if (spans.size() < 10) spans.push_back(cat(quote(file.name), " from row ", offset + 1));
    if (file.rows > 0) offset = own.rowNumbers.back();
    if (i == joined.front()) {
      table = std::move(own);
    } else {
      HG_TRY(table.append(own));
    }
  }
  if (files.front().part != GivenPart::train || files.back().part == GivenPart::train) {
    for (JoinedFile& file : files) file.part.reset();
  }
  if (files.size() > 1) {
    const char* more = files.size() > spans.size() ? ", and so on" : "";
    warnings.push_back(warning(
        "joinedFiles", cat("read ", files.size(), " files with the same columns as one table: ", hg::join(spans, ", "),
                           more, "; the option sheet chooses one alone")));
  }
  std::unordered_set<std::string> read;
  for (const JoinedFile& file : files) read.insert(file.name);
  std::vector<std::string> others = names_;
  std::erase_if(others, [&](const std::string& name) { return read.contains(name); });
  if (!others.empty() && !isAsked_) {
    warnings.push_back(warning("otherTables", cat("read ", quote(files.front().name), " in the zip and not ",
                                                  data::listNames(others), "; the option sheet chooses another")));
  }
  table.warnings = std::move(warnings);
  files_ = std::move(files);
  return table;
}

}  // namespace hg::sheet
