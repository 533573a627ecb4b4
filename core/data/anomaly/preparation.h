// Takes a table or a series with no target to the examples that an anomaly model learns from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/typed_array.h"
#include "data/anomaly/preprocessing.h"
#include "data/table/preparation.h"

namespace hg::anomaly {

struct PrepareOptions {
  /// Only a series has these.
  std::optional<series::TimelineOptions> timeline;
  std::vector<std::string> ignore;
  uint64_t seed = 0;
  table::Reading reading;
  /// The names of any options that were given, and that mean nothing without a target.
  std::vector<std::string> misplaced;

  void declare(Fields& f);
};

struct Prepared {
  Json preprocessing;
  Json spec;
  Json fit;
  std::string splitReason;
  int width = 0;
  TypedArray<float> spoiled;
  TypedArray<float> clean;
  std::vector<DataWarning> warnings;

  void declare(Fields& f);
};

/// start(), advance() until it gives false, and finish().
class Preparation {
 public:
  /// A series' Dataset becomes that of its residuals. It must outlive the preparation.
  Result<> start(data::Dataset& dataset, const PrepareOptions& options);
  bool advance() { return table_->advance(); }
  Result<Prepared> finish();

 private:
  Result<> takeResiduals(data::Dataset& dataset, const PrepareOptions& options);

  const data::Dataset* dataset_ = nullptr;
  uint64_t seed_ = 0;
  std::optional<SeriesRules> series_;
  std::vector<DataWarning> seriesWarnings_;
  std::optional<table::Preparation> table_;
};

}  // namespace hg::anomaly
