#include "federated/sites/site.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "data/pipeline/names.h"
#include "data/pipeline/units.h"
#include "data/table/preprocessing.h"
#include "federated/sites/disclosure.h"
#include "federated/sites/outline.h"

namespace hg::sites {
namespace {

constexpr size_t kLargestDescription = 1'000'000;

/// A figure for a message.
std::string about(double value, int digits = 2) {
  if (value == 0 || !std::isfinite(value)) return cat(value);
  const double places = digits - 1 - std::floor(std::log10(std::abs(value)));
  const double power = std::pow(10, std::abs(places));
  return cat(places > 0 ? std::round(value * power) / power : std::round(value / power) * power);
}

/// A measure that has enough values to be spoken of.
struct OwnMeasure {
  std::string name;
  Figures figures;
  std::optional<Magnitude> vote;

  void convert(const data::Conversion& conversion) {
    figures.mean = (figures.mean * conversion.factor) + conversion.offset;
    figures.deviation *= conversion.factor;
    for (double& quantile : figures.sketch.quantiles) quantile *= conversion.factor;
    if (vote) vote = rescaled(*vote, conversion.factor);
    if (conversion.offset == 0) return;
    // From another zero, a vote and a sign would tell what the preview does not.
    vote.reset();
    figures.negative = 1;
  }
};

/// A site's measures by their keys, in the agreed units. One that cannot be converted is left out.
class OwnMeasures {
 public:
  explicit OwnMeasures(const Site& site, std::span<const MeasureUnit> units = {}) {
    std::map<std::string, std::string> agreed;
    for (const auto& [key, unit] : units) agreed[key] = unit;
    const SiteSummary& summary = site.summary;
    for (int i = 0; i < sizeOf(summary.measures); ++i) {
      const MeasureName& measure = summary.measures[i];
      OwnMeasure own{measure.name, summary.figures[i]};
      if (!own.figures.maySend()) continue;
      if (site.unitsChecked) own.figures.sketch = {};
      own.vote = voteOf(own.figures.sketch, sizeOf(summary.measures));
      if (const auto wanted = agreed.find(measure.key); wanted != agreed.end() && measure.unit) {
        const std::optional<data::Conversion> conversion = data::conversion(*measure.unit, wanted->second);
        if (!conversion) continue;
        own.convert(*conversion);
      }
      byKey_[data::foldName(measure.key)] = std::move(own);
    }
  }

  const OwnMeasure* find(std::string_view key) const {
    const auto found = byKey_.find(data::foldName(key));
    return found == byKey_.end() ? nullptr : &found->second;
  }

 private:
  std::map<std::string, OwnMeasure> byKey_;
};

std::optional<HeldBack> judgeByVotes(const Site& site, const OwnMeasures& measures,
                                     std::span<const MeasureVotes> votes) {
  std::vector<UnitsCase> cases;
  std::vector<std::string> names;
  for (const auto& [key, tally] : votes) {
    const OwnMeasure* own = measures.find(key);
    if (own == nullptr || !own->vote) continue;
    cases.push_back({own->figures.sketch, quantityOf(own->name), tally});
    names.push_back(own->name);
  }
  const std::vector<OddMeasure> odd = findOddUnits(cases, sizeOf(site.summary.measures));
  std::vector<UnitsProblem> problems;
  for (const auto& [index, own, usual, isDisputed, isPart] : odd) {
    problems.push_back(
        {names[index], cat(isPart ? "has values as large as " : "is typically ", about(own), " here, and is roughly ",
                           about(usual), " at ", isDisputed ? "others, with no majority for either" : "most sites")});
  }
  const bool isDisputed = std::ranges::all_of(odd, &OddMeasure::isDisputed);
  const char* mend =
      std::ranges::all_of(odd, &OddMeasure::isPart) ? "Blank those cells or convert them" : "Convert the file";
  const std::string cure =
      isDisputed ? "Settle on one unit with the other sites" : cat(mend, " to the other sites' units");
  return holdBack(problems, site.task.data.kind == Kind::table, cure, isDisputed);
}

Result<std::optional<HeldBack>> judgeByRanges(const Site& site, const OwnMeasures& measures) {
  const std::optional<Outline> outline = declaredOutline(site.task);
  if (!outline) return {};
  struct Judged {
    Measure measure;
    std::string name;
    RangeFit fit;
  };
  std::vector<Judged> all;
  // Arrays declare one range for all their inputs, some of which may well be small, and one for their answers.
  std::array<bool, 2> isFilled{};
  for (const Measure& measure : HG_TRY(measuresOf(site.task, *outline))) {
    const OwnMeasure* own = measures.find(measure.key);
    if (own == nullptr || !measure.range) continue;
    all.push_back({measure, own->name, fitToRange(own->figures.sketch, quantityOf(own->name), *measure.range)});
    isFilled[measure.isAnswer ? 1 : 0] |= site.task.data.kind == Kind::arrays && all.back().fit != RangeFit::tiny;
  }
  std::vector<UnitsProblem> problems;
  for (const auto& [measure, name, fit] : all) {
    if (fit == RangeFit::fits || (fit == RangeFit::tiny && isFilled[measure.isAnswer ? 1 : 0])) continue;
    problems.push_back({name, cat(fit == RangeFit::tiny ? "is tiny beside" : "lies far outside",
                                  " the task's range of ", measure.range->least, " to ", measure.range->most)});
  }
  return holdBack(problems, site.task.data.kind == Kind::table, "Convert the file to the task's units", false);
}

std::vector<double> ballotsOn(std::span<const std::string> keys, const OwnMeasures& measures) {
  std::vector<double> ballots;
  for (const std::string& key : keys) {
    const OwnMeasure* own = measures.find(key);
    ballots.append_range(own == nullptr ? ballotOf(true, std::nullopt) : ballotOf(false, own->vote));
  }
  return ballots;
}

}  // namespace

void PreviewedMagnitude::declare(Fields& f) {
  f.add("name", name);
  f.add("size", size);
  f.add("spread", spread);
}

void PreviewedStatistics::declare(Fields& f) {
  f.add("name", name);
  f.add("count", count);
  f.add("mean", mean);
  f.add("deviation", deviation);
  f.add("negative", negative).help("Of an amount to predict: whether it is ever negative.");
}

void SitePreview::declare(Fields& f) {
  f.title("SitePreview",
          "The very names and figures that a site would send, by disclosure code. Under privacy it is empty: none is "
          "exact.");
  names.declare(f);
  f.add("magnitudes", magnitudes)
      .help("The typical size and spread of each number, rounded to a power of the root of 2.");
  f.add("statistics", statistics)
      .help(
          "Wild values are left out. A date's figures are milliseconds. Only the columns that the federation agrees on "
          "are sent, in the units that it agrees on.");
  f.add("rowCount", rowCount).help("The rows to train on.");
}

Result<> checkEnough(const DataTask& task, int examples) {
  const int fewest = task.isPrivate ? 1 : kFewestForFigure;
  if (examples >= fewest) return {};
  return fail("invalidData", "there are ", examples, " examples to train on, and a site needs ", fewest,
              task.isPrivate ? "" : ", since an update from fewer would give them away");
}

void Site::declare(Fields& f) {
  f.requireAll();
  f.add("task", task);
  f.add("summary", summary);
  f.add("unitsChecked", unitsChecked).byDefault(false);
}

Result<> Site::checkSuits() const {
  HG_TRY(checkEnough(task, summary.train));
  if (writeJson(description()).dump().size() > kLargestDescription) {
    return fail("tooLarge", "the names of the columns and categories take over 1 MB; ignore some columns");
  }
  return {};
}

Description Site::description() const {
  const DescribedParts parts = describedParts(task);
  Description told = summary.description;
  if (!parts.columnNames) told.columnNames.reset();
  if (!parts.categoryNames) told.categoryNames.reset();
  if (!parts.classNames) told.classNames.reset();
  if (!parts.shape) told.shape.reset();
  return told;
}

SitePreview Site::preview() const {
  if (task.isPrivate) return {};
  SitePreview preview{.names = description(), .rowCount = summary.train};
  if (!task.isPooled()) return preview;
  preview.magnitudes.emplace();
  preview.statistics.emplace();
  const OwnMeasures measures(*this);
  for (const MeasureName& measure : summary.measures) {
    const OwnMeasure* own = measures.find(measure.key);
    if (own == nullptr) continue;
    const auto& [name, figures, vote] = *own;
    if (vote) preview.magnitudes->push_back({name, valueOf(vote->size), valueOf(vote->spread)});
    preview.statistics->push_back({name, figures.count, figures.mean, figures.deviation});
    if (measure.isAnswer) preview.statistics->back().negative = figures.negative > 0;
  }
  return preview;
}

Result<std::vector<DataWarning>> Site::warnings() const {
  std::vector<DataWarning> list;
  if (const std::optional<HeldBack> held = HG_TRY(judgeUnits())) list.push_back({"oddUnits", held->message});
  if (task.data.test != 0 && !task.isPrivate && summary.test < kFewestForFigure) {
    list.push_back({"fewHeldOut",
                    cat("only ", summary.test, " examples are held out, so scores are unsure here, and none is sent")});
  }
  return list;
}

Result<std::optional<HeldBack>> Site::judgeUnits(std::span<const MeasureVotes> votes) const {
  const OwnMeasures measures(*this, unitsIn(votes));
  return task.takesVote() ? judgeByVotes(*this, measures, votes) : judgeByRanges(*this, measures);
}

Result<std::vector<double>> Site::exactSums(const Outline& request) const {
  require(!task.isPrivate, "a private site was asked for exact sums");
  if (request.ballot) return ballotsOn(*request.ballot, OwnMeasures(*this, listOf(request.units)));
  if (HG_TRY(sumsLength(task, request)) == 0) return {};
  const OwnMeasures measures(*this, unitsIn(listOf(request.votes)));
  const std::set<std::string> withheld(std::from_range, listOf(request.withheld));
  std::vector<double> sums{1, 0, static_cast<double>(summary.train)};
  std::vector<double> signs;
  for (const Measure& measure : HG_TRY(measuresOf(task, request))) {
    const OwnMeasure* own = withheld.contains(measure.key) ? nullptr : measures.find(measure.key);
    const Figures figures = own == nullptr ? Figures{} : own->figures;
    sums.append_range(carry({figures.count, figures.mean, figures.count * (figures.deviation * figures.deviation)}));
    if (measure.isAnswer && request.version >= kOutlineWithSigns) signs.push_back(figures.negative);
  }
  sums.append_range(signs);
  return sums;
}

Result<std::vector<double>> Site::sumsForNoise() const {
  const std::optional<Outline> outline = declaredOutline(task);
  if (!outline || HG_TRY(sumsLength(task, *outline)) == 0) return {};
  std::map<std::string, BoundedSums> bounded;
  for (int i = 0; i < sizeOf(summary.measures); ++i) bounded[summary.measures[i].key] = summary.figures[i].bounded;
  std::vector<double> sums{static_cast<double>(summary.train)};
  for (const Measure& measure : HG_TRY(measuresOf(task, *outline))) sums.append_range(bounded[measure.key]);
  return sums;
}

Result<std::vector<DataWarning>> Site::oddScales(const TrainingPlan& plan) const {
  if (task.data.kind != Kind::table) return {};
  const OwnMeasures measures(*this, unitsIn(listOf(plan.votes)));
  std::vector<DataWarning> list;
  for (const table::Input& input : HG_TRY(table::readPreprocessing(*plan.preprocessing)).inputs) {
    const OwnMeasure* own = measures.find(input.name);
    if (own == nullptr || input.type != data::ColumnType::number) continue;
    const data::NumberTransform& pooled = input.transform;
    const Figures& figures = own->figures;
    const bool isNarrow = figures.deviation > 0 && figures.deviation < pooled.scale / 100;
    if (!isNarrow && std::abs(figures.mean - pooled.mean) < 10 * pooled.scale) continue;
    list.push_back({"oddScale",
                    cat("column ", quote(own->name), " is ", about(figures.mean, 3), " ± ", about(figures.deviation, 3),
                        " here, and ", about(pooled.mean, 3), " ± ", about(pooled.scale, 3),
                        " in the federation; check its units"),
                    own->name});
  }
  return list;
}

}  // namespace hg::sites
