// The commands that learn what is usual in the instance's Dataset, and score how odd its rows are.
#include <array>

#include "abi/modules.h"
#include "abi/pipeline/table_encoding.h"
#include "data/anomaly/detector.h"
#include "data/anomaly/preparation.h"

namespace hg::abi {
namespace {

using anomaly::Detector;
using anomaly::Preparation;

Result<> start(Preparation& preparation, const anomaly::PrepareOptions& options) {
  return preparation.start(stateOf<data::Dataset>(), options);
}

struct Reading {
  data::TableSchema schema;
  /// A series' columns of time and of groups, which tell its rows apart.
  std::vector<std::string> ordering;

  void declare(Fields& f) {
    f.add("schema", schema);
    f.add("ordering", ordering);
  }
};

Result<Reading> readingFor(const StoredPreprocessing& stored) {
  const anomaly::Preprocessing read = HG_TRY(anomaly::readPreprocessing(stored.preprocessing));
  Reading reading{read.schema()};
  if (!read.series) return reading;
  for (const data::SchemaColumn& column : reading.schema.columns) {
    if (std::ranges::contains(read.series->residuals.readings, column.name, &anomaly::Reading::name)) continue;
    reading.ordering.push_back(column.name);
  }
  return reading;
}

Result<int> open(Detector& detector, const StoredPreprocessing& stored) {
  return detector.open(stateOf<data::Dataset>(), HG_TRY(anomaly::readPreprocessing(stored.preprocessing)));
}

ArrayView<float> nextFeatures(Detector& detector) { return detector.nextFeatures(); }

Result<> judge(Detector& detector, ArrayView<float> restored) { return detector.judge(restored); }

constexpr std::array kCommands{
    command<start>("startAnomalies"),
    command<&Preparation::advance>("advanceAnomalies"),
    command<&Preparation::finish>("finishAnomalies"),
    command<readingFor>("anomalyReading"),
    command<open>("openDetector"),
    command<nextFeatures>("nextAnomalyFeatures"),
    command<judge>("judgeAnomalies"),
    command<&Detector::findings>("anomalyFindings"),
};

}  // namespace

Commands anomalyCommands() { return kCommands; }

}  // namespace hg::abi
