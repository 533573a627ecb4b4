#include "data/arrays/preprocessing.h"

namespace hg::arrays {

Json Preprocessing::write(int classes) const {
  Json json =
      Json::object({{"kind", "arrays"}, {"version", kPreprocessingVersion}, {"shape", shape}, {"input", input}});
  if (x) json.append("x", x->write());
  if (y) json.append("y", y->write());
  const std::vector<double> trivial(y ? y->channels.size() : classes, y ? 0 : 1.0 / classes);
  json.append("baselines", Json::object({{"task", y ? "values" : "classes"}, {"trivial", trivial}, {"blank", true}}));
  return json;
}

Result<Preprocessing> readPreprocessing(const Json& stored, bool hasLabels) {
  const Json& version = stored["version"];
  if (!Range::whole(1, kPreprocessingVersion).holds(version)) {
    return fail("unsupportedVersion", "this arrays model has version ", quote(version),
                " and only 1 and 2 are known; update homegrad");
  }
  const bool hasAnswers = hasLabels || !stored["y"].isNull();
  if (!stored["shape"].isArray() || !stored["input"].isArray() || stored["baselines"].isNull() || !hasAnswers) {
    return fail("invalidFile", "the model's preprocessing is incomplete; train the model again");
  }
  const Place place{"the model's preprocessing", "invalidFile"};
  Preprocessing read{HG_TRY(readAs<Shape>(stored["shape"], place)), HG_TRY(readAs<Shape>(stored["input"], place))};
  if (!stored["x"].isNull()) HG_TRY(read.x.emplace().read(stored["x"], "x", place));
  if (!stored["y"].isNull()) HG_TRY(read.y.emplace().read(stored["y"], "y", place));
  return read;
}

}  // namespace hg::arrays
