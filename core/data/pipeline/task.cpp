#include "data/pipeline/task.h"

#include <algorithm>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/pipeline/names.h"

namespace hg::data {
namespace {

/// What one pass over a target's numbers finds. It stops at one more different value than there may be classes.
struct Census {
  /// In rising order.
  std::vector<double> distinct;
  int count = 0;
  /// How often a value differs from the one before it.
  int changes = 0;

  explicit Census(std::span<const double> values) {
    double last = NAN;
    for (const double value : values) {
      if (std::isnan(value)) continue;
      ++count;
      if (value == last) continue;
      ++changes;
      last = value;
      const auto place = std::ranges::lower_bound(distinct, value);
      if (place == distinct.end() || *place != value) distinct.insert(place, value);
      if (isOverfull()) break;
    }
  }

  bool isOverfull() const { return sizeOf(distinct) > kMaxClasses; }

  bool looksLikeClasses(ExampleKind examples) const {
    const int kinds = sizeOf(distinct);
    if (kinds == 0 || isOverfull()) return false;
    if (examples == ExampleKind::rows && kinds == 2) return true;
    if (!std::ranges::all_of(distinct, [](double value) { return value == std::floor(value); })) return false;
    switch (examples) {
      case ExampleKind::rows:
        return kinds <= 10 && 5 * kinds <= count;
      case ExampleKind::steps:
        return (distinct.front() >= 0 && distinct.back() <= 1) || (kinds <= 32 && 10 * int64_t{changes} < count);
      case ExampleKind::arrays:
        const bool isCounting = distinct.front() <= 1 && distinct.back() - distinct.front() == kinds - 1;
        return (kinds <= 20 || isCounting) && 2 * kinds <= count;
    }
    return false;
  }
};

template <class... Parts>
std::unexpected<Error> refuse(const Column& target, const Parts&... problem) {
  return fail("invalidData", "the target ", quote(target.name), " ", problem...);
}

std::unexpected<Error> tooManyClasses(const Column& target) {
  return refuse(target, "has more than ", kMaxClasses, " different values, which is too many for classes");
}

Result<Target> classesOf(const Column& column, std::optional<Task> task) {
  if (column.levels.empty()) return refuse(column, "has no values");
  if (task == Task::regression) {
    return refuse(column, "holds labels such as ", quote(column.levels[0]),
                  ", and regression needs numbers; if it has them, read it with the type number");
  }
  if (column.type != ColumnType::category && !task) {
    return refuse(column, "was read as ", column.type == ColumnType::id ? "an id" : "text",
                  "; give it the type number or category, or choose another column");
  }
  if (sizeOf(column.levels) > kMaxClasses) return tooManyClasses(column);
  if (column.levels.size() == 1) {
    return refuse(column, "is always ", quote(column.levels[0]), ", so there is nothing to learn");
  }
  return Target{column.name, column.levels, column.codes};
}

void noteAssumedClasses(const std::string& name, int classes, ExampleKind examples,
                        std::vector<DataWarning>& warnings) {
  if (examples == ExampleKind::steps) {
    warnings.push_back({"numbersAsClasses",
                        cat("the numbers in ", quote(name), " are taken for classes; to forecast them, set a horizon"),
                        name});
  } else if (examples == ExampleKind::rows && classes > 2) {
    warnings.push_back({"assumedClasses",
                        cat("the target ", quote(name), " has ", classes,
                            " whole values, which are taken as classes; if they are amounts, set task to regression"),
                        name});
  }
}

}  // namespace

bool looksLikeClasses(std::span<const double> values, ExampleKind examples) {
  return Census(values).looksLikeClasses(examples);
}

std::vector<int> Target::answeredRows() const {
  std::vector<int> rows = allRows(sizeOf(classes) + sizeOf(values));
  std::erase_if(rows, [&](int row) { return !isAnswered(row); });
  return rows;
}

void acceptIdentifierAsTarget(Column& column, bool matchesCase, std::vector<DataWarning>& warnings) {
  if (column.type != ColumnType::id || 2 * sizeOf(column.levels) > column.rows() - column.countMissing()) return;
  std::vector<int> counts(column.levels.size());
  for (const int code : column.codes) {
    if (code >= 0) ++counts[code];
  }
  std::vector<std::string> keys;
  for (const std::string& level : column.levels) keys.push_back(matchesCase ? tidyLabel(level) : foldLabel(level));

  // The spellings of one key are neighbours in this order, and the commonest names their class.
  std::vector<std::string> labels;
  std::vector<int> classes(keys.size());
  int commonest = -1;
  for (const int code : labelOrder(keys)) {
    const bool isNew = commonest < 0 || keys[code] != keys[commonest];
    if (isNew) labels.emplace_back();
    if (isNew || counts[code] > counts[commonest]) labels.back() = tidyLabel(column.levels[commonest = code]);
    classes[code] = sizeOf(labels) - 1;
  }
  for (int& code : column.codes) code = code < 0 ? -1 : classes[code];
  column.type = ColumnType::category;
  column.levels = std::move(labels);
  warnings.push_back({"idTarget",
                      cat("the target ", quote(column.name),
                          " identifies people or things, and the model keeps its values as the names of its classes; "
                          "whoever has the model can read them"),
                      column.name});
}

Result<Target> inferTarget(const Column& column, std::optional<Task> task, ExampleKind examples,
                           std::vector<DataWarning>& warnings) {
  if (column.type == ColumnType::date) {
    return refuse(
        column,
        "holds dates; predict a number instead, such as the days until then, or for classes give it the type category");
  }
  if (column.isCoded()) return classesOf(column, task);

  const Census census(column.values);
  const int kinds = sizeOf(census.distinct);
  if (kinds == 0) return refuse(column, "has no values");
  if (kinds == 1) return refuse(column, "is always ", census.distinct[0], ", so there is nothing to learn");
  if (task ? *task == Task::regression : !census.looksLikeClasses(examples)) {
    return Target{.name = column.name, .values = column.values};
  }
  if (census.isOverfull()) return tooManyClasses(column);
  if (!task) noteAssumedClasses(column.name, kinds, examples, warnings);
  return classesOf(asCategory(column), task);
}

Result<> noteMissingAnswers(const Column& column, std::span<const int> sourceRows, std::vector<DataWarning>& warnings) {
  const int missing = column.countMissing();
  if (missing == column.rows()) return refuse(column, "has no values");
  if (missing == 0) return {};
  int first = 0;
  while (!column.isMissing(first)) ++first;
  warnings.push_back({"missingTarget",
                      cat("the target ", quote(column.name), " is missing in ", rowsText(missing), ", first in row ",
                          sourceRows[first], "; such rows are left out"),
                      column.name});
  return {};
}

void noteRareClasses(const Target& target, std::vector<DataWarning>& warnings) {
  constexpr int kMostNamed = 10;
  std::vector<int> counts(target.labels.size());
  int rows = 0;
  for (const int label : target.classes) {
    if (label < 0) continue;
    ++counts[label];
    ++rows;
  }
  int named = 0;
  std::vector<std::string> others;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] >= std::max(10.0, 0.05 * rows / sizeOf(counts))) continue;
    const std::string& label = target.labels[i];
    if (named++ >= kMostNamed) {
      others.push_back(quote(label));
      continue;
    }
    warnings.push_back(
        {"rareClass",
         cat("class ", quote(label), " has only ", counts[i], " of ", rowsText(rows),
             "; its figures are unsure, and accuracy hides its mistakes, so look at the balanced accuracy"),
         label});
  }
  if (!others.empty()) warnings.push_back({"rareClass", cat("also rare: ", join(others, ", "))});
}

}  // namespace hg::data
