// A site's answers to the coordinator. Each is made from its preview, or is for the host to add noise to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "federated/sites/held_back.h"
#include "federated/sites/summary.h"
#include "federated/sites/sums.h"

namespace hg::sites {

struct PreviewedMagnitude {
  std::string name;
  double size = 0;
  double spread = 0;

  void declare(Fields& f);
};

struct PreviewedStatistics {
  std::string name;
  double count = 0;
  double mean = 0;
  double deviation = 0;
  std::optional<bool> negative;

  void declare(Fields& f);
};

struct SitePreview {
  Description names;
  std::optional<std::vector<PreviewedMagnitude>> magnitudes;
  std::optional<std::vector<PreviewedStatistics>> statistics;
  std::optional<int> rowCount;

  void declare(Fields& f);
};

/// Fails with `invalidData` if a site has too few examples to train on.
Result<> checkEnough(const DataTask& task, int examples);
/// Whether a score on so many held-out examples may be sent.
inline bool sendsScores(const DataTask& task, int examples) { return !task.isPrivate && examples >= kFewestForFigure; }

struct Site {
  DataTask task;
  SiteSummary summary;
  /// Its owner has said that its units are right, so it neither votes nor is judged.
  bool unitsChecked = false;

  void declare(Fields& f);

  /// Fails if it cannot take part, whatever the other sites have.
  Result<> checkSuits() const;
  /// The parts that the task asks for.
  Description description() const;
  SitePreview preview() const;
  /// `oddUnits` and `fewHeldOut`.
  Result<std::vector<DataWarning>> warnings() const;

  /// Judges its values by the votes, once they are in the same units; or where no vote is taken by the declared ranges.
  Result<std::optional<HeldBack>> judgeUnits(std::span<const MeasureVotes> votes = {}) const;

  /// Its ballots, if the request has any, and otherwise its statistics. Never under privacy.
  Result<std::vector<double>> exactSums(const Outline& request) const;
  /// Under privacy: its rows, then the sums of each declared measure. One row moves each by at most 1.
  Result<std::vector<double>> sumsForNoise() const;

  /// `oddScale`, if its values of a column are far from the federation's, as grams among kilograms are.
  Result<std::vector<DataWarning>> oddScales(const TrainingPlan& plan) const;
};

}  // namespace hg::sites
