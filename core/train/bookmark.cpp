// How far a fit has come, as JSON that a model file can hold. docs/model-file.md names the members.
#include <limits>

#include "train/job.h"

namespace hg {
namespace {

constexpr int kMaxCount = std::numeric_limits<int>::max() - 1;
constexpr Range kAnyNumber{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};

Json toJson(const Watch& watch) {
  Json json = Json::array();
  json.push(watch.best);
  json.push(watch.waited);
  return json;
}

/// Before the first epoch the best is infinite, which JSON holds as null.
void readWatch(Options& options, std::string_view name, Watch& watch) {
  const std::vector<Json>& pair = options.raw(name).items();
  if (pair.size() != 2 || !Range::whole(0, kMaxCount).holds(pair[1])) return options.expect(name, "[best, waited]");
  if (pair[0].isNumber()) watch.best = pair[0].number();
  watch.waited = pair[1].integer();
}

}  // namespace

Json Job::bookmark() const {
  const Sweep& main = sweeps_[0];
  // The sums of a private epoch are exact, so they stay out of the file.
  const Tally total = privateSweep_ ? Tally{} : main.total;
  Json json = Json::object();
  const auto set = [&json](std::string_view name, auto value) { json.set(name, static_cast<double>(value)); };
  set("epochs", epochsDone_);
  set("bestEpoch", bestEpoch_);
  set("steps", stepsDone_);
  set("epochSteps", epochSteps_);
  set("modelEpoch", modelEpoch_);
  set("chunks", settings_.streamed && epochSteps_ > 0 ? stagedChunks_ : 0);
  set("rows", epochSteps_ > 0 ? main.position : 0);
  set("losses", total.losses);
  set("weight", total.weight);
  set("correct", total.correct);
  set("scored", total.scored);
  set("examples", total.examples);
  set("scale", settings_.schedule.scale_);
  json.set("plateau", toJson(settings_.schedule.watch_));
  json.set("stopping", toJson(settings_.earlyStopping.value_or(EarlyStopping{}).watch));
  return json;
}

Result<> Job::seek(const Model& model, const Json& bookmark) {
  Options options(bookmark, "the saved fit does not suit this data", "invalidFile");
  Sweep& main = sweep(Role::main);
  const auto count = [&options](std::string_view name) {
    return static_cast<int64_t>(options.number(name, Range::whole(0)));
  };
  epochsDone_ = options.integer("epochs", 0, settings_.epochs - 1);
  bestEpoch_ = options.integer("bestEpoch", 0, epochsDone_);
  stepsDone_ = count("steps");
  epochSteps_ = count("epochSteps");
  modelEpoch_ = count("modelEpoch");
  stagedChunks_ = chunks_ = options.integer("chunks", 0, kMaxCount);
  const int rows = options.integer("rows", 0, sizeOf(rows_));
  // A loss can overflow while the weights stay finite, and JSON then holds null.
  const Json& losses = options.raw("losses");
  main.total = {losses.isNumber() ? losses.number() : std::numeric_limits<double>::infinity(),
                options.number("weight", kAnyNumber), options.number("correct", kAnyNumber),
                options.number("scored", Range::nonNegative(), 0), count("examples")};
  settings_.schedule.scale_ = options.number("scale", {0, 1});
  EarlyStopping unused;
  Watch& stopping = (settings_.earlyStopping ? *settings_.earlyStopping : unused).watch;
  readWatch(options, "plateau", settings_.schedule.watch_);
  readWatch(options, "stopping", stopping);
  if (!options.has("scored")) {
    // Such a bookmark counts whole examples, and its best metrics are without class weights.
    const int labels = examples(Role::main).y.columns();
    main.total.correct *= labels;
    main.total.scored = static_cast<double>(main.total.examples * labels);
    if (!settings_.recipe.classWeights.empty()) {
      stopping.best = settings_.schedule.watch_.best = std::numeric_limits<double>::infinity();
    }
  }
  const bool isThrough = privateSweep_ ? epochSteps_ >= stepsPerEpoch() : rows > 0 && rows == sizeOf(rows_);
  if (isThrough && !settings_.streamed && !settings_.validates) options.expect("rows", "within the epoch");
  HG_TRY(options.finish());

  // A validation that had begun starts again.
  orderRows(model);
  main.position = rows;
  if (isThrough) next_ = settings_.streamed ? Next::data : Next::validate;
  return {};
}

}  // namespace hg
