// What is to be learnt: whether a target holds classes or amounts, and which rows have an answer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/warning.h"

namespace hg::data {

constexpr int kMaxClasses = 1024;

enum class Task : uint8_t { classification, regression };
inline constexpr std::array kTasks{"classification", "regression"};

/// What the answers belong to. Whole numbers are likelier to be codes in some kinds of data than in others.
enum class ExampleKind : uint8_t {
  rows,   ///< Classes are two values, or up to 10 whole numbers that come five times each on average.
  steps,  ///< Classes are 0 and 1, or up to 32 whole numbers that seldom change from one step to the next.
  arrays  ///< Classes are up to 20 whole numbers, or any that count from 0 or 1, and come twice each on average.
};

/// Whether numbers are the codes of classes. NaN is passed over.
bool looksLikeClasses(std::span<const double> values, ExampleKind examples);

/// The answers, one for each row.
struct Target {
  std::string name;
  /// The names of the classes. There are none in a regression.
  std::vector<std::string> labels = {};
  /// Positions among the labels, or -1 for no answer.
  std::vector<int> classes = {};
  /// A regression's answers, or NaN.
  std::vector<double> values = {};

  bool hasClasses() const { return !labels.empty(); }
  bool isAnswered(int row) const { return hasClasses() ? classes[row] >= 0 : !std::isnan(values[row]); }
  /// The rows that have an answer.
  std::vector<int> answeredRows() const;
};

/// To name an identifier that repeats as the target is to ask for it: it becomes a category, with the warning
/// `idTarget`. Any other column stays as it is.
void acceptIdentifierAsTarget(Column& column, bool matchesCase, std::vector<DataWarning>& warnings);

/// Reads a column as `task` asks, or else as suits it. Warns where numbers are taken for classes on a guess. Fails
/// with `invalidData` if the column cannot serve, or if there is nothing to learn.
Result<Target> inferTarget(const Column& column, std::optional<Task> task, ExampleKind examples,
                           std::vector<DataWarning>& warnings);

/// The warning `missingTarget`, if some rows have no value. Fails with `invalidData` if none has one.
Result<> noteMissingAnswers(const Column& column, std::span<const int> sourceRows, std::vector<DataWarning>& warnings);

/// The warning `rareClass` for each class with under 10 rows, or under a twentieth of an even share.
void noteRareClasses(const Target& target, std::vector<DataWarning>& warnings);

}  // namespace hg::data
