#include "train/tuning/tuner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

namespace hg {
namespace {

using ::testing::ElementsAre;

constexpr TuningCosts kCosts{.compile = 20, .setup = 40, .step = 2, .sample = 1, .remaining = 60'000};

std::vector<double> steady(double time) { return std::vector<double>(kTuningRounds, time); }

TEST(Tuner, TakesTheFastestOfTheClearWinners) {
  EXPECT_EQ(chooseSchedule({steady(1), steady(0.9), steady(0.7), steady(0.8)}), 2);
  EXPECT_EQ(chooseSchedule({steady(1), steady(0.97), steady(1.5)}), 0);
}

TEST(Tuner, IsNotFooledByNoise) {
  // A slower schedule that is lucky once, and a faster first one that is disturbed in all rounds but one.
  EXPECT_EQ(chooseSchedule({steady(1), {1.1, 1.1, 0.2, 1.1, 1.1, 1.1, 1.1}}), 0);
  EXPECT_EQ(chooseSchedule({{3, 3, 3, 1, 3, 3, 3}, steady(1.2)}), 0);
  // One disturbed round does not cost a true winner its place.
  EXPECT_EQ(chooseSchedule({steady(1), {0.8, 0.8, 9, 0.8, 0.8, 0.8, 0.8}}), 1);
  // Too few rounds, and a clock that never moved.
  EXPECT_EQ(chooseSchedule({{1, 1}, {0.5, 0.5}}), 0);
  EXPECT_EQ(chooseSchedule({steady(0), steady(0)}), 0);
}

TEST(Tuner, TimesOnlyHeavyKernelsThatHaveAChoiceLeft) {
  const std::vector<TuningKernel> kernels{{.flops = 1000, .bytes = 1, .schedules = 3},
                                          {.flops = 1, .bytes = 1, .schedules = 3},
                                          {.flops = 1000, .bytes = 1, .schedules = 1},
                                          {.flops = 1000, .bytes = 1, .schedules = 3, .isTuned = true},
                                          {.flops = 1, .bytes = 1000, .schedules = 2}};
  const TuningPlan plan = planTuning(kCosts, kernels).value_or(TuningPlan{});
  EXPECT_THAT(plan.kernels, ElementsAre(0, 4));
  // Three programs and 24 sweeps of 6 ms, at a twentieth of the training.
  EXPECT_DOUBLE_EQ(plan.neededMs, 20 * 264);
}

TEST(Tuner, RefusesWhatIsSlowOrCannotBeInterrupted) {
  const std::vector<TuningKernel> kernels{{.flops = 1, .schedules = 4}};
  for (const TuningCosts& costs : {TuningCosts{.compile = 300, .setup = 300}, TuningCosts{.setup = 300},
                                   TuningCosts{.step = 200}, TuningCosts{.sample = 100}}) {
    EXPECT_FALSE(planTuning(costs, kernels));
    EXPECT_THAT(planTuning(costs, kernels, true).value_or(TuningPlan{}).kernels, ElementsAre(0));
  }
}

TEST(Tuner, WaitsForThePaceAndForEnoughTrainingAhead) {
  EXPECT_FALSE(shouldTune(kCosts, {.runs = 1, .isLastChance = true}));
  EXPECT_FALSE(shouldTune(kCosts, {.runs = 5, .trained = 50}));
  EXPECT_TRUE(shouldTune(kCosts, {.runs = 5, .trained = 50, .isLastChance = true}));
  EXPECT_TRUE(shouldTune(kCosts, {.runs = 5, .trained = 250}));
  TuningCosts brief = kCosts;
  brief.remaining = 700;
  EXPECT_FALSE(shouldTune(brief, {.runs = 5, .trained = 250}));
}

}  // namespace
}  // namespace hg
