#include "data/table/files/sniff.h"

#include <algorithm>

#include "data/table/cells.h"

namespace hg::sheet {
namespace {

using namespace std::string_view_literals;

constexpr const char* kSave = "save the table as CSV";
constexpr const char* kSaveSheet = "save the table as CSV or xlsx";
constexpr const char* kExport = "export the table as CSV or Parquet";
constexpr const char* kUnpack = "unpack it and give the table, or pack it as a zip";
constexpr const char* kCopy = "copy the table into a spreadsheet, and save it as CSV or xlsx";
constexpr const char* kDownload = "download it from the bank as CSV or xlsx";
constexpr const char* kGive = "give a table, as CSV, xlsx, JSON or Parquet";

/// A format that is not read. `mark` is its bytes at `offset`, or a path in its zip.
struct Foreign {
  std::string_view mark;
  const char* name;
  const char* cure;
  size_t offset = 0;
};

constexpr auto kByBytes = std::to_array<Foreign>({
    {"\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password", "save it as CSV, or as xlsx with no password"},
    {"\xff\xfe\0\0"sv, "UTF-32 text", "save it as CSV in UTF-8"},
    {"\0\0\xfe\xff"sv, "UTF-32 text", "save it as CSV in UTF-8"},
    {"$FL2", "an SPSS data file", kSaveSheet},
    {"$FL3", "an SPSS data file", kSaveSheet},
    {"<stata_dta>", "a Stata data file", kSaveSheet},
    {"\xc2\xea\x81\x60", "a SAS data set", kSaveSheet, 12},
    {"HEADER RECORD*******", "a SAS transport file", kSaveSheet},
    {"RDX2\n", "an RData file", "save the table as CSV, with write.csv"},
    {"RDX3\n", "an RData file", "save the table as CSV, with write.csv"},
    {"X\n\0\0\0"sv, "R's RDS file", "save the table as CSV, with write.csv"},
    {"ARROW1", "a Feather (Arrow) file", kExport},
    {"FEA1", "a Feather (Arrow) file", kExport},
    {"\xff\xff\xff\xff", "an Arrow stream", kExport},
    {"Obj\x01", "an Avro file", kExport},
    {"MATLAB 5.0 MAT", "a MATLAB file", "save the table as CSV, with writetable"},
    {"MATLAB 7.3 MAT", "a MATLAB file", "save the table as CSV, with writetable"},
    {"\x89HDF", "an HDF5 file", kExport},
    {"CDF\x01", "a netCDF file", kExport},
    {"CDF\x02", "a netCDF file", kExport},
    {"\x80\x02", "a Python pickle", kExport},
    {"\x80\x03", "a Python pickle", kExport},
    {"\x80\x04", "a Python pickle", kExport},
    {"\x80\x05", "a Python pickle", kExport},
    {"\x93NUMPY", "a NumPy array", "read it as arrays, or save the table as CSV"},
    {"SQLite format", "an SQLite database", kExport},
    {"DUCK@", "a DuckDB database", kExport, 8},
    {"Standard Jet DB", "an Access database", kSaveSheet, 4},
    {"Standard ACE DB", "an Access database", kSaveSheet, 4},
    {"OFXHEADER:", "an OFX statement", kDownload},
    {"!Type:", "a QIF statement", kDownload},
    {".FIT", "a FIT recording", "export it as CSV", 8},
    {"version https://git-lfs.", "a Git LFS pointer",
     "fetch the CSV or other table that it stands for, with git lfs pull"},
    {"%PDF", "a PDF", kCopy},
    {"{\\rtf", "an RTF document", kCopy},
    {"Rar!\x1a", "a RAR archive", kUnpack},
    {"7z\xbc\xaf", "a 7z archive", kUnpack},
    {"\xfd\x37zXZ", "packed with xz", kUnpack},
    {"1AY&SY", "packed with bzip2", kUnpack, 4},
    {"\x28\xb5\x2f\xfd", "packed with Zstandard", kUnpack},
    {"ustar\0"sv, "a tar archive", kUnpack, 257},
    {"ustar  \0"sv, "a tar archive", kUnpack, 257},
    {"\x89PNG", "a PNG image", kGive},
    {"\xff\xd8\xff", "a JPEG image", kGive},
    {"WAVEfmt", "a WAV sound", kGive, 8},
});

constexpr auto kByPath = std::to_array<Foreign>({
    {"content.xml", "an OpenDocument file, such as .ods", kSaveSheet},
    {"xl/workbook.bin", "a binary .xlsb workbook", kSaveSheet},
    {"word/document.xml", "a Word document (.docx)", kCopy},
    {"ppt/presentation.xml", "a PowerPoint presentation", kCopy},
    {"Index/Document.iwa", "an Apple Numbers or Pages document", "export the table as CSV or xlsx"},
    {"Index.zip", "an Apple Numbers or Pages document", "export the table as CSV or xlsx"},
});

std::unexpected<Error> refuse(const char* name, const char* cure) {
  return fail("invalidFile", "the file is ", name, "; ", cure);
}

/// Before version 13, Stata's files start with a release, a byte order, a 1 and a spare byte.
bool isOldStata(std::string_view start) {
  return start.size() > 4 && start[0] >= 104 && start[0] <= 115 && (start[1] == 1 || start[1] == 2) && start[2] == 1;
}

bool startsWithWord(std::string_view text, std::string_view word) {
  return sameWord(text.substr(0, word.size()), word);
}

std::string_view afterLine(std::string_view text) { return text.substr(std::min(text.find('\n'), text.size())); }

/// A header such as `[mm],[kg]` is not JSON.
bool startsJson(std::string_view text) {
  if (text.empty()) return false;
  const std::string_view rest = trim(text.substr(1));
  if (text.front() == '{') return rest.starts_with('"') || rest.starts_with('}');
  if (text.front() != '[') return false;
  if (rest.empty() || "[{]\""sv.contains(rest.front())) return true;
  const size_t end = rest.find_first_not_of("-.0123456789");
  return end > 0 && end != std::string_view::npos && trim(rest.substr(end)).starts_with(',');
}

/// JSON Lines has a whole value on its first line, and more after it.
bool isJsonLines(std::string_view text) {
  const std::string_view line = trim(text.substr(0, text.find('\n')));
  const std::string_view rest = trim(afterLine(text));
  return (line.ends_with('}') || line.ends_with(']')) && (rest.starts_with('{') || rest.starts_with('['));
}

bool isArff(std::string_view text) {
  while (text.starts_with('%')) text = trim(afterLine(text));
  return startsWithWord(text, "@relation");
}

/// Fixed-width exports pad with zeros, but have no other control characters.
bool isBinary(std::string_view start) {
  start = start.substr(0, 1024);
  const auto isControl = [](char c) { return c > 0 && c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
  return start.contains('\0') && std::ranges::any_of(start, isControl);
}

}  // namespace

Result<Container> containerOf(std::string_view start) {
  if (start.starts_with("PK") && start.size() > 2 && start[2] > 0 && start[2] < 8) return Container::zip;
  if (start.starts_with("\x1f\x8b")) return Container::gzip;
  // A header may start with a column named PAR1.
  if (start.starts_with("PAR1") && (start.size() < 5 || start[4] == 0x15 || start.contains('\0')))
    return Container::parquet;
  for (const auto& [mark, name, cure, offset] : kByBytes) {
    // So may it with FEA1, or any other mark of letters, digits and dots alone.
    const bool isWord = std::ranges::all_of(mark, [](char c) { return isLetter(c) || isDigit(c) || c == '.'; });
    if (isWord && !start.contains('\0')) continue;
    if (start.size() >= offset && start.substr(offset).starts_with(mark)) return refuse(name, cure);
  }
  if (isOldStata(start)) return refuse("a Stata data file", kSaveSheet);
  if (!evidentEncoding(start) && isBinary(start)) return refuse("not text", kGive);
  return Container::text;
}

std::optional<std::string> evidentEncoding(std::string_view start) {
  if (start.starts_with("\xef\xbb\xbf")) return "utf-8";
  if (start.starts_with("\xff\xfe")) return "utf-16le";
  if (start.starts_with("\xfe\xff")) return "utf-16be";
  if (start.size() < 4) return std::nullopt;
  const auto isLatin = [&](size_t letter, size_t zero) {
    return start[zero] == 0 && start[zero + 2] == 0 && start[letter] >= '\t' && start[letter + 2] != 0;
  };
  if (isLatin(0, 1)) return "utf-16le";
  return isLatin(1, 0) ? std::optional<std::string>("utf-16be") : std::nullopt;
}

Result<Format> formatOfText(std::string_view start) {
  std::string_view text = trim(start);
  if (isArff(text)) return Format::arff;
  // A header such as `<DATE>,<OPEN>` closes no tag.
  const bool hasTags = text.starts_with('<') && (text.contains("</") || text.contains("/>"));
  if (hasTags || startsWithWord(text, "<?xml") || startsWithWord(text, "<!doctype") || startsWithWord(text, "<html")) {
    const auto has = [&](std::string_view tag) { return text.substr(0, 1024).contains(tag); };
    const bool isPage = std::ranges::any_of(std::array{"<html", "<HTML", " html", " HTML", "<table", "<TABLE"}, has);
    return isPage ? refuse("a web page (HTML)", kCopy) : refuse("XML", kSave);
  }
  // Behind a comment or a code fence it is still JSON, and better refused as that.
  if (text.starts_with("```") || text.starts_with("//")) text = trim(afterLine(text));
  if (!startsJson(text)) return Format::csv;
  return isJsonLines(text) ? Format::jsonl : Format::json;
}

Result<> checkArchive(std::span<const std::string> paths) {
  for (const Foreign& format : kByPath) {
    const auto isMark = [&](const std::string& path) { return sameWord(path, format.mark); };
    if (std::ranges::any_of(paths, isMark)) return refuse(format.name, format.cure);
  }
  return {};
}

}  // namespace hg::sheet
