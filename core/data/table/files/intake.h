// Takes a file from its bytes to a grid of named columns. The host inflates, decodes and parses as it is told to.
//
//   open, and then for the file or each wanted file of a zip:
//     sniff, and again for what a gzip holds
//     openText and addText; or openRecords and addRecords; or openZip, then nextPart and addXml for a workbook
//     closeFile
//   close, take
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/table/files/archive.h"
#include "data/table/files/arff.h"
#include "data/table/files/csv.h"
#include "data/table/files/records.h"
#include "data/table/files/sniff.h"
#include "data/table/files/workbook.h"
#include "data/table/grid.h"

namespace hg::sheet {

/// UTF-8, or a file's own bytes.
using Bytes = ArrayView<char, uint8_t>;

struct IntakeOptions {
  LayoutOptions layout;
  std::optional<Format> format;
  std::optional<std::string> separator;
  void declare(Fields& f);
};

struct FileStart {
  Bytes start;
  double size = 0;
  /// How many archives hold it.
  int depth = 0;
  void declare(Fields& f);
};

struct FileKind {
  Container container = Container::text;
  std::optional<std::string> encoding;
  void declare(Fields& f);
};

struct TextFormat {
  Format format = Format::csv;
  void declare(Fields& f) { f.add("format", format).oneOf(kFormatNames).required(); }
};

struct RecordsStart {
  /// Arrays are a sheet's rows, with a header to be found.
  bool areArrays = false;
  /// As far as they are known.
  double rows = 0;
  int columns = 0;
  void declare(Fields& f);
};

struct RecordText {
  Bytes text;
  std::vector<std::string> keys;
  void declare(Fields& f);
};

/// What the reading adds to a table's `source`.
struct SourceFacts {
  std::optional<std::string> separator;
  std::optional<std::string> sheet;
  std::optional<std::vector<std::string>> sheets;
  std::optional<std::vector<JoinedFile>> files;
  void declare(Fields& f);
};

class Intake {
 public:
  void open(IntakeOptions options);
  Result<FileKind> sniff(const FileStart& file) const;

  /// Takes the first piece of a text, which is still to be added. It forgets any rows of this file so far.
  Result<TextFormat> openText(Bytes start);
  Result<> addText(Bytes text);

  Result<> openRecords(const RecordsStart& start);
  Result<> addRecords(const RecordText& records);

  /// Gives the positions of the files to read, or nothing for a workbook.
  Result<std::optional<std::vector<int>>> openZip(std::vector<Entry> entries);
  Result<std::optional<int>> nextPart();
  Result<> addXml(Bytes events);

  Result<> closeFile();
  Result<SourceFacts> close();
  RawTable take() { return std::move(table_); }

 private:
  Grid& grid();
  Workbook& workbook();
  Result<> count(size_t bytes);

  IntakeOptions options_;
  std::optional<Archive> archive_;
  std::variant<std::monostate, CsvReader, ArffReader, RecordReader, Workbook> reader_;
  std::optional<Grid> grid_;
  std::vector<RawTable> tables_;
  RawTable table_;
  SourceFacts facts_;
  int64_t bytes_ = 0;
  size_t bytesSinceGrowth_ = 0;
};

}  // namespace hg::sheet
