// Gives later rows to a trained series model: which of their windows to answer for, to score or to learn from.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "data/series/encoder.h"

namespace hg::series {

enum class Purpose : uint8_t {
  /// To answer for each recording's latest window, or for every window.
  last,
  all,
  /// These two take the windows whose targets the rows hold.
  score,
  learn
};
inline constexpr std::array kPurposes{"last", "all", "score", "learn"};

/// The columns that rows must have. A classifier that predicts needs no target.
data::TableSchema schemaFor(const Preprocessing& preprocessing, Purpose purpose);

/// Lays the rows out. Each field's column is then added with addNextColumn().
Result<Encoder> encoderFor(const data::Dataset& dataset, Preprocessing preprocessing, Purpose purpose);
Result<> addNextColumn(Encoder& encoder, Purpose purpose);

/// The last steps of the windows. Warns of rows that get no answer, and fails with `invalidData` if none does.
Result<std::vector<int>> chooseWindows(Encoder& encoder, Purpose purpose);

/// Each has an entry for every answer: a window's class, or a step of its forecast.
struct AnswerPlaces {
  Places places;
  /// 1 where the window holds a value that is wild, or far outside what was learnt.
  TypedArray<uint8_t> outside;
  std::vector<DataWarning> warnings;

  void declare(Fields& f);
};

/// `outliers` are what cutting these windows found.
AnswerPlaces placeAnswers(const Encoder& encoder, std::span<const int> ends, std::span<const Outlier> outliers);

}  // namespace hg::series
