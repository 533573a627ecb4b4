// How far a fit has come, as JSON that a model file can hold. docs/model-file.md names the members.
#include <limits>

#include "train/job.h"

namespace hg {
namespace {

constexpr int kMaxCount = std::numeric_limits<int>::max() - 1;
constexpr Range kAnyNumber{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};

Json toJson(const PlateauMonitor& watch) {
  Json json = Json::array();
  json.push(watch.best);
  json.push(watch.waited);
  return json;
}

/// Before the first epoch the best is infinite, which JSON holds as null.
void readWatch(Options& options, std::string_view name, PlateauMonitor& watch) {
  const std::vector<Json>& pair = options.raw(name).items();
  if (pair.size() != 2 || !Range::whole(0, kMaxCount).holds(pair[1])) return options.expect(name, "[best, waited]");
  if (pair[0].isNumber()) watch.best = pair[0].number();
  watch.waited = pair[1].integer();
}

}  // namespace

Json Job::bookmark() const {
  const EpochCursor& main = cursors_[0];
  // The sums of a private epoch are exact, so they stay out of the file.
  const MetricSums total = loader.privateSweep() ? MetricSums{} : main.sums;
  Json json = Json::object();
  const auto set = [&json](std::string_view name, auto value) { json.set(name, static_cast<double>(value)); };
  set("epochs", epochsDone_);
  set("bestEpoch", bestEpoch_);
  set("steps", stepsDone_);
  set("epochSteps", epochSteps_);
  set("modelEpoch", modelEpoch_);
  set("chunks", loader.settings.streamed && epochSteps_ > 0 ? chunks_ : 0);
  set("rows", epochSteps_ > 0 ? main.rows : 0);
  set("losses", total.losses);
  set("weight", total.weight);
  set("correct", total.correct);
  set("scored", total.scored);
  set("examples", total.examples);
  set("scale", loader.settings.schedule.scale_);
  json.set("plateau", toJson(loader.settings.schedule.watch_));
  json.set("stopping", toJson(loader.settings.earlyStopping.value_or(EarlyStopping{}).watch));
  return json;
}

Result<> Job::seek(const Model& model, const Json& bookmark) {
  Options options(bookmark, "the saved fit does not suit this data", "invalidFile");
  EpochCursor& main = cursor(Role::main);
  const auto count = [&options](std::string_view name) {
    return static_cast<int64_t>(options.number(name, Range::whole(0)));
  };
  epochsDone_ = options.integer("epochs", 0, loader.settings.epochs - 1);
  bestEpoch_ = options.integer("bestEpoch", 0, epochsDone_);
  stepsDone_ = count("steps");
  epochSteps_ = count("epochSteps");
  modelEpoch_ = count("modelEpoch");
  chunks_ = options.integer("chunks", 0, kMaxCount);
  const int rows = options.integer("rows", 0, sizeOf(loader.rows()));
  // A loss can overflow while the weights stay finite, and JSON then holds null.
  const Json& losses = options.raw("losses");
  main.sums = {losses.isNumber() ? losses.number() : std::numeric_limits<double>::infinity(),
               options.number("weight", kAnyNumber), options.number("correct", kAnyNumber),
               options.number("scored", Range::nonNegative(), 0), count("examples")};
  loader.settings.schedule.scale_ = options.number("scale", {0, 1});
  EarlyStopping unused;
  PlateauMonitor& stopping = (loader.settings.earlyStopping ? *loader.settings.earlyStopping : unused).watch;
  readWatch(options, "plateau", loader.settings.schedule.watch_);
  readWatch(options, "stopping", stopping);
  if (!options.has("scored")) {
    // Such a bookmark counts whole examples, and its best metrics are without class weights.
    const int labels = loader.examples(Role::main).y.columns();
    main.sums.correct *= labels;
    main.sums.scored = static_cast<double>(main.sums.examples * labels);
    if (!loader.settings.config.classWeights.empty()) {
      stopping.best = loader.settings.schedule.watch_.best = std::numeric_limits<double>::infinity();
    }
  }
  const bool isThrough =
      loader.privateSweep() ? epochSteps_ >= loader.stepsPerEpoch() : rows > 0 && rows == sizeOf(loader.rows());
  if (isThrough && !loader.settings.streamed && !loader.settings.validates) options.expect("rows", "within the epoch");
  HG_TRY(options.finish());

  // A validation that had begun starts again.
  orderRows(model);
  main.rows = rows;
  if (isThrough) next_ = loader.settings.streamed ? Next::data : Next::validate;
  return {};
}

}  // namespace hg
