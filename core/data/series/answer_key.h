// All that a score of some windows needs, but for the answers themselves.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/typed_array.h"
#include "data/series/encoder.h"

namespace hg::series {

/// The error of repeating the season before.
struct SeasonalBaseline {
  int steps = 0;
  double mae = 0;

  void declare(Fields& f);
};

struct AnswerKey {
  /// [windows, horizon], with NaN where the rows do not tell, or each window's class.
  TypedArray<double> actual;
  /// Like `actual`, for a forecast: the last value, and the time that is forecast, as an instant or a number.
  TypedArray<double> trivial;
  TypedArray<double> times;
  /// The same times on the file's own clock.
  TypedArray<double> localTimes;
  /// A number for each window, which it shares with those that are not independent of it, and how many there are.
  TypedArray<int> groups;
  int blocks = 0;
  std::optional<SeasonalBaseline> seasonal;
  Places places;
  Summary summary;
  std::vector<DataWarning> warnings;

  void declare(Fields& f);
};

/// `subjects` are those of a split, and are empty where every window is scored.
AnswerKey answerKey(const Encoder& encoder, std::span<const int> ends, std::span<const int> subjects);

}  // namespace hg::series
