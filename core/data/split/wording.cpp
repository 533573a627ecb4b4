#include "data/split/wording.h"

#include <algorithm>

#include "base/suggest.h"
#include "data/pipeline/names.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

struct Writer {
  const Examples& examples;
  const SplitOptions& options;
  const Groups& groups;
  const SplitFindings& found;

  const std::string& noun() const { return examples.noun; }
  bool isSeries() const { return !examples.recordings.empty(); }
  std::string target() const { return examples.targetName.empty() ? "the target" : quote(examples.targetName); }

  /// Such as `each "patient"`.
  std::string eachGroup() const {
    std::vector<std::string> names;
    for (const int kept : groups.kept) names.push_back(groups.columns[kept].column->name);
    std::erase(names, "");
    return names.empty() ? "each recording or group" : "each " + listNames(names);
  }

  std::string copies() const {
    return cat(found.copies, " of the ", noun(), found.copies == 1 ? " repeats" : " repeat", " another");
  }

  std::string byGroup() const {
    if (groups.kept.empty() && found.copies > 0) {
      return cat("The ", noun(), " are held out at random, but each stays with its copies and near-copies, since ",
                 copies());
    }
    return cat("The ", noun(), " of ", eachGroup(), " stay on one side", found.copies > 0 ? ", and so do copies" : "",
               ", so that the score is for new ones");
  }

  std::string byTime() const {
    const std::string by = found.clock->name.empty() ? "" : " by " + quote(found.clock->name);
    std::string why = "as was asked";
    if (found.drifts) {
      why = cat("since ", target(), " drifts over time and a random split would flatter the score");
    } else if (!options.because.empty()) {
      why = "since " + options.because;
    } else if (isSeries() && !options.by) {
      why = "since a model of a series is used on what comes next";
    }
    const bool keepsAny = found.keepsGroups && !groups.kept.empty();
    return cat("The latest ", noun(), by, " are held out, ", why,
               keepsAny ? cat("; those of ", eachGroup(), " stay on one side") : "");
  }

  std::string byHash() const {
    const std::string what = groups.kept.empty() ? "their own contents" : eachGroup();
    return cat("The ", noun(), " are held out by a hash of ", what, found.copies > 0 ? ", with copies together" : "",
               options.stability == Stability::independent
                   ? ", so that none has a say in where another goes"
                   : ", so that the split stays when the data is sorted or added to");
  }

  std::string atRandom() const {
    const char* shares = examples.classes.empty() ? "" : ", with the same share of each class";
    const bool mixesGroups =
        std::ranges::any_of(groups.columns, [](const GroupColumn& one) { return one.repeats > 0; });
    if (found.copies > 0)
      return cat("The ", noun(), " are held out at random", shares, "; ", copies(),
                 ", and such copies stay on one side");
    const char* why = options.by == SplitKind::random ? ", as was asked"
                      : mixesGroups                   ? ", since too little would be left to split by an identifier"
                      : found.obstacle.empty()        ? ", since no copies, groups or drift over time were found"
                                                      : "";
    return cat("The ", noun(), " are held out at random", shares, why);
  }

  std::string reason() const {
    switch (found.kind) {
      case SplitKind::random:
        return atRandom();
      case SplitKind::group:
        return byGroup();
      case SplitKind::time:
        return byTime();
      case SplitKind::hash:
        return byHash();
      case SplitKind::given:
        return cat("The ", noun(), " that came as a test part are held out, as the files have it");
      case SplitKind::runs:
        return cat("The end of each run of one label is held out, ",
                   options.by ? "as was asked" : "since a split by time would not both teach and test each class");
    }
    return {};
  }

  const char* fateOf(const GroupColumn& identifier) const {
    if (identifier.repeats == 0) return "";
    if (identifier.isKept && found.keepsGroups) return ", and the rows of each stay on one side of every split";
    if (found.kind == SplitKind::given) return "; the given parts share some of them, so the score may be too good";
    if (found.kind == SplitKind::time || found.kind == SplitKind::runs) {
      return "; the split goes by time, so the score is for later rows of the same ones, and not for new ones";
    }
    if (options.stability == Stability::independent && !groups.kept.empty()) {
      return "; with declared columns only one column makes groups, so the rows of each may be on both sides of the "
             "split";
    }
    return "; too little would be left to split if the rows of each stayed on one side, so the score may be too good";
  }
};

/// A warning for each of the first few classes that no example has, and one for the rest.
void warnOfEach(std::vector<DataWarning>& warnings, const char* code, std::span<const std::string> labels,
                const char* before, const char* after) {
  constexpr size_t kMostNamed = 10;
  std::vector<std::string> rest;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (i < kMostNamed) warnings.push_back({code, before + quote(labels[i]) + after, labels[i]});
    if (i >= kMostNamed) rest.push_back(quote(labels[i]));
  }
  if (!rest.empty()) warnings.push_back({code, before + join(rest, ", ") + after});
}

}  // namespace

SplitReport describeSplit(const Examples& examples, const SplitOptions& options, const Groups& groups,
                          const SplitFindings& findings) {
  const Writer writer{examples, options, groups, findings};
  std::string reason = writer.reason();
  if (!findings.obstacle.empty() && findings.kind != SplitKind::given) {
    reason += cat("; ", writer.target(), " drifts over time, but ", findings.obstacle);
  }
  SplitReport report{{findings.kind, reason + "."}, findings.warnings};
  for (const GroupColumn& group : groups.columns) {
    if (group.isNamed()) continue;
    const std::string message =
        cat("column ", quote(group.column->name),
            " identifies people or things, so the model neither learns from it nor keeps its values",
            writer.fateOf(group), "; to learn from it, make it a category or a number with the option types");
    report.warnings.push_back({"idColumn", message, group.column->name});
  }
  return report;
}

std::vector<DataWarning> coverageWarnings(std::span<const std::string> labels, std::span<const int> classes,
                                          const Split& split) {
  return coverageWarnings(labels, entriesAt(classes, split.train), entriesAt(classes, split.test));
}

std::vector<DataWarning> coverageWarnings(std::span<const std::string> labels, std::span<const int> trained,
                                          std::span<const int> scored) {
  const auto presentIn = [&](std::span<const int> classes) {
    std::vector<uint8_t> present(labels.size());
    for (const int code : classes) {
      if (code >= 0 && code < sizeOf(labels)) present[code] = 1;
    }
    return present;
  };
  const std::vector<uint8_t> learned = presentIn(trained);
  const std::vector<uint8_t> tested = presentIn(scored);
  std::vector<std::string> absent;
  std::vector<std::string> unscored;
  for (size_t code = 0; code < labels.size(); ++code) {
    if (learned[code] == 0 || tested[code] == 0) (learned[code] == 0 ? absent : unscored).push_back(labels[code]);
  }
  std::vector<DataWarning> warnings;
  warnOfEach(warnings, "absentClass", absent, "no training example has the class ", "");
  warnOfEach(warnings, "unscoredClass", unscored, "no held-out example has the class ",
             ", so the score says nothing of it; add examples of it");
  return warnings;
}

}  // namespace hg::data
