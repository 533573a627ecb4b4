#include "data/table/files/intake.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/shape.h"

namespace hg::sheet {
namespace {

/// A workbook in a gzip in a zip is as deep as it goes.
constexpr int kDeepest = 2;

std::string_view textOf(Bytes bytes) { return {bytes.data(), bytes.size()}; }

std::unexpected<Error> tooMuchText() {
  return fail("tooLarge", "the table is larger than 1 GiB; use a sample of its rows");
}

}  // namespace

void IntakeOptions::declare(Fields& f) {
  layout.declare(f);
  f.add("format", format).oneOf(kFormatNames);
  f.add("separator", separator).length(1);
}

void FileStart::declare(Fields& f) {
  f.add("start", start);
  f.add("size", size);
  f.add("depth", depth);
}

void FileKind::declare(Fields& f) {
  f.add("container", container).oneOf(kContainerNames).required();
  f.add("encoding", encoding);
}

void RecordsStart::declare(Fields& f) {
  f.add("areArrays", areArrays).byDefault(false);
  f.add("rows", rows).byDefault(0);
  f.add("columns", columns).byDefault(0);
}

void RecordText::declare(Fields& f) {
  f.add("text", text);
  f.add("keys", keys);
}

void SourceFacts::declare(Fields& f) {
  f.add("separator", separator);
  f.add("sheet", sheet);
  f.add("sheets", sheets);
  f.add("files", files);
}

void Intake::open(IntakeOptions options) {
  std::destroy_at(this);
  std::construct_at(this);
  options_ = std::move(options);
}

Grid& Intake::grid() {
  require(grid_.has_value(), "a file is open");
  return *grid_;
}

Workbook& Intake::workbook() {
  require(std::holds_alternative<Workbook>(reader_), "a workbook is open");
  return *std::get_if<Workbook>(&reader_);
}

/// The engine may collect garbage each time that the memory grows, and malloc grows it by a block at a time.
Result<> Intake::count(size_t bytes) {
  constexpr size_t kStep = size_t{16} << 20U;
  bytes_ += static_cast<int64_t>(bytes);
  if (bytes_ > kMaxTextBytes) return tooMuchText();
  bytesSinceGrowth_ += bytes;
  if (bytesSinceGrowth_ < kStep) return {};
  bytesSinceGrowth_ = 0;
  void* volatile room = std::malloc(kStep + (kStep / 8));
  std::free(room);
  return {};
}

Result<FileKind> Intake::sniff(const FileStart& file) const {
  if (file.size > kMaxTextBytes) return tooMuchText();
  const Container container = HG_TRY(containerOf(textOf(file.start)));
  if (container != Container::text && file.depth > kDeepest) {
    return fail("invalidFile", "the file is an archive within archives; unpack it, and give the table");
  }
  if (container == Container::text && (options_.format == Format::xlsx || options_.format == Format::parquet)) {
    return fail("invalidFile", "the file is not ", options_.format == Format::xlsx ? "an xlsx workbook" : "Parquet");
  }
  return FileKind{container, evidentEncoding(textOf(file.start))};
}

Result<TextFormat> Intake::openText(Bytes start) {
  const Format format = options_.format ? *options_.format : HG_TRY(formatOfText(textOf(start)));
  if (!archive_) bytes_ = 0;
  LayoutOptions layout = options_.layout;
  if (format == Format::csv) {
    layout.hasCommas = reader_.emplace<CsvReader>(textOf(start), options_.separator).separator() == ",";
  }
  if (format == Format::arff) reader_.emplace<ArffReader>();
  grid_.emplace(std::move(layout), format == Format::csv ? RowShape::text : RowShape::records);
  return TextFormat{format};
}

Result<> Intake::addText(Bytes text) {
  HG_TRY(count(text.size()));
  if (auto* csv = std::get_if<CsvReader>(&reader_)) HG_TRY(csv->add(textOf(text), grid()));
  if (auto* arff = std::get_if<ArffReader>(&reader_)) HG_TRY(arff->add(textOf(text), grid()));
  return {};
}

Result<> Intake::openRecords(const RecordsStart& start) {
  reader_.emplace<RecordReader>();
  grid_.emplace(options_.layout, start.areArrays ? RowShape::sheet : RowShape::records);
  return checkSize(static_cast<int64_t>(std::min(start.rows, 1e12)), start.columns);
}

Result<> Intake::addRecords(const RecordText& records) {
  auto* reader = std::get_if<RecordReader>(&reader_);
  require(reader != nullptr, "records are open");
  HG_TRY(count(records.text.size()));
  return reader->add(textOf(records.text), records.keys, grid());
}

Result<std::optional<std::vector<int>>> Intake::openZip(std::vector<Entry> entries) {
  if (Workbook::isIn(entries)) {
    grid_.reset();
    reader_.emplace<Workbook>(std::move(entries), options_.layout);
    return std::nullopt;
  }
  std::vector<std::string> paths;
  paths.reserve(entries.size());
  for (const Entry& entry : entries) paths.push_back(entry.name);
  HG_TRY(checkArchive(paths));
  if (archive_) return fail("invalidFile", "the file is a zip within a zip; unpack it, and give the table");
  archive_ = HG_TRY(Archive::open(entries, options_.layout));
  return archive_->wanted();
}

Result<std::optional<int>> Intake::nextPart() { return workbook().nextPart(grid_); }

Result<> Intake::addXml(Bytes events) { return workbook().add(textOf(events), grid_); }

Result<> Intake::closeFile() {
  std::vector<TableWarning> warnings;
  SourceFacts facts;
  Choice choice;
  if (auto* csv = std::get_if<CsvReader>(&reader_)) {
    HG_TRY(csv->finish(grid(), warnings));
    facts.separator = csv->separator();
  }
  if (auto* arff = std::get_if<ArffReader>(&reader_)) HG_TRY(arff->finish(grid()));
  if (const auto* book = std::get_if<Workbook>(&reader_)) choice = book->finish(grid(), warnings);
  // Semicolons come from places where the decimal mark is a comma.
  RawTable& table = tables_.emplace_back(HG_TRY(grid().finish(facts.separator == ";" ? ',' : '.')));
  if (const auto* records = std::get_if<RecordReader>(&reader_)) records->joinSpellings(table);
  for (TableWarning& each : warnings) table.warnings.push_back(std::move(each));

  if (choice.names.empty()) choice = grid().choice();
  if (!choice.names.empty()) {
    facts.sheet = choice.name;
    facts.sheets = choice.names;
  }
  if (tables_.size() == 1) facts_ = std::move(facts);
  grid_.reset();
  reader_.emplace<std::monostate>();
  return {};
}

Result<SourceFacts> Intake::close() {
  require(!tables_.empty(), "a file has been read");
  table_ = archive_ ? HG_TRY(archive_->join(tables_)) : std::move(tables_.front());
  tables_.clear();
  if (archive_ && archive_->names().size() > 1) {
    const std::vector<JoinedFile>& files = archive_->files();
    facts_.sheet = files.size() == 1 ? std::optional(files.front().name) : std::nullopt;
    facts_.sheets = archive_->names();
    if (files.size() > 1) facts_.files = files;
  }
  return facts_;
}

}  // namespace hg::sheet
