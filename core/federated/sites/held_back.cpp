#include "federated/sites/held_back.h"

#include <algorithm>

#include "base/shape.h"
#include "data/pipeline/names.h"

namespace hg::sites {
namespace {

/// The first letters of a name, as JavaScript counts them.
std::string startOf(const std::string& name) {
  int letters = 0;
  const auto isPast = [&](unsigned char byte) {
    return (letters += byte >= 0xF0 ? 2 : static_cast<int>((byte & 0xC0U) != 0x80)) > kMostOddLetters;
  };
  return {name.begin(), std::ranges::find_if(name, isPast)};
}

}  // namespace

void OddUnits::declare(Fields& f) {
  f.title("OddUnits", "Why a site is held back. It is the `units` of its error, and all that the organiser is told.");
  f.requireAll();
  f.add("columns", columns).help("The first few of the columns that seem to be in other units.");
  f.add("disputed", disputed).help("Whether as many sites are like this one as unlike it.");
}

bool OddUnits::mayName(std::string_view key) const {
  const std::string folded = data::foldName(key);
  const auto isNamed = [&](const std::string& name) { return folded.starts_with(data::foldName(name)); };
  return sizeOf(columns) == kMostOddColumns || std::ranges::any_of(columns, isNamed);
}

std::optional<HeldBack> holdBack(std::span<const UnitsProblem> problems, bool areColumns, std::string_view cure,
                                 bool isDisputed) {
  if (problems.empty()) return {};
  OddUnits units{.disputed = isDisputed};
  std::vector<std::string> named;
  for (const auto& [name, what] : problems.first(std::min(sizeOf(problems), kMostOddColumns))) {
    units.columns.push_back(startOf(name));
    named.push_back(cat(areColumns ? cat("column ", quote(name)) : name, " ", what));
  }
  if (problems.size() > named.size()) named.push_back(cat(problems.size() - named.size(), " more are as far off"));
  return HeldBack{cat("this site is held back, since its units seem to differ: ", join(named, "; "), ". ", cure,
                      ", and join again. If the units are right as they are, join with the option unitsChecked"),
                  units};
}

std::string explainHeldBack(const OddUnits& units, bool isSecure) {
  const std::string columns = data::listNames(units.columns);
  const std::string problem =
      units.disputed ? cat("the sites seem to give ", columns,
                           " in different units, and none has a majority; have them settle on one and join again")
                     : cat("its ", columns,
                           " seems to be in other units than the federation's; it can convert its file and join again");
  const char* meanwhile = isSecure ? ". The others go on if they make the quorum, which is never under three" : "";
  return problem + meanwhile;
}

}  // namespace hg::sites
