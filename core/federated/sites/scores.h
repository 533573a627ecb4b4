// A score as sums, so that the sites' scores add up to that of all their held-out examples.
#pragma once

#include <optional>
#include <span>

#include "base/schema.h"

namespace hg::sites {

/// It travels as these eight numbers. All are zero for no examples, and for a model that has diverged.
struct ScoreSums {
  double examples = 0;
  double loss = 0;
  /// The examples that have a class, and those of them that the model got right.
  double classified = 0;
  double right = 0;
  /// The examples that have an amount, and in the network's units their squared errors, answers and squared answers.
  double amounts = 0;
  double errors = 0;
  double answers = 0;
  double squares = 0;

  bool isFinite() const;
};

/// From a model's means over the examples. `actual` and `predicted` are empty unless the answers are amounts.
ScoreSums sumScore(int examples, double loss, std::optional<double> accuracy, std::span<const float> actual,
                   std::span<const float> predicted);

struct RoundScore {
  double examples = 0;
  double loss = 0;
  std::optional<double> accuracy;
  std::optional<double> r2;
  std::optional<double> rmse;

  void declare(Fields& f);
};

/// Gives nothing if no site scored. The plan's `preprocessing` says what one of the network's units is worth.
std::optional<RoundScore> readScore(const ScoreSums& sums, const Json& preprocessing);

}  // namespace hg::sites
