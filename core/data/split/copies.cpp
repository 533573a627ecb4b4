#include "data/split/copies.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "data/split/features.h"
#include "data/split/hash.h"
#include "data/split/near_copies.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

/// Most tables show after this many columns that no two rows are the same. The next look is four times as late.
constexpr int kFirstLook = 4;
/// At most about this share of the twins that are taken for copies are so by chance.
constexpr double kChanceShare = 0.1;
/// Fewer different examples than this, each of which comes again and again, are all that there is to learn.
constexpr int kFewPatterns = 30;
/// The same where each only ever has one answer, and values of its own in many columns.
constexpr int kFewWholeRows = 10;
constexpr double kChanceShareOfFew = 1e-4;

using FeatureList = std::vector<const Feature*>;

void add(RowHasher& hasher, const Feature& feature) {
  feature.isCoded() ? hasher.addCodes(feature.codes) : hasher.addNumbers(feature.values);
}

/// The examples that agree in some features.
class Twins {
 public:
  explicit Twins(std::span<const uint64_t> hashes) : firsts_(firstCopies(hashes)), sizes_(hashes.size()) {
    for (const int first : firsts_) ++sizes_[first];
    for (const int size : sizes_) {
      distinct_ += size > 0 ? 1 : 0;
      repeated_ += size > 1 ? 1 : 0;
    }
  }

  /// Joins those whose values are too rare to meet by chance. Gives false, and joins none, if most are not.
  bool joinRare(const FeatureList& features, RowSets& sets, int fewest = kFewPatterns) const {
    if (repeated_ == 0) return true;
    if (distinct_ < std::min(sizeOf(firsts_) / 4, fewest)) return false;
    const double limit =
        (4 * distinct_ < sizeOf(firsts_) && distinct_ < kFewPatterns ? kChanceShareOfFew : kChanceShare) * repeated_ /
        distinct_;
    std::vector<uint8_t> areRare(firsts_.size());
    int rare = 0;
    for (int row = 0; row < sizeOf(firsts_); ++row) {
      if (sizes_[row] < 2) continue;
      double expectedTwins = features.empty() ? 0 : distinct_;
      for (size_t i = 0; i < features.size() && expectedTwins > limit; ++i) expectedTwins *= features[i]->shareOf(row);
      rare += areRare[row] = expectedTwins <= limit ? 1 : 0;
    }
    if (4 * rare < repeated_) return false;
    const std::vector<int> crowded = crowdedTwins(features);
    if (2 * sizeOf(crowded) > repeated_) return false;
    for (const int row : crowded) areRare[row] = 0;
    for (int row = 0; row < sizeOf(firsts_); ++row) {
      if (areRare[firsts_[row]] != 0) sets.join(row, firsts_[row]);
    }
    return true;
  }

  /// Joins all if many come exactly twice, say, and few once or three times. Chance spreads such counts out: for any
  /// mixture of Poisson draws, the square of one is at most 1.5 times the product of its two neighbours.
  void joinPasted(RowSets& sets) const {
    std::vector<double> counts(std::ranges::max(sizes_) + 2);
    for (const int size : sizes_) counts[size] += size > 0 ? 1 : 0;
    const auto usual = std::ranges::max_element(counts);
    const bool isSpike = usual > counts.begin() + 1 && *usual * *usual > 10 * (usual[-1] + 3) * (usual[1] + 3);
    if (isSpike && *usual >= kFewPatterns) sets.joinBy(firsts_);
  }

  int distinct() const { return distinct_; }
  /// Whether so many agree that the features have few values between them.
  bool areCommon() const { return 10 * (sizeOf(firsts_) - distinct_) > sizeOf(firsts_); }

 private:
  /// Columns that go together make values less rare than they look. Twins by chance then show in another way: they
  /// also have neighbours that differ from them in just one column, and others that differ in just another.
  std::vector<int> crowdedTwins(const FeatureList& features) const {
    constexpr int kMostTried = 16;
    constexpr int kQuickRows = 10'000;
    if (features.empty() || (distinct_ > kQuickRows && 50 * repeated_ < distinct_)) return {};
    std::vector<int> rows = allRows(sizeOf(firsts_));
    std::erase_if(rows, [&](int row) { return firsts_[row] != row; });
    const auto termOf = [&](int column, int row) {
      return hashed(column, std::bit_cast<uint64_t>(features[column]->at(row)));
    };
    std::vector<uint64_t> sums(rows.size());
    for (int column = 0; column < sizeOf(features); ++column) {
      for (size_t i = 0; i < rows.size(); ++i) sums[i] += termOf(column, rows[i]);
    }
    std::vector<int> directions(rows.size());
    for (const int column : spreadSample(sizeOf(features), kMostTried)) {
      std::vector<uint64_t> others = sums;
      for (size_t i = 0; i < rows.size(); ++i) others[i] -= termOf(column, rows[i]);
      const Twins without(others);
      for (size_t i = 0; i < rows.size(); ++i) directions[i] += without.sizes_[without.firsts_[i]] > 1 ? 1 : 0;
    }
    std::vector<int> crowded;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (sizes_[rows[i]] > 1 && directions[i] >= 2) crowded.push_back(rows[i]);
    }
    return crowded;
  }

  std::vector<int> firsts_;
  std::vector<int> sizes_;
  int distinct_ = 0;
  int repeated_ = 0;
};

/// `hasher` has the inputs but for the stamps. Gives whether near-copies could be told from chance.
bool joinTwins(const Features& features, const RowHasher& hasher, RowSets& sets) {
  FeatureList inputs;
  for (const Feature& feature : features.inputs) inputs.push_back(&feature);

  RowHasher stamped = hasher;
  FeatureList all = inputs;
  for (const Feature& stamp : features.stamps) {
    add(stamped, stamp);
    all.push_back(&stamp);
  }
  const Twins sameInputs(stamped.hashes);
  const bool areRare = sameInputs.joinRare(all, sets);
  if (!features.target && features.stamps.empty()) return areRare || !sameInputs.areCommon();
  if (inputs.empty()) return false;

  // With another date or number, or with inputs of few values, only the same answer makes a copy.
  RowHasher answered = hasher;
  if (features.target) {
    add(answered, *features.target);
    inputs.push_back(&*features.target);
  }
  const Twins sameAnswers(answered.hashes);
  sameAnswers.joinPasted(sets);
  const bool areWhole =
      sameAnswers.distinct() < kFewPatterns && sameAnswers.distinct() == Twins(hasher.hashes).distinct();
  return sameAnswers.joinRare(inputs, sets, areWhole ? kFewWholeRows : kFewPatterns) || !sameAnswers.areCommon();
}

}  // namespace

Steps findCopies(const Examples& examples, std::vector<int>& originals) {
  const Features features = featuresOf(examples);
  if (examples.count < 2 || (features.inputs.empty() && features.stamps.empty() && examples.hashes.empty())) co_return;
  co_yield {};

  RowSets sets(allRows(examples.count));
  if (!examples.hashes.empty()) Twins(examples.hashes).joinRare({}, sets);
  RowHasher hasher(examples.count);
  bool mayHaveTwins = !features.inputs.empty() || !features.stamps.empty();
  for (int added = 0, look = kFirstLook; added < sizeOf(features.inputs) && mayHaveTwins;) {
    add(hasher, features.inputs[added++]);
    co_yield {};
    if (added < look) continue;
    mayHaveTwins = repeatsIn(firstCopies(hasher.hashes)) > 0;
    look *= 4;
  }
  const bool isSparse = !mayHaveTwins || joinTwins(features, hasher, sets);
  std::vector<int> firsts = std::move(sets).firsts();
  co_yield {};

  if (isSparse) {
    for (Steps search = joinNearCopies(features, firsts); search.advance();) co_yield {};
  }
  if (repeatsIn(firsts) > 0) originals = std::move(firsts);
}

}  // namespace hg::data
