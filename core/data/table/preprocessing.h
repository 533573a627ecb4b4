// What a model keeps of the table that it learnt from: a rule for each column, and the target's. Fitted, declared and
// federated tables differ only in where the statistics come from. docs/tables.md has the stored form.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/pipeline/format.h"
#include "data/pipeline/transform.h"

namespace hg::table {

constexpr int kPreprocessingVersion = 2;

/// One column's rule. A number gives itself scaled, then a sine and a cosine for each period. A category gives a 1 for
/// its level, or none for one that is not listed. Last comes a 1 for a missing value, if `flagsMissing`.
struct Input {
  std::string name;
  /// A number, a date or a category.
  data::ColumnType type = data::ColumnType::number;
  bool flagsMissing = false;

  /// A date's has no fence, since any day may come.
  data::NumberTransform transform = {};
  /// Stands in for a missing or wild number.
  double fill = 0;
  /// Of a date, in milliseconds.
  std::vector<double> periods = {};
  std::vector<std::string> levels = {};

  /// How the training rows were spread, for making up rows like them. Only a rule that was fitted to rows has these.
  std::optional<double> missingShare = {};
  /// The mean of each tenth of a number's values, in rising order and in scaled units.
  std::optional<std::vector<double>> deciles = {};
  /// Each level's share of all the rows.
  std::optional<std::vector<double>> shares = {};

  bool isCategory() const { return type == data::ColumnType::category; }
  int width() const;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// A number's or a date's rule from statistics alone. A missing value becomes the mean.
Input numberInput(std::string name, data::ColumnType type, const data::NumberTransform& transform, bool flagsMissing);
/// A category's rule from its levels alone. A missing one is all zeros already, so it is not flagged.
Input categoryInput(std::string name, std::vector<std::string> levels);

/// The day, the week and the year, which a date may have as its periods.
inline constexpr std::array kPeriods{86'400'000.0, 7 * 86'400'000.0, 365.2425 * 86'400'000.0};

struct TargetRule {
  std::string name;
  /// A regression's. The names of classes are the model's labels.
  std::optional<data::TargetTransform> transform = {};

  static constexpr const char* kTypeScript =
      "{ name: string; mean?: number; scale?: number; range?: [number, number]; fence?: [number, number]; "
      "nonNegative?: boolean }";
  Result<> read(const Json& json, std::string_view key, const Place& place);
  Json write() const;
};

struct Preprocessing {
  /// The inputs' columns, then the target's.
  data::TableSchema schema;
  std::vector<Input> inputs;
  /// A model of what is usual has none.
  std::optional<TargetRule> target = {};
  /// How many rows it was fitted to, if it was.
  std::optional<int> rows = {};
  /// The score's own, as JSON.
  Json baselines = {};
  /// Nothing was fitted to the rows, unless with noise that a budget paid for.
  bool isDeclared = false;

  int width() const;
  /// The stored form, of the latest version.
  Json write() const;
};

/// Reads the stored form of any version. Version 1 becomes transforms with no range, which give the answers that it
/// gave. Fails with `invalidFile`, or with `unsupportedVersion`.
Result<Preprocessing> readPreprocessing(const Json& stored);

/// Of rules that were not fitted to one table's rows. Its schema says nothing of how any file was written, and its
/// baselines are blank. `labels` are the target's classes, if it has no transform.
Preprocessing givenPreprocessing(std::vector<Input> inputs, TargetRule target, const std::vector<std::string>& labels);

/// How to read a column of which only the type is known, with its levels or the range of its dates. A level is never a
/// missing value, even if it is `NA`.
data::SchemaColumn givenColumn(std::string name, data::ColumnType type, const std::vector<std::string>& levels,
                               const std::optional<data::Interval>& dates);

}  // namespace hg::table
