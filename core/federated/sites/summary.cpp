#include "federated/sites/summary.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "data/pipeline/names.h"
#include "federated/sites/agreement.h"

namespace hg::sites {
namespace {

constexpr int kFewValues = 50;
/// A giant is so many times as large as any other value.
constexpr double kGiant = 20;

}  // namespace

data::NumberStatistics siteStatisticsOf(std::span<const double> values) {
  const data::NumberStatistics statistics = data::statisticsOf(values);
  if (statistics.count > kFewValues) return statistics;
  std::vector<double> sizes;
  for (const double value : values) {
    if (std::abs(value) > 0) sizes.push_back(std::abs(value));
  }
  if (sizeOf(sizes) <= kFewestForFigure || !statistics.extremes) return statistics;
  std::ranges::sort(sizes);
  const double reach = kGiant * sizes[sizes.size() - 2];
  const bool isKept = std::max(-(*statistics.extremes)[0], (*statistics.extremes)[1]) > reach;
  return isKept ? data::statisticsOf(values, data::Interval{-reach, reach}) : statistics;
}

Figures figuresOf(const data::NumberStatistics& statistics, std::span<const double> sample) {
  const auto& [count, mean, deviation, extremes, fence] = statistics;
  std::vector<double> tame;
  for (const double value : sample) {
    if (!fence || data::contains(*fence, value)) tame.push_back(value);
  }
  return {count, mean, deviation, extremes && (*extremes)[0] < 0 ? 1.0 : 0.0, sketchOf(tame)};
}

std::vector<std::string> listed(std::span<const std::string> names) {
  std::map<std::string, std::string> byKey;
  for (const std::string& name : names) {
    if (data::isName(name)) byKey[data::foldLabel(name)] = name;
  }
  std::vector<std::string> list;
  for (const auto& [key, name] : byKey) list.push_back(name);
  std::ranges::sort(list);
  return list;
}

Result<Labels> nameClasses(std::span<const std::string> names, std::span<const int> holders, int examples,
                           std::string_view subject, std::vector<DataWarning>& warnings) {
  Labels common;
  Labels rare;
  for (size_t i = 0; i < names.size(); ++i) {
    if (holders[i] > 0) (holders[i] >= kFewestForClass ? common : rare).push_back(names[i]);
  }
  const int present = sizeOf(common) + sizeOf(rare);
  if (present > std::clamp<double>(0.75 * examples, 2, kMostLabels)) {
    return fail("invalidData", subject, " has ", present, " different values in ", examples,
                " examples, which is too many for classes; add examples, or choose other answers");
  }
  if (!rare.empty()) {
    warnings.push_back(
        {"rareClass", cat("fewer than ", kFewestForClass, " people or examples have the class ", data::listNames(rare),
                          ", so it is not named; those examples are used only if another site names the class, or the "
                          "task declares it")});
  }
  return listed(common);
}

}  // namespace hg::sites
