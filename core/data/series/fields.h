// The columns that a model reads, and their values at each step of a series.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/series/series.h"

namespace hg::series {

/// A column of numbers, or one whose values are positions in `levels`.
struct SeriesField {
  std::string name;
  std::optional<std::vector<std::string>> levels = {};
  /// Whether each recording is measured by its own recent past, so that a kiosk counts as much as a mall.
  bool hasOwnScale = false;
  /// See SpikeRule. A model from before version 2 has none, and no value is wild for it.
  std::optional<double> jump = {};

  void declare(Fields& f);
};

struct StepColumn {
  /// Its position in the dataset, or -1 for a target that is not given.
  int source = -1;
  /// NaN is missing, and -1 is a category that the field does not have.
  std::vector<double> values;
  bool coded = false;
  /// The rows whose values were wild, which count as missing, in order of their steps, and those steps.
  std::vector<int> wildRows = {};
  std::vector<int> wildSteps = {};
  /// For a field with its own scale: the recording's recent mean at each step, and the size of its recent changes.
  std::vector<double> centers = {};
  std::vector<double> spreads = {};

  double centerAt(int step) const { return centers.empty() ? 0 : centers[step]; }
  double spreadAt(int step) const { return spreads.empty() ? 1 : spreads[step]; }
};

/// The positions of the numbers and categories among the columns that play no other part. It warns of the rest.
std::vector<int> inputColumns(Series& series, std::span<const int> taken);

/// Whether a column moves within its recordings, and is more than a switch, so that it has a scale to find.
bool hasScale(const Timeline& line, const data::Column& column);

enum class FieldUse : uint8_t { input, target };

/// Puts the dataset's column `source` on the steps. `isFitted` says that the field comes from a model.
Result<StepColumn> gatherField(Series& series, int source, const SeriesField& field, FieldUse use, bool isFitted);

}  // namespace hg::series
