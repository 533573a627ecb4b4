#include "data/anomaly/surprise.h"

#include <algorithm>
#include <cmath>

#include "base/shape.h"

namespace hg::anomaly {
namespace {

/// The weight of a number's own squared distance from its mean. It finds a small group of rows that are far out
/// together, and ranks the values that the features have drawn in.
constexpr double kDistanceWeight = 0.015;
constexpr double kFarthest = 1e6;
/// A category, or a gap, is rare once the logarithm of how many times rarer it is than most passes this.
constexpr double kRarity = 2.5;
/// Where a column has a sentinel, its gaps were written as values far out, so a rare one weighs this much more.
constexpr double kSentinelWeight = 9;
/// A network over more features than this learns its rows by heart, and changes every cell of any other row. Its
/// changes then count as much in all as those of `kWideWeight` cells, so that they do not drown one cell that is far
/// out.
constexpr int kWide = 256;
constexpr double kWideWeight = 32;
/// A further column is named if it has this share of the chief one's surprise.
constexpr double kNamedShare = 0.3;

/// Judges one block's cells, in squared standard deviations.
class Surprise {
 public:
  Surprise(const Block& block, const data::Column* column, int rowsLearnt, double changeWeight)
      : block_(block), column_(column), changeWeight_(changeWeight), leastShare_(0.5 / rowsLearnt) {
    if (!block.input->shares) return;
    shares_ = *block.input->shares;
    usualShare_ = missingShare() * missingShare();
    for (const double share : shares_) usualShare_ += share * share;
  }

  double operator()(int row, const float* features, const float* restored) const {
    if (column_ == nullptr) return rarity(missingShare());
    if (column_->isMissing(row)) return rarity(missingShare()) * (column_->format.sentinels ? kSentinelWeight : 1);
    double change = 0;
    for (int i = block_.first; i < block_.first + block_.width; ++i) {
      change += changeWeight_ * (features[i] - restored[i]) * (features[i] - restored[i]);
    }
    if (block_.isNumber()) {
      const data::NumberTransform& transform = block_.input->transform;
      const double distance = std::min(std::abs(column_->values[row] - transform.mean) / transform.scale, kFarthest);
      // Past the features' reach, the model cannot show how far a value is from a usual one.
      const double beyond = std::max(distance - kReach, 0.0);
      return change + (kDistanceWeight * distance * distance) + (beyond * beyond);
    }
    const std::span<const float> levels(features + block_.first, shares_.size());
    const auto level = std::ranges::find(levels, 1.0F) - levels.begin();
    return change + rarity(level < sizeOf(shares_) ? shares_[level] : unlistedShare());
  }

 private:
  double missingShare() const { return block_.input->missingShare.value_or(0); }

  /// Of the levels that the model does not list, together.
  double unlistedShare() const {
    double left = 1 - missingShare();
    for (const double share : shares_) left -= share;
    return left;
  }

  /// A normal number that is as rare has a squared distance of twice the logarithm.
  double rarity(double share) const {
    return 2 * std::max(std::log(usualShare_ / std::max(share, leastShare_)) - kRarity, 0.0);
  }

  Block block_;
  const data::Column* column_;
  double changeWeight_;
  double leastShare_;
  std::span<const double> shares_;
  /// The share of a row's own level, on average.
  double usualShare_ = 1;
};

void nameCauses(std::vector<double>& surprises, std::vector<int>& causes) {
  const double chief = *std::ranges::max_element(surprises);
  for (int i = 0; i < kMostCauses; ++i) {
    const auto next = std::ranges::max_element(surprises);
    causes.push_back(*next >= kNamedShare * chief ? static_cast<int>(next - surprises.begin()) : -1);
    *next = -1;
  }
}

}  // namespace

void judge(const Restoration& restoration, std::span<const Block> blocks, std::span<const data::Column* const> columns,
           std::span<const int> sources, int rowsLearnt, Verdicts& verdicts) {
  const size_t width = blocks.back().first + blocks.back().width;
  const double changeWeight = width > kWide ? kWideWeight / static_cast<double>(width) : 1;
  std::vector<Surprise> surprises;
  for (size_t i = 0; i < blocks.size(); ++i) surprises.emplace_back(blocks[i], columns[i], rowsLearnt, changeWeight);
  std::vector<double> bySource(*std::ranges::max_element(sources) + 1);
  for (size_t i = 0; i < restoration.rows.size(); ++i) {
    std::ranges::fill(bySource, 0);
    double total = 0;
    for (size_t b = 0; b < blocks.size(); ++b) {
      if (!blocks[b].isJudged()) continue;
      const double surprise =
          surprises[b](restoration.rows[i], &restoration.features[i * width], &restoration.restored[i * width]);
      bySource[sources[b]] += surprise;
      total += surprise;
    }
    verdicts.scores.push_back(std::sqrt(total));
    nameCauses(bySource, verdicts.causes);
  }
}

}  // namespace hg::anomaly
