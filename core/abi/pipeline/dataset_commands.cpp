// The commands that fill an instance's Dataset, a column at a time. Any command may then take it as its state.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "data/pipeline/dataset.h"

namespace hg::abi {
namespace {

/// The rows that came from one of several files.
struct JoinedFile {
  int rows = 0;
  data::Part part = data::Part::none;

  void declare(Fields& f) {
    f.add("rows", rows).range(0).required();
    f.add("part", part).oneOf({"train", "validation", "test"});
    f.host("name", "string");
  }
};

struct NewRows {
  ArrayView<int> sourceRows;
  int columns = 0;
  std::vector<JoinedFile> files;

  void declare(Fields& f) {
    f.add("sourceRows", sourceRows);
    f.add("columns", columns).range(0);
    f.add("files", files).byDefault(Json::array());
  }
};

/// About what a column's rule takes, as JSON on its way out and in.
constexpr uint64_t kRuleBytes = 8 << 10;

/// Grows the memory at once, and leaves it free. Each growth may cost the host a collection of garbage, so growing for
/// each of thousands of columns takes seconds.
void makeRoom(uint64_t bytes) {
  constexpr uint64_t kMost = 1 << 30;
  void* volatile room = std::malloc(static_cast<size_t>(std::min(bytes, kMost)));  // NOLINT(*-no-malloc)
  std::free(room);                                                                 // NOLINT(*-no-malloc)
}

void startDataset(data::Dataset& dataset, const NewRows& request) {
  dataset = {{}, request.sourceRows.copy()};
  dataset.columns.reserve(request.columns);
  makeRoom(request.columns * ((sizeof(double) * uint64_t{request.sourceRows.size()}) + kRuleBytes));
  for (const JoinedFile& file : request.files) {
    if (file.part != data::Part::none) dataset.parts.insert(dataset.parts.end(), file.rows, file.part);
  }
  // A program has dropped or added rows since the files were read.
  if (dataset.parts.size() != dataset.sourceRows.size()) dataset.parts.clear();
}

struct NewColumn {
  std::string name;
  data::ColumnType type = data::ColumnType::number;
  data::ColumnFormat format;
  std::optional<ArrayView<double>> values;
  std::optional<ArrayView<int>> codes;
  /// The levels in UTF-8, one after another, and where each ends. An id column may have millions.
  std::optional<ArrayView<uint8_t>> levels;
  std::optional<ArrayView<int>> ends;

  void declare(Fields& f) {
    f.add("name", name);
    f.add("type", type).oneOf(data::kColumnTypeNames);
    f.add("format", format);
    f.add("values", values);
    f.add("codes", codes);
    f.add("levels", levels);
    f.add("ends", ends);
  }
};

Result<> addColumn(data::Dataset& dataset, const NewColumn& request) {
  data::Column column{request.name, request.type, request.format};
  if (request.values) column.values = request.values->copy();
  if (request.codes) column.codes = request.codes->copy();
  const auto* text = reinterpret_cast<const char*>(orEmpty(request.levels).data());
  column.levels.reserve(orEmpty(request.ends).size());
  int start = 0;
  for (const int end : orEmpty(request.ends)) {
    column.levels.emplace_back(text + start, end - start);
    start = end;
  }
  // A table is plain data, which a program may have changed.
  bool isSound = column.rows() == dataset.rows();
  const auto levels = static_cast<int>(column.levels.size());
  for (const int code : column.codes) isSound = isSound && code < levels;
  if (!isSound) {
    return fail("invalidData", "column ", quote(column.name),
                " must have a value, or the code of a level, for each of ", dataset.rows(),
                " rows; read the table again");
  }
  dataset.columns.push_back(std::move(column));
  return {};
}

constexpr std::array kCommands{command<startDataset>("startDataset"), command<addColumn>("addColumn")};

}  // namespace

Commands datasetCommands() { return kCommands; }

}  // namespace hg::abi
