#include "data/arrays/training.h"

#include <algorithm>

namespace hg::arrays {
namespace {

/// Early stopping waits for about this many steps.
constexpr int kPatientSteps = 300;
constexpr double kLeastGain = 1e-4;

Json fitFor(int rows) {
  const int batchSize = rows < 2000 ? 32 : 64;
  const int patience = std::clamp(ceilDiv(kPatientSteps * batchSize, std::max(rows, 1)), 3, 30);
  return Json::object(
      {{"optimizer", Json::object({{"type", "adamw"}, {"learningRate", 2e-3}})},
       {"batchSize", batchSize},
       {"epochs", 10 * patience},
       {"schedule",
        Json::object(
            {{"type", "plateau"}, {"factor", 0.3}, {"patience", ceilDiv(patience, 2)}, {"minDelta", kLeastGain}})},
       {"earlyStopping", Json::object({{"patience", patience}, {"minDelta", kLeastGain}})}});
}

}  // namespace

void TrainingSizes::declare(Fields& f) {
  f.add("input", input);
  f.add("outputs", outputs);
  f.add("isClassifier", isClassifier);
  f.add("network", network).oneOf(kNetworks);
  f.add("rows", rows);
}

void DefaultTraining::declare(Fields& f) {
  f.add("spec", spec).typeScript("ModelSpec");
  f.add("fit", fit).typeScript("FitOptions");
}

Result<DefaultTraining> defaultTraining(const TrainingSizes& sizes) {
  Json layers = HG_TRY(bodyFor(sizes.input, sizes.network, sizes.isClassifier && sizes.rows));
  layers.push(Json::object({{"type", "dense"}, {"units", sizes.outputs}}));
  const char* loss = sizes.isClassifier ? "crossEntropy" : "mse";
  DefaultTraining training{Json::object({{"input", sizes.input}, {"layers", layers}, {"loss", loss}})};
  if (sizes.rows) training.fit = fitFor(*sizes.rows);
  return training;
}

void Declaration::declare(Fields& f) {
  f.add("labels", labels);
  f.add("range", range);
  f.add("targetRange", targetRange);
  f.add("task", task).oneOf(data::kTasks);
  f.add("validation", validation);
}

Result<> Declaration::check(const Place& place) const {
  const data::Task meant = labels ? data::Task::classification : data::Task::regression;
  if (labels.has_value() == targetRange.has_value() || task.value_or(meant) != meant) {
    return place.refuse("declare either labels, for classification, or targetRange, for regression");
  }
  if (validation) return place.refuse("validation cannot go with a declaration, since nothing stops early");
  return {};
}

void GivenInputs::declare(Fields& f) {
  f.add("shape", shape);
  f.add("expected", expected);
  f.add("lacksBytes", lacksBytes).byDefault(false);
  f.add("missing", missing).byDefault(0);
}

Result<std::vector<DataWarning>> checkInputs(const GivenInputs& inputs) {
  Shape own(inputs.shape.begin() + (inputs.shape.empty() ? 0 : 1), inputs.shape.end());
  Shape wanted = inputs.expected;
  std::erase(own, 1);
  std::erase(wanted, 1);
  if (own != wanted) {
    std::string sizes;
    for (const int size : inputs.expected) sizes += cat(", ", size);
    return fail("invalidData", "expected inputs of the shape [n", sizes, "] but got ", inputs.shape,
                "; a single example needs a first axis too");
  }
  if (inputs.lacksBytes) return fail("invalidData", "the model takes pixels from 0 to 255; give the inputs as uint8");
  std::vector<DataWarning> warnings;
  if (inputs.missing == 0) return warnings;
  warnings.push_back({"missingValues", cat(inputs.missing, " of ", elementCount(inputs.shape),
                                           " input values are NaN or infinite; each is taken as the training mean")});
  return warnings;
}

}  // namespace hg::arrays
