// Takes a Dataset's rows through an anomaly model, a slice at a time.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/typed_array.h"
#include "data/anomaly/preprocessing.h"
#include "data/anomaly/surprise.h"

namespace hg::anomaly {

struct OddRow {
  /// As a spreadsheet numbers it.
  int row = 0;
  double score = 0;
  std::vector<std::string> columns;

  void declare(Fields& f);
};

struct Findings {
  TypedArray<double> scores;
  /// [rows, kMostCauses] positions among `names`, or -1.
  TypedArray<int> causes;
  std::vector<std::string> names;
  /// The median score.
  double typical = 0;
  std::vector<OddRow> oddest;
  std::vector<DataWarning> warnings;

  void declare(Fields& f);
};

/// open(), then nextFeatures() and judge() in turn, then findings(). It must not move meanwhile.
class Detector {
 public:
  /// Gives how many features a row has. A series' Dataset becomes that of its residuals.
  Result<int> open(data::Dataset& dataset, Preprocessing preprocessing);
  /// Gives [rows, width], with no rows once all are judged.
  std::span<const float> nextFeatures();
  /// Takes what the model made of those features.
  Result<> judge(std::span<const float> restored);
  Findings findings() const;

 private:
  const data::Dataset* dataset_ = nullptr;
  Preprocessing preprocessing_;
  std::optional<table::Encoder> encoder_;
  std::vector<Block> blocks_;
  /// For each block: its cells or null, and its position among the names of the user's columns.
  std::vector<const data::Column*> columns_;
  std::vector<int> sources_;
  std::vector<std::string> names_;

  std::vector<int> rows_;
  std::vector<float> features_;
  Verdicts verdicts_;
  std::vector<DataWarning> warnings_;
};

}  // namespace hg::anomaly
