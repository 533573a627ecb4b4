#include "federated/sites/scores.h"

#include <algorithm>
#include <cmath>

namespace hg::sites {
namespace {

/// Several targets have no one unit, and tensors are not scaled.
std::optional<double> unitOf(const Json& preprocessing) {
  if (const Json& scale = preprocessing["target"]["scale"]; scale.isNumber()) return scale.number();
  const std::vector<Json>& scales = preprocessing["y"]["scales"].items();
  if (scales.size() > 1) return {};
  return scales.empty() ? 1 : scales[0].number();
}

}  // namespace

bool ScoreSums::isFinite() const {
  return std::isfinite(examples + loss + classified + right + amounts + errors + answers + squares);
}

ScoreSums sumScore(int examples, double loss, std::optional<double> accuracy, std::span<const float> actual,
                   std::span<const float> predicted) {
  const auto count = static_cast<double>(examples);
  ScoreSums sums{count, count * loss};
  if (accuracy) {
    sums.classified = count;
    sums.right = count * *accuracy;
  } else if (!actual.empty() && actual.size() == predicted.size()) {
    sums.amounts = count;
    // An example with several answers counts for their mean.
    const double weight = count / static_cast<double>(actual.size());
    for (size_t i = 0; i < actual.size(); ++i) {
      const double answer = actual[i];
      sums.errors += weight * (predicted[i] - answer) * (predicted[i] - answer);
      sums.answers += weight * answer;
      sums.squares += weight * answer * answer;
    }
  }
  return sums.isFinite() ? sums : ScoreSums{};
}

void RoundScore::declare(Fields& f) {
  f.title("RoundScore", "A model's score on held-out examples.");
  f.add("examples", examples);
  f.add("loss", loss);
  f.add("accuracy", accuracy).help("For classes.");
  f.add("r2", r2).help("For a regression.");
  f.add("rmse", rmse).help("For a regression with one target, in its units.");
}

std::optional<RoundScore> readScore(const ScoreSums& sums, const Json& preprocessing) {
  if (!sums.isFinite() || sums.examples < 0.5) return {};
  RoundScore score{std::round(sums.examples), sums.loss / sums.examples};
  if (sums.classified >= 0.5) score.accuracy = std::clamp(sums.right / sums.classified, 0.0, 1.0);
  if (sums.amounts < 0.5 || sums.errors < 0) return score;
  const double spread = sums.squares - (sums.answers * sums.answers / sums.amounts);
  if (spread > 1e-9 * sums.squares) score.r2 = 1 - (sums.errors / spread);
  if (const std::optional<double> unit = unitOf(preprocessing))
    score.rmse = *unit * std::sqrt(sums.errors / sums.amounts);
  return score;
}

}  // namespace hg::sites
