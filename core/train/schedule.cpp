#include "train/schedule.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "base/series.h"

namespace hg {
namespace {

constexpr std::array kScheduleNames{"step", "cosine", "plateau"};

}  // namespace

void Patience::declare(Fields& f) {
  f.title("Patience",
          "When training counts as stalled. It watches the validation data, or without any the training data.");
  f.add("patience", epochs).range(1).help("How many epochs in a row must fail to improve on the best.");
  f.add("minDelta", minDelta).range(0).help("The gain that an improvement must exceed.");
  f.add("monitor", metric)
      .oneOf({"loss", "accuracy"})
      .help("The metric to watch, on the validation data if there is any.");
}

bool PlateauMonitor::improves(const Patience& patience, const MetricSums& epoch) {
  const double value = patience.metric == Patience::Metric::accuracy ? -epoch.accuracy() : epoch.loss();
  const bool isBest = value < best - patience.minDelta;
  if (isBest) best = value;
  waited = isBest ? 0 : waited + 1;
  return isBest;
}

Result<> PlateauMonitor::read(const Json& json, std::string_view name, const Place& place) {
  const std::vector<Json>& pair = json.items();
  if (pair.size() != 2 || !Range::whole(0, INT32_MAX - 1).holds(pair[1]))
    return place.mustBe(name, "[best, waited]", json);
  *this = {.waited = pair[1].integer()};
  if (pair[0].isNumber()) best = pair[0].number();
  return {};
}

Json PlateauMonitor::write() const { return std::vector<Json>{best < PlateauMonitor{}.best ? best : Json(), waited}; }

void EarlyStopping::declare(Fields& f) {
  f.title("EarlyStopping", "Ends `fit` when training stalls.");
  f.placeAt("earlyStopping");
  patience.declare(f);
  f.add("restoreBest", restoreBest).help("Whether the model ends with the weights of its best epoch.");
}

void LearningRateSchedule::declare(Fields& f) {
  f.title("Schedule", "How the optimiser's learning rate is scaled in the course of one `fit`.");
  f.placeAt("schedule");
  f.tag("type", type, kScheduleNames);
  if (type == Type::cosine) {
    f.title("CosineSchedule", "Lowers the rate along half a cosine wave, step by step, after any warm-up.");
    f.add("steps", period)
        .range(1)
        .help("The steps that the descent takes, or else the rest of the call. A stream needs it.");
    f.add("factor", factor).range(0, 1).byDefault(0).help("The final rate, as a share of the first.");
    return;
  }
  if (type == Type::step) {
    f.title("StepSchedule", "Multiplies the rate by `factor` after every few epochs.");
    f.add("every", period).range(1).required().help("The epochs between two changes.");
  } else {
    f.title("PlateauSchedule", "Multiplies the rate by `factor` whenever training stalls.");
    patience.declare(f);
  }
  f.add("factor", factor).range(0, 1).byDefault(0.1).help("What each change multiplies the rate by.");
}

double LearningRateSchedule::scaleAt(const ScheduleState& state, int64_t step, int64_t steps) const {
  if (type != Type::cosine) return state.scale;
  const int64_t length = period > 0 ? period : steps;
  const double along = static_cast<double>(std::min(step, length)) / static_cast<double>(length);
  return factor + ((1 - factor) * (1 + cosine(std::numbers::pi * along)) / 2);
}

void LearningRateSchedule::endEpoch(ScheduleState& state, int epoch, const MetricSums& metrics) const {
  if (type == Type::step && epoch % period == 0) state.scale *= factor;
  if (type == Type::plateau && !state.plateau.improves(patience, metrics) && state.plateau.hasStalled(patience)) {
    state.scale *= factor;
    state.plateau.waited = 0;
  }
}

}  // namespace hg
