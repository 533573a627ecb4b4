// One column on its way from text to values: what was asked of it, what its cells show, and what is decided.
#pragma once

#include <optional>
#include <string>

#include "data/pipeline/format.h"
#include "data/pipeline/units.h"
#include "data/table/sample.h"
#include "data/table/store.h"
#include "data/table/survey.h"
#include "data/table/vocabulary.h"

namespace hg::sheet {

using Type = data::ColumnType;

struct ColumnReading {
  RawColumn* column = nullptr;
  /// The column of a model's schema that this one must become.
  const data::SchemaColumn* wanted = nullptr;
  /// Given by the user or the schema, or else decided. Words leave it open until their levels are counted.
  std::optional<Type> type;
  bool isTypeGiven = false;
  /// The column is wanted only if it turns out to be an identifier.
  bool isOnlyForId = false;
  MissingRules rules;

  Survey survey;
  /// These two are for a column whose type is still to be decided.
  Sample sample;
  Heading heading = Heading::unknown;
  TimeHeading timeHeading = TimeHeading::none;

  data::ColumnFormat format;
  /// The first of the hundred years that two digits stand for.
  int firstYear = 0;
  /// The minutes ahead of UTC of the dates that name no zone.
  int assumedOffset = 0;
  /// What amounts are converted to: the format's unit, or else the header's.
  std::string unit;
  /// For the numbers that name no unit.
  data::Conversion bare;

  const std::string& name() const { return wanted != nullptr ? wanted->name : column->name; }
  bool hasValues() const { return type == Type::number || type == Type::date; }
};

/// Such as: row 7, column "age": "12 y".
std::string placeOf(const ColumnReading& plan, const Evidence& evidence, const RawTable& table);
/// Adds a warning that opens with that place.
void warnAt(RawTable& table, std::string_view code, const ColumnReading& plan, const Evidence& evidence,
            std::string_view what);
/// Adds a warning that opens with the column's name.
void warnOf(RawTable& table, std::string_view code, const ColumnReading& plan, std::string_view what);

}  // namespace hg::sheet
