#include "federated/sites/plan.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "data/arrays/network.h"
#include "data/arrays/preprocessing.h"
#include "data/photos/networks.h"
#include "data/photos/set.h"
#include "data/pipeline/names.h"
#include "data/table/declaration.h"
#include "data/table/learning.h"
#include "data/table/preprocessing.h"
#include "federated/sites/outline.h"
#include "federated/sites/sums.h"

namespace hg::sites {
namespace {

constexpr int kBatch = 32;
/// Noise counts for less in a large batch.
constexpr int kPrivateBatch = 128;
/// About the steps that a site takes on its table in a round.
constexpr int kSteps = 20;
constexpr double kClipNorm = 5;
/// A regression's penalty suits a linear model that explains this little less than all.
constexpr double kLinearError = 0.25;

Json fitOf(int epochs, int batchSize, const char* optimizer, std::optional<double> rate, bool isClipped = false) {
  Json settings = Json::object({{"type", optimizer}});
  if (rate) settings.append("learningRate", *rate);
  Json fit = Json::object({{"epochs", epochs}, {"batchSize", batchSize}, {"optimizer", settings}});
  if (isClipped) fit.append("clipNorm", kClipNorm);
  return fit;
}

Json privateFit(int epochs, bool hasClasses) { return fitOf(epochs, kPrivateBatch, "sgd", hasClasses ? 0.5 : 0.25); }

/// Why a number cannot be scaled.
std::string lackOf(const DataTask& task, const PooledMeasure& measure) {
  if (measure.isKnown()) return "is the same in every row";
  return cat("has ", kFewestForFigure, " numbers at ", task.isSecure ? "too few sites for a secure sum" : "no site");
}

std::vector<table::Input> inputsOf(const DataTask& task, const Outline& outline, const Pooled& pooled,
                                   std::vector<DataWarning>& warnings) {
  std::vector<table::Input> inputs;
  auto measure = pooled.measures.begin();
  for (const data::DeclaredColumn& column : listOf(outline.columns)) {
    if (column.isCategory()) {
      inputs.push_back(table::categoryInput(column.name, column.levels.value_or(data::DeclaredLevels{}).names));
      continue;
    }
    const PooledMeasure& own = *measure++;
    const bool hasGaps = task.isPrivate || pooled.rows == 0 || own.statistics.count != pooled.rows;
    if (own.isKnown() && (hasGaps || !own.isConstant())) {
      inputs.push_back(table::numberInput(column.name, table::columnTypeOf(column.type), own.asInput(), hasGaps));
    } else {
      warnings.push_back({"unusedColumn",
                          cat("column ", quote(column.name), " ", lackOf(task, own), ", so it is not used"),
                          column.name});
    }
  }
  return inputs;
}

Result<table::Preprocessing> preprocessingOf(const DataTask& task, const Outline& outline, const Pooled& pooled,
                                             std::vector<DataWarning>& warnings) {
  std::vector<table::Input> inputs = inputsOf(task, outline, pooled, warnings);
  table::TargetRule target{task.columns ? task.columns->target.name : task.data.target};
  if (!outline.labels) {
    const PooledMeasure& answer = pooled.measures.back();
    if (!answer.isKnown() || answer.isConstant())
      return fail("invalidData", "the target ", quote(target.name), " ", lackOf(task, answer));
    target.transform = answer.asTarget();
  }
  if (inputs.empty())
    return fail("invalidData", "no column is left to predict ", quote(target.name), " from", causesIn(warnings));
  table::Preprocessing preprocessing =
      table::givenPreprocessing(std::move(inputs), target, outline.labels.value_or(Labels()));
  const Units units = unitsIn(listOf(outline.votes));
  std::map<std::string, const data::DeclaredColumn*> declared;
  if (task.columns) {
    for (const data::DeclaredColumn& input : task.columns->inputs) declared[input.name] = &input;
    declared[target.name] = &task.columns->target;
  }
  for (data::SchemaColumn& column : preprocessing.schema.columns) {
    column.format.unit = unitOf(units, data::foldName(column.name));
    if (const auto own = declared.find(column.name); own != declared.end()) table::declareFormat(column, *own->second);
  }
  return preprocessing;
}

Result<TrainingPlan> tablePlan(const DataTask& task, const Outline& outline, const Pooled& pooled) {
  TrainingPlan plan;
  const table::Preprocessing preprocessing = HG_TRY(preprocessingOf(task, outline, pooled, plan.warnings));
  plan.preprocessing = preprocessing.write();
  const table::NetworkSizes sizes{preprocessing.width(), sizeOf(listOf(outline.labels))};
  const bool isCounted = !task.isPrivate && pooled.rows > 0;
  plan.spec = (isCounted ? table::defaultTraining({sizes, pooled.rows, false, kLinearError}).network
                         : table::declaredNetwork(sizes))
                  .spec;
  const int epochs =
      isCounted ? static_cast<int>(std::min(std::ceil(kSteps * kBatch * pooled.sites / pooled.rows), 10.0)) : 5;
  const bool hasClasses = outline.labels.has_value();
  plan.fit = task.isPrivate ? privateFit(2, hasClasses) : fitOf(epochs, kBatch, "sgd", hasClasses ? 0.1 : 0.02, true);
  return plan;
}

Result<TrainingPlan> arraysPlan(const DataTask& task, const Outline& outline, const Pooled& pooled) {
  if (!outline.shape) return fail("internal", "the outline of arrays has no shape");
  const auto& [shape, pixels, outputs] = *outline.shape;
  const arrays::InputLayout layout = HG_TRY(arrays::layoutOf(shape, pixels));
  arrays::Preprocessing preprocessing{shape, task.spec.isNull() ? layout.input : shapeOf(task.spec["input"])};
  if (elementCount(preprocessing.input) != elementCount(shape)) {
    return fail("invalidData", "the task's spec takes ", preprocessing.input, ", but the sites' examples are ", shape);
  }
  const int classes = sizeOf(listOf(outline.labels));
  const bool hasClasses = classes > 0;
  const std::span measures(pooled.measures);
  const size_t answers = hasClasses ? 0 : outputs;
  if (!pixels) preprocessing.x = {.plane = layout.plane};
  if (!hasClasses) preprocessing.y.emplace();
  for (const PooledMeasure& own : measures.first(measures.size() - answers))
    preprocessing.x->channels.push_back(arrays::asChannel(own.asInput()));
  for (const PooledMeasure& own : measures.last(answers)) preprocessing.y->channels.push_back(own.asTarget());

  Json layers = HG_TRY(arrays::bodyFor(layout.input, std::nullopt, false));
  layers.push(Json::object({{"type", "dense"}, {"units", hasClasses ? classes : outputs}}));
  return TrainingPlan{
      .spec = Json::object(
          {{"input", preprocessing.input}, {"layers", layers}, {"loss", hasClasses ? "crossEntropy" : "mse"}}),
      .fit =
          task.isPrivate ? privateFit(1, hasClasses) : fitOf(2, kBatch, "sgd", hasClasses ? 0.05 : 0.01, !hasClasses),
      .preprocessing = preprocessing.write(classes)};
}

/// Pixels and features need no statistics.
TrainingPlan photosPlan(const DataTask& task, const Outline& outline) {
  const photos::Backbone* backbone = photos::backboneNamed(task.data.backbone.value_or(""));
  const image::Rule rule = photos::ruleFor(backbone != nullptr, task.data.size, task.data.fit);
  const int classes = outline.labels ? sizeOf(*outline.labels) : 0;
  return {.spec = photos::unmixedSpec(backbone, rule.width, classes),
          .fit = fitOf(5, task.isPrivate ? kPrivateBatch : 16, "adam", 0.002),
          .preprocessing = photos::blankPreprocessing(backbone, rule, classes)};
}

/// The plan before the task's own `spec` and `fit` are laid over it.
Result<TrainingPlan> defaultPlan(const DataTask& task, const Outline& outline, const Pooled& pooled) {
  if (task.data.kind == Kind::table) return tablePlan(task, outline, pooled);
  if (task.data.kind == Kind::arrays) return arraysPlan(task, outline, pooled);
  if (task.data.kind == Kind::photos) return photosPlan(task, outline);
  return TrainingPlan{.spec = task.spec, .fit = fitOf(1, kBatch, "adam", std::nullopt)};
}

}  // namespace

Result<TrainingPlan> agreePlan(const DataTask& task, const Outline& outline, std::span<const double> sums) {
  TrainingPlan plan = HG_TRY(defaultPlan(task, outline, HG_TRY(poolSums(task, outline, sums))));
  if (!task.spec.isNull() && task.data.kind != Kind::tensors) {
    HG_TRY(checkOutputs(task, outline.labels, outline.shape ? outline.shape->outputs : 1));
    // Nobody knows a table's width before the sites agree, so the task's spec takes whatever it comes to.
    Json spec = task.spec;
    spec.set("input", plan.spec["input"]);
    plan.spec = std::move(spec);
  }
  for (const std::string& name : task.fit.keys()) plan.fit.set(name, task.fit[name]);
  if (plan.preprocessing && task.isPrivate) plan.preprocessing->set("declared", true);
  plan.labels = outline.labels;
  plan.votes = outline.votes;
  plan.warnings.insert_range(plan.warnings.begin(), outline.warnings);
  return plan;
}

}  // namespace hg::sites
