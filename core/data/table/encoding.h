// How a table's columns become a network's inputs. A model keeps each rule as JSON; docs/tables.md has the format.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace hg::table::inline v1 {

/// The version of a table model's preprocessing.
constexpr int kEncodingVersion = 1;
/// A scaled number is kept within this, so that no cell can overflow the network.
constexpr float kMaxScaled = 1000;

/// One column's rule. A number gives itself scaled, then a sine and a cosine for each period. A category gives a 1 for
/// its level, or none for one that is not listed. Last comes a 1 for a missing value, if `flagsMissing`.
struct Input {
  std::string name;
  /// "number", "date" or "category".
  std::string type;
  bool flagsMissing = false;
  /// Stands in for a missing number.
  double fill = 0;
  double mean = 0;
  double scale = 1;
  /// Of a date, in milliseconds.
  std::vector<double> periods;
  std::vector<std::string> levels;

  bool isCategory() const { return type == "category"; }
  int width() const;
};

/// Fails with `invalidFile`, or with `unsupportedVersion`.
Result<std::vector<Input>> readInputs(const Json& preprocessing);

/// From the training rows' values, where NaN is missing. Gives nothing if they are all alike.
std::optional<Input> fitNumbers(std::span<const double> values, bool isDate);

/// From a mean and a deviation that come from elsewhere: a declared range, or several sites' statistics.
Input givenNumbers(double mean, double deviation, bool isDate);

/// The codes that the training rows hold, most frequent first. A missing value is -1, and is left out.
std::vector<int> rankLevels(std::span<const int> codes);

/// The most levels that a category may keep, for the encoded table to fit in memory. Fails with `tooLarge`.
Result<int> levelLimit(int rows, int otherWidth, std::span<const int> levelCounts);

/// What stands for a category's cell in place of a position among its levels.
constexpr int kMissingLevel = -1;

/// Applies the rules to a slice of rows at a time.
class Encoder {
 public:
  Encoder() = default;
  explicit Encoder(std::vector<Input> inputs) : inputs_(std::move(inputs)) {}

  std::vector<int> widths() const;
  /// `numbers` is [numeric inputs, rows], and `positions` is [categories, rows], each among its input's levels. Gives
  /// [rows, width], which lasts until the next call.
  std::span<const float> encode(size_t rows, std::span<const double> numbers, std::span<const int> positions);

 private:
  std::vector<Input> inputs_;
  std::vector<float> slice_;
};

}  // namespace hg::table::inline v1
