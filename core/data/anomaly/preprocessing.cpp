#include "data/anomaly/preprocessing.h"

#include <algorithm>

#include "base/shape.h"

namespace hg::anomaly {
namespace {

constexpr int kVersion = 1;

bool isWhole(const table::Input& input) {
  return !input.isCategory() || !input.shares || input.shares->size() == input.levels.size();
}

}  // namespace

void SeriesRules::declare(Fields& f) {
  f.add("schema", schema).required();
  ordering.declare(f);
  residuals.declare(f);
}

Json Preprocessing::write() const {
  Json stored = Json::object({{"kind", "anomalies"}, {"version", kVersion}, {"table", table.write()}});
  if (series) stored.set("series", writeJson(*series));
  return stored;
}

Result<Preprocessing> readPreprocessing(const Json& stored) {
  if (const int version = stored["version"].integer(); version != kVersion) {
    return fail("unsupportedVersion", "this anomaly model has version ", version, " and only ", kVersion,
                " is known; update homegrad");
  }
  const Place place{"the model's preprocessing is damaged", "invalidFile"};
  Preprocessing read{HG_TRY(table::readPreprocessing(stored["table"]))};
  if (!stored["series"].isNull()) read.series = HG_TRY(readAs<SeriesRules>(stored["series"], place));
  if (read.table.inputs.empty() || !std::ranges::all_of(read.table.inputs, isWhole)) {
    return place.refuse("its columns are incomplete; train it again");
  }
  return read;
}

}  // namespace hg::anomaly
