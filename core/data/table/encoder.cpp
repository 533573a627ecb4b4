#include "data/table/encoder.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/pipeline/cited_cells.h"
#include "data/pipeline/names.h"
#include "data/table/wild_answers.h"

namespace hg::table {
namespace {

using data::Column;

/// The position among `known` of each of `levels`, or -1.
std::vector<int> positionsOf(const std::vector<std::string>& levels, const std::vector<std::string>& known,
                             bool matchesCase) {
  // A table that was read by the model's schema starts with the model's levels.
  std::optional<data::Finder> find;
  std::vector<int> positions = data::allRows(sizeOf(levels));
  for (int& code : positions) {
    if (code < sizeOf(known) && levels[code] == known[code]) continue;
    if (!find) find.emplace(known, matchesCase ? data::tidyLabel : data::foldLabel);
    code = (*find)(levels[code]).value_or(-1);
  }
  return positions;
}

/// Those of the levels that have no position, and that some row holds.
std::vector<std::string> unknownLevels(const Column& column, std::span<const int> positions) {
  std::vector<std::string> unknown;
  if (!std::ranges::contains(positions, -1)) return unknown;
  std::vector<uint8_t> isHeld(positions.size());
  for (const int code : column.codes) {
    if (code >= 0) isHeld[code] = 1;
  }
  for (size_t code = 0; code < positions.size(); ++code) {
    if (positions[code] < 0 && isHeld[code] != 0) unknown.push_back(column.levels[code]);
  }
  return unknown;
}

std::string listFew(std::span<const std::string> names, int most) {
  const std::string first = data::listNames(names.first(std::min(sizeOf(names), most)));
  return sizeOf(names) > most ? cat(first, " and ", sizeOf(names) - most, " more") : first;
}

std::unexpected<Error> otherType(const Column& column, data::ColumnType wanted) {
  return fail("invalidData", "column ", quote(column.name), " was read as ", nameOf(column.type),
              ", and the model expects ", nameOf(wanted), "; pass the file itself, or give the column that type");
}

/// These two write one column's part of each row. `out` is zeros, and starts at that part of the first row.
void encodeNumbers(const Input& input, const double* values, std::span<const int> rows, float* out, size_t stride) {
  const data::Clip clip = input.transform.clip();
  const double mean = input.transform.mean;
  const double scale = input.transform.scale;
  const double low = clip.straight[0];
  const double high = clip.straight[1];
  const auto [lowest, highest] = input.transform.fence.value_or(data::Interval{-INFINITY, INFINITY});
  const bool isCyclic = !input.periods.empty();
  for (const int row : rows) {
    const double value = values != nullptr ? values[row] : NAN;
    const double scaled = (value - mean) / scale;
    // Nearly every cell is this plain.
    if (!isCyclic && scaled >= low && scaled <= high && value >= lowest && value <= highest) {
      *out = static_cast<float>(scaled);
    } else {
      encodeNumber(input, clip, value, out);
    }
    out += stride;
  }
}

void encodeLevels(const Input& input, const int* codes, const int* positions, std::span<const int> rows, float* out,
                  size_t stride) {
  const int missing = input.flagsMissing ? sizeOf(input.levels) : -1;
  for (const int row : rows) {
    const int position = codes == nullptr || codes[row] < 0 ? missing : positions[codes[row]];
    if (position >= 0) out[position] = 1;
    out += stride;
  }
}

Result<data::Target> readClasses(const Column& column, const std::vector<std::string>& labels, Purpose purpose,
                                 bool matchesCase, std::vector<DataWarning>& warnings) {
  data::Target target{column.name, labels, column.codes};
  std::vector<int> positions = positionsOf(column.levels, labels, matchesCase);
  const std::vector<std::string> unknown = unknownLevels(column, positions);
  const std::string holds = cat("the target ", quote(column.name), " holds ", listFew(unknown, 10));
  if (purpose == Purpose::score && !unknown.empty()) {
    const std::string problem = cat(holds, ", which the model cannot answer");
    if (labels.size() + unknown.size() > data::kMaxClasses) return fail("invalidData", problem);
    warnings.push_back({"unseenClass", cat(problem, "; those rows count as mistakes"), column.name});
    target.labels.insert(target.labels.end(), unknown.begin(), unknown.end());
    positions = positionsOf(column.levels, target.labels, matchesCase);
  }
  int lost = 0;
  for (int& code : target.classes) {
    if (code < 0) continue;
    code = positions[code];
    lost += code < 0 ? 1 : 0;
  }
  if (lost == 0) return target;
  const std::string problem =
      cat(holds, " in ", data::rowsText(lost), ", and the classes are ", data::listNames(labels));
  if (lost + column.countMissing() == column.rows()) return fail("invalidData", problem, "; spell them alike");
  warnings.push_back({"unseenClass", cat(problem, "; those rows are left out"), column.name});
  return target;
}

}  // namespace

Result<> checkEncodedSize(int64_t rows, int64_t width) {
  if (rows * width <= kMaxEncodedValues) return {};
  return fail("tooLarge", rows, " rows of ", width, " inputs each are more than the ", kMaxEncodedValues,
              " values that a table may have once encoded; use fewer rows, or ignore some columns");
}

void encodeNumber(const Input& input, const data::Clip& clip, double value, float* out) {
  if (std::isnan(value) || input.transform.isWild(value)) {
    value = input.fill;
    if (input.flagsMissing) out[input.width() - 1] = 1;
  }
  *out++ = static_cast<float>(clip((value - input.transform.mean) / input.transform.scale));
  for (const double period : input.periods) {
    const double turns = value / period;
    const auto angle = static_cast<float>(2 * std::numbers::pi * (turns - std::floor(turns)));
    *out++ = std::sin(angle);
    *out++ = std::cos(angle);
  }
}

Result<Encoder> Encoder::create(const Preprocessing& preprocessing, const data::Dataset& dataset) {
  const std::vector<std::string> names = dataset.names();
  std::optional<data::Finder> find;
  const auto columnOf = [&](const std::string& name, size_t expected) -> const Column* {
    if (expected < names.size() && names[expected] == name) return &dataset.columns[expected];
    if (!find) find = data::nameFinder(names);
    const std::optional<int> position = (*find)(name);
    return position ? &dataset.columns[*position] : nullptr;
  };

  Encoder encoder(preprocessing, dataset);
  for (const Input& input : preprocessing.inputs) {
    Source& source = encoder.sources_.emplace_back(columnOf(input.name, encoder.sources_.size()));
    if (source.column == nullptr) continue;
    if (source.column->isCoded() != input.isCategory()) return otherType(*source.column, input.type);
    source.positions = positionsOf(source.column->levels, input.levels, preprocessing.schema.matchCase == true);
  }
  const bool hasMoreColumns = names.size() > preprocessing.inputs.size() || find;
  if (preprocessing.target && hasMoreColumns) {
    encoder.target_ = columnOf(preprocessing.target->name, preprocessing.inputs.size());
  }
  return encoder;
}

std::span<const float> Encoder::encode(std::span<const int> rows) {
  // Compiled for size, a new vector would be zeroed a value at a time.
  if (slice_.size() < rows.size() * width_) slice_.resize(rows.size() * width_);
  const std::span<float> encoded(slice_.data(), rows.size() * width_);
  if (rows.empty()) return encoded;
  std::memset(encoded.data(), 0, encoded.size_bytes());
  float* out = encoded.data();
  for (size_t i = 0; i < sources_.size(); ++i) {
    const Input& input = preprocessing_->inputs[i];
    const auto& [column, positions] = sources_[i];
    if (input.isCategory()) {
      encodeLevels(input, column != nullptr ? column->codes.data() : nullptr, positions.data(), rows, out, width_);
    } else {
      encodeNumbers(input, column != nullptr ? column->values.data() : nullptr, rows, out, width_);
    }
    out += input.width();
  }
  return encoded;
}

void Encoder::noteUnseenLevels(std::vector<DataWarning>& warnings) const {
  for (const auto& [column, positions] : sources_) {
    if (column == nullptr) continue;
    const std::vector<std::string> unknown = unknownLevels(*column, positions);
    if (unknown.empty()) continue;
    warnings.push_back({"unseenCategory",
                        cat("column ", quote(column->name), " holds ", listFew(unknown, 3),
                            ", which the model did not learn; those rows are judged by their other columns"),
                        column->name});
  }
}

std::vector<uint8_t> Encoder::markOutside(std::span<const int> rows, std::vector<DataWarning>& warnings) const {
  std::vector<uint8_t> marks(rows.size());
  for (size_t i = 0; i < sources_.size(); ++i) {
    const data::NumberTransform& transform = preprocessing_->inputs[i].transform;
    const Column* column = sources_[i].column;
    if (column == nullptr || !transform.range) continue;
    const auto [least, most] = *transform.range;
    const double* values = column->values.data();
    std::vector<int> outside;
    for (const int& row : rows) {
      if (!(values[row] < least || values[row] > most) || !transform.isOutside(values[row])) continue;
      marks[&row - rows.data()] = 1;
      outside.push_back(row);
    }
    if (!outside.empty()) warnings.push_back(data::outsideWarning(*column, outside, dataset_->sourceRows, transform));
  }
  return marks;
}

Result<data::Target> Encoder::readAnswers(const std::vector<std::string>& labels, Purpose purpose,
                                          std::vector<DataWarning>& warnings) const {
  const std::optional<TargetRule>& rule = preprocessing_->target;
  if (!rule) return fail("invalidData", "the model has no target, so rows have no answers to learn or to score");
  if (target_ == nullptr) {
    return fail("invalidData", "the model needs the column ", quote(rule->name), ", but the table has ",
                data::listNames(dataset_->names()));
  }
  HG_TRY(data::noteMissingAnswers(*target_, dataset_->sourceRows, warnings));
  if (!rule->transform) {
    if (labels.empty()) return fail("invalidFile", "the model's labels are damaged; train it again");
    return readClasses(data::asCategory(*target_), labels, purpose, preprocessing_->schema.matchCase == true, warnings);
  }
  if (target_->isCoded()) return otherType(*target_, data::ColumnType::number);

  data::Target target{.name = target_->name, .values = target_->values};
  std::optional<data::Interval> fence = rule->transform->fence;
  if (fence && purpose == Purpose::score) {
    const std::optional<data::Interval> own = data::fenceOf(target.values, kSuspectLeap);
    fence = own ? std::optional(data::hull(*fence, *own)) : std::nullopt;
  }
  const std::vector<int> wild = data::wildRows(*target_, data::allRows(target_->rows()), fence);
  dropWildAnswers(target, *target_, wild, dataset_->sourceRows, warnings);
  if (!target.answeredRows().empty()) return target;
  const auto [least, most] = rule->transform->range.value_or(data::Interval{});
  return fail("invalidData", "every value of the target ", quote(target.name), " is far outside the ",
              data::valueText(least, target_->type), " to ", data::valueText(most, target_->type),
              " that the model learnt; check its unit");
}

void dropWildAnswers(data::Target& target, const Column& column, std::span<const int> wild,
                     std::span<const int> sourceRows, std::vector<DataWarning>& warnings) {
  if (wild.empty()) return;
  for (const int row : wild) target.values[row] = NAN;
  warnings.push_back(data::wildCellsWarning(column, wild, sourceRows, "such rows are neither learnt nor scored"));
}

}  // namespace hg::table
