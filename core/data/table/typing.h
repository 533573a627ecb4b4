// Decides each column's type and conventions from its survey, or says why the file leaves them open.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "data/table/grid.h"
#include "data/table/sample.h"
#include "data/table/survey.h"
#include "data/table/vocabulary.h"

namespace hg::sheet {

enum class Type : uint8_t { number, category, date, text, id };
constexpr std::array<std::string_view, 5> kTypeNames = {"number", "category", "date", "text", "id"};

/// One of two conventions, in the order of a Vote. For percent signs, `first` divides by 100.
enum class Convention : uint8_t { open, first, second };

struct Conventions {
  Convention decimal = Convention::open;
  Convention order = Convention::open;
  Convention percent = Convention::open;
};

/// A column to read.
struct ColumnReading {
  RawColumn* column = nullptr;
  /// Given by the user or a saved schema, or else decided. Words leave it open until their levels are counted.
  std::optional<Type> type;
  /// Those of the file that a model learned from, if there is one, and then those decided.
  Conventions conventions;
  /// The years that the dates span, in the same way, and the first of the hundred that two digits stand for.
  std::optional<Years> years;
  int firstYear = 0;
  /// Whether a model's schema asks for the column, and whether its own file had cells of another type.
  bool isSaved = false;
  bool allowsStrays = true;
  /// The column is wanted only if it turns out to be an identifier.
  bool isOnlyForId = false;
  MissingRules rules;
  Survey survey;
  /// These two are for a column whose type is still to be decided.
  Sample sample;
  Heading heading = Heading::unknown;
};

/// What holds for the whole file.
struct FileFacts {
  Conventions options;
  /// Semicolons come from places where 1.234 may well be a whole number.
  bool hasSemicolons = false;
  int thisYear = 0;
  /// The option, or 0.
  int firstYear = 0;
};

/// Fills in the plans, and adds to the table's warnings.
Result<> decide(std::span<ColumnReading> plans, const FileFacts& facts, RawTable& table);

/// The type of a column of words.
Type typeOfWords(const ColumnReading& plan, int present, std::span<const std::string_view> levels);

/// Such as: row 7, column "age": "12 y".
std::string placeOf(const ColumnReading& plan, const Evidence& evidence, const RawTable& table);

}  // namespace hg::sheet
