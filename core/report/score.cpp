#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"
#include "report/describe.h"
#include "report/layout.h"

namespace hg::report {
namespace {

constexpr size_t kListedColumns = 10;
constexpr size_t kListedMistakes = 5;

using Format = std::string (*)(double);

std::string asShare(double value) { return percent(value); }
std::string asRatio(double value) { return fixed(value, 3); }
std::string asAmount(double value) { return significant(value, 4); }

struct Metric {
  std::string_view key;
  std::string_view name;
  Format format;
};

constexpr std::array<Metric, 9> kMetrics{{
    {"accuracy", "accuracy", asShare},
    {"balancedAccuracy", "balanced accuracy", asShare},
    {"auc", "AUC", asRatio},
    {"logLoss", "log loss", asRatio},
    {"r2", "R²", asRatio},
    {"mae", "mean absolute error", asAmount},
    {"rmse", "root mean square error", asAmount},
    {"meanError", "mean error", asShare},
    {"within5", "within 5%", asShare},
}};

std::span<const Json> firstOf(const Json& list, size_t most) {
  return std::span(list.items()).first(std::min(list.items().size(), most));
}

std::string estimateOf(const Json& estimate, Format format) {
  if (!estimate["value"].isNumber()) return "-";
  const std::string value = format(estimate["value"].number());
  const double low = estimate["low"].number();
  const double high = estimate["high"].number();
  return estimate["low"].isNumber() && low < high ? cat(value, " (", format(low), " to ", format(high), ")") : value;
}

std::string describeWindow(const Json& report) {
  if (!report["window"].isNumber()) return "";
  const double horizon = report["horizon"].number();
  const Json& season = report["seasonal"];
  const std::string seasonal =
      season.isNull() ? ""
                      : cat("\nRepeating the season before, of ", count(season["steps"].number(), "step"),
                            ", has a mean absolute error of ", significant(season["mae"].number(), 4), ".");
  return cat("The model sees ", count(report["window"].number(), "step"), " of ", plain(report["step"]), " and ",
             horizon > 0 ? cat("forecasts ", count(horizon, "step"), "; the trivial baseline repeats ",
                               report["trivial"].isString() ? plain(report["trivial"]) : "the last value")
                         : "labels the last",
             ".", seasonal);
}

/// What a model of tensors is measured by.
std::string describeLoss(const Json& report) {
  if (!report["loss"].isNumber()) return "";
  return cat(count(report["rows"].number(), "example"), ": loss ", fixed(report["loss"].number(), 4),
             report["accuracy"].isNumber() ? ", accuracy " + percent(report["accuracy"].number(), 2) : "");
}

std::string describeMetrics(const Json& report) {
  const Json& metrics = report["metrics"];
  if (metrics.keys().empty()) return describeLoss(report);
  const bool hasJoints = report["joints"].isArray();
  Rows rows{{"", "model", "linear baseline", hasJoints ? "mean position" : "trivial baseline"}};
  for (const std::string& key : metrics.keys()) {
    const auto known = std::ranges::find(kMetrics, key, &Metric::key);
    const Metric metric = known == kMetrics.end() ? Metric{key, key, asAmount} : *known;
    Texts& row = rows.emplace_back(Texts{std::string(metric.name)});
    for (const char* who : {"model", "linear", "trivial"}) row.push_back(estimateOf(metrics[key][who], metric.format));
  }
  return cat("Scores on ", count(report["examples"].number(), hasJoints ? "image" : "example"),
             hasJoints ? ", as a share of the width" : "", ", with 95% intervals:\n", columns(rows));
}

/// A heading and rows, or nothing if there are no rows.
std::string listed(const Rows& rows) { return rows.size() > 1 ? columns(rows) : ""; }

std::string describeClasses(const Json& report) {
  Rows rows{{"class", "examples", "precision", "recall"}};
  for (const Json& own : report["classes"].items()) {
    const auto share = [&](const char* name) {
      return own["support"].number() > 0 ? percent(own[name].number()) : "-";
    };
    rows.push_back({plain(own["label"]), plain(own["support"]), share("precision"), share("recall")});
  }
  return listed(rows);
}

std::string describeCalibration(const Json& report) {
  const Json& error = report["calibration"]["error"];
  if (!error.isNumber()) return "";
  return cat("Calibration: the probabilities are ", fixed(100 * error.number(), 1), " points off on average.");
}

std::string describeJoints(const Json& report) {
  Rows rows{{"joint", "mean error", "within 5%"}};
  for (const Json& own : report["joints"].items()) {
    if (own["support"].number() == 0) continue;
    rows.push_back(
        {plain(own["name"]), percent(own["meanError"]["value"].number()), percent(own["within5"]["value"].number())});
  }
  return listed(rows);
}

std::string describeImportance(const Json& report) {
  const bool isRegression = report["task"].string() == "regression";
  Rows rows{{"column", cat(isRegression ? "fall in R²" : "rise in log loss", " when it is shuffled")}};
  for (const Json& own : firstOf(report["importance"], kListedColumns)) {
    rows.push_back({plain(own["name"]), estimateOf(own, asRatio)});
  }
  return listed(rows);
}

std::string describeMistakes(const Json& report) {
  Rows rows{{"surest mistakes", "taken for", "confidence"}};
  for (const Json& own : firstOf(report["mistakes"], kListedMistakes)) {
    rows.push_back({plain(own["name"]), plain(own["prediction"]), percent(own["confidence"].number(), 0)});
  }
  Texts worst;
  for (const Json& own : report["worst"].items()) {
    worst.push_back(cat(plain(own["image"]), " (", percent(own["error"].number()), ")"));
  }
  return worst.empty() ? listed(rows) : "Worst: " + join(worst, ", ");
}

std::string describeOddest(const Json& report) {
  Rows rows{{"oddest rows", "score", "columns that made it odd"}};
  for (const Json& own : report["oddest"].items()) {
    rows.push_back({plain(own["row"]), asAmount(own["score"].number()), join(plainItems(own["columns"]), ", ")});
  }
  if (rows.size() == 1) return "";
  return cat("Half of the ", count(report["examples"].number(), "row"), " score below ",
             asAmount(report["typical"].number()), ".\n", columns(rows));
}

std::string describeCaveats(const Json& report) {
  const char* examples = report["joints"].isArray() ? "images" : "photos";
  const bool isLearned = report["heldOut"].isBoolean() && !report["heldOut"].boolean();
  const Texts unscored = plainItems(report["unscored"]);
  return joinFilled(
      {isLearned ? cat("The model was trained on these ", examples, ", so this says little of new ones.") : "",
       unscored.empty() ? "" : cat("Not scored, for lack of ", examples, ": ", join(unscored, ", "))},
      "\n\n");
}

std::string describeFolds(const Json& result) {
  if (result.isNull()) return "";
  return cat("Cross-validation in ", result["folds"].items().size(), " folds. ", describeScore(result));
}

}  // namespace

std::string describeScore(const Json& report) {
  return joinFilled({joinFilled({plain(report["splitReason"]), describeWindow(report), describeMetrics(report)}, "\n"),
                     describeClasses(report), describeCalibration(report), describeJoints(report),
                     describeImportance(report), describeMistakes(report), describeOddest(report),
                     describeCaveats(report), describeFolds(report["crossValidation"])},
                    "\n\n");
}

}  // namespace hg::report
