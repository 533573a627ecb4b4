// A series with a model's preprocessing: it cuts windows for the network, and turns its outputs into answers.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/typed_array.h"
#include "data/series/preprocessing.h"

namespace hg::series {

/// A step that is forecast.
struct StepAhead {
  double time;
  /// The steps from the window's end, with any holidays.
  int distance;
  /// The network's output for it. The outputs count holidays too, so one past the last takes that of a season before.
  int output;
};

/// Windows go by their last steps.
struct Encoder {
  Series series;
  Preprocessing preprocessing;
  /// One for each of the preprocessing's fields.
  std::vector<StepColumn> columns;
  /// Each step's part, while a series is learned from. No window's target is taken from beyond its own.
  std::span<const data::Part> parts = {};

  const StepColumn& target() const { return columns[0]; }
  int horizon() const { return preprocessing.plan.horizon; }
  /// Adds the next field's, from the dataset's column `source`. `isFitted` says that the field comes from a model.
  Result<> addColumn(int source, bool isFitted);
  /// The network's outputs for one window.
  int width() const;
  Result<> checkAnswerCount(int windows) const;
  Cut cut(std::span<const int> ends) const;

  /// [windows, horizon]: how far the target goes from where each forecast sets out, before `preprocessing.change`.
  /// A target that is not known goes as far as the one before it.
  std::vector<double> changes(std::span<const int> ends) const;
  /// What the network learns: those changes scaled, or each window's class.
  std::vector<float> targets(std::span<const int> ends) const;

  /// The open steps that follow a window: as the rows have them if it `isScored` and they reach so far, and otherwise
  /// as the calendar does.
  std::vector<StepAhead> ahead(int end, bool isScored) const;
  /// The network's outputs as [windows, horizon] in the target's units. Probabilities stay as they are.
  Result<std::vector<double>> decode(std::span<const int> ends, std::span<const double> outputs, bool isScored) const;

  /// At most `most` of the windows, or by default as many as fit in memory with ease. Warns if any is left out.
  Result<std::vector<int>> thinned(std::span<const int> ends, std::optional<int> most, uint64_t seed, const char* part);
};

}  // namespace hg::series
