#include "federated/sites/agreement.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "federated/sites/statistics.h"

namespace hg::sites {
namespace {

/// By Welford's method.
Moments momentsOf(std::span<const double> values) {
  Moments moments;
  for (const double value : values) {
    const double step = value - moments.mean;
    moments.mean += step / ++moments.count;
    moments.squares += step * (value - moments.mean);
  }
  return moments;
}

TEST(PooledStatistics, KeepTheDeviationAtAnyOffsetAndSize) {
  Random random(1, RandomUse::split, 0);
  for (int trial = 0; trial < 200; ++trial) {
    // Whole multiples of a power of two are exact at every offset, and so are the sites' means.
    const double unit = std::ldexp(1, random.below(140) - 70);
    const double offset = unit * std::ldexp(random.below(2) == 0 ? 1 : -1, random.below(40));
    CarriedMoments total{};
    std::vector<double> joined;
    for (int site = 0; site < 1 + (trial % 50); ++site) {
      std::vector<double> own;
      for (int i = 0; i < 2; ++i) {
        const double value = random.below(100) + (100 * i);
        own.push_back(offset + (unit * value));
        joined.push_back(value);
      }
      const CarriedMoments sums = carry(momentsOf(own));
      ASSERT_TRUE(isCarried(sums));
      std::ranges::transform(total, sums, total.begin(), std::plus());
    }
    const Moments pooled = pool(total);
    EXPECT_EQ(pooled.count, joined.size());
    EXPECT_NEAR((pooled.mean - offset) / unit, momentsOf(joined).mean, 1e-3);
    EXPECT_NEAR(pooled.deviation() / unit / momentsOf(joined).deviation(), 1, 1e-9);
  }
}

TEST(PooledStatistics, OneValueMovesEachBoundedSumByAtMostOne) {
  for (const double value : {-1e308, -3.0, 0.0, 7.0, 1e308, static_cast<double>(INFINITY)}) {
    for (const double sum : boundedSums(std::span(&value, 1), {-3, 7})) EXPECT_LE(std::abs(sum), 1);
  }
}

std::string summaryOf(const Agreed& agreed) {
  std::string text = agreed.account.form.text;
  for (const SpelledName& label : agreed.account.labels.value_or(std::vector<SpelledName>())) text += label.text;
  for (const SiteColumn& column : agreed.account.columns) {
    text += column.name.text + nameOf(column.type);
    for (const SpelledName& level : column.levels) text += level.text;
  }
  for (const DataWarning& warning : agreed.warnings) text += warning.message;
  return text;
}

TEST(Agreement, DoesNotDependOnTheOrderOfTheSites) {
  Random random(2, RandomUse::split, 0);
  const auto names = [&](int count, int first = 0) {
    std::vector<SpelledName> list;
    for (int i = first; i < first + count; ++i) {
      if (random.below(4) > 0)
        list.push_back({cat(i), cat(i % 2 == 0 ? "" : "x", i, random.below(2) == 0 ? "a" : "A")});
    }
    return list;
  };
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<SiteAccount> sites(1 + random.below(12));
    for (SiteAccount& site : sites) {
      site.form.key = site.form.text = random.below(8) == 0 ? "odd" : "usual";
      if (random.below(3) > 0) site.labels = random.below(6) == 0 ? names(40, 100 * random.below(50)) : names(4);
      for (const SpelledName& name : names(5)) {
        site.columns.push_back({name, static_cast<data::DeclaredType>(random.below(3)), names(4)});
      }
    }
    const std::string forwards = summaryOf(agree(sites, 1).value());
    std::ranges::reverse(sites);
    EXPECT_EQ(summaryOf(agree(sites, 1).value()), forwards) << trial;
  }
}

}  // namespace
}  // namespace hg::sites
