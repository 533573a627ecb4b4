// What an anomaly model keeps of its table or series. docs/anomalies.md has the stored form.
#pragma once

#include <optional>

#include "data/anomaly/residuals.h"
#include "data/table/preprocessing.h"

namespace hg::anomaly {

struct SeriesRules {
  /// How to read the series' own columns.
  data::TableSchema schema;
  series::Ordering ordering;
  ResidualRules residuals;

  void declare(Fields& f);
};

struct Preprocessing {
  /// Of the table, or of a series' residuals.
  table::Preprocessing table;
  std::optional<SeriesRules> series = {};

  const data::TableSchema& schema() const { return series ? series->schema : table.schema; }
  Json write() const;
};

/// Fails with `invalidFile`, or with `unsupportedVersion`.
Result<Preprocessing> readPreprocessing(const Json& stored);

}  // namespace hg::anomaly
