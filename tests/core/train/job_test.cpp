// Planning runs: the order of rows, their weights, the size of a run, shards, and what a program depends on.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <set>

#include "base/random.h"
#include "train/holdout.h"
#include "train/trainer.h"

namespace hg::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Json kSpec = json(R"({"input": [3], "loss": "crossEntropy",
  "layers": [{"type": "dense", "units": 4, "activation": "tanh"}, {"type": "dense", "units": 3}]})");

Result<Job> makeJob(const Model& model, int rows, std::string_view options, const Target& target = {}) {
  Job job = HG_TRY(Job::create(Task::fit, model, json(options)));
  const Json data = Json::object({{"x", tensorInfo({rows, 3})}, {"y", tensorInfo({rows})}});
  HG_TRY(job.loader.supply(model.network, Role::main, data, target));
  HG_TRY(job.stage(model));
  return job;
}

Model makeModel(uint64_t seed = 1) { return {parseModelGraph(kSpec).value(), {.seed = seed}}; }

std::pair<Data, Data> makeData(int rows) {
  Random random(7, RandomUse::weights, 0);
  Data x{{rows, 3}, {}};
  Data y{{rows}, {}};
  for (int i = 0; i < rows * 3; ++i) x.values.push_back(static_cast<float>(random.uniform()));
  for (int i = 0; i < rows; ++i) y.values.push_back(static_cast<float>(random.below(3)));
  return {x, y};
}

std::vector<float> head(const std::vector<float>& values, int count) {
  return {values.begin(), values.begin() + count};
}

TEST(Job, MasksAShortBatchAndNormalisesClassWeights) {
  const Model model = makeModel();
  Job job = makeJob(model, 5, R"({"batchSize": 3, "shuffle": false, "classWeights": [1, 3, 0]})").value();
  ASSERT_TRUE(job.loader.scan(model.network, Role::main, 0, bytesOf(std::vector<float>{0, 1, 2, 2, 2}), 0));
  const hg::Run run = job.plan(model, 1);
  EXPECT_EQ(run.steps, 2);
  EXPECT_THAT(head(run.rows, 6), ElementsAre(0, 1, 2, 3, 4, kNoRow));
  EXPECT_THAT(head(run.lossWeights[0], 6), ElementsAre(0.25, 0.75, 0, 0, 0, 0));
}

TEST(Job, OrdersRowsBySeedAndEpoch) {
  const auto order = [](uint64_t seed, int epochs) {
    Model model = makeModel(seed);
    model.state.epochs = epochs;
    return head(makeJob(model, 20, "{}")->plan(model, 1).rows, 20);
  };
  EXPECT_EQ(order(1, 0), order(1, 0));
  EXPECT_NE(order(1, 0), order(2, 0));
  EXPECT_NE(order(1, 0), order(1, 1));
  const std::vector<float> rows = order(1, 0);
  for (int row = 0; row < 20; ++row) EXPECT_EQ(std::ranges::count(rows, row), 1);
}

TEST(Job, SizesRunsByTheClock) {
  const Model model = makeModel();
  const auto steps = [&](double msPerStep) {
    return makeJob(model, 1000, R"({"batchSize": 2})")->plan(model, msPerStep).steps;
  };
  EXPECT_EQ(steps(0), 1);
  EXPECT_EQ(steps(400), 1);
  EXPECT_EQ(steps(5), 10);
  EXPECT_EQ(steps(1e-9), 64);
}

TEST(Job, ResultsDoNotDependOnRunsOrShards) {
  const auto [x, y] = makeData(23);
  const Json options = json(R"({"batchSize": 4, "epochs": 2})");
  Trainer whole(kSpec);
  Trainer pieces(kSpec);
  pieces.msPerStep = 20;
  pieces.target.maxBufferBytes = 160;
  EXPECT_EQ(makeJob(pieces.model, 23, "{}", pieces.target)->loader.step().data.back().shards.size(), 3);
  EXPECT_EQ(whole.run(Task::fit, x, y, options).losses, pieces.run(Task::fit, x, y, options).losses);
  EXPECT_EQ(whole.arrays["dense1.weight"], pieces.arrays["dense1.weight"]);
  EXPECT_THAT(problemOf(makeJob(pieces.model, 161, "{}", pieces.target)), HasSubstr("tooLarge: y: "));
}

TEST(Job, AccuracyCountsOnlyRealRows) {
  const auto [x, y] = makeData(19);
  Trainer trainer(kSpec);
  const std::vector<double> predictions = trainer.run(Task::predict, x).predictions;
  Data best{{19}, {}};
  for (auto row = predictions.begin(); row != predictions.end(); row += 3) {
    best.values.push_back(static_cast<float>(std::max_element(row, row + 3) - row));
  }
  EXPECT_THAT(trainer.run(Task::evaluate, x, best).accuracies, ElementsAre(1));
  best.values[18] = std::fmod(best.values[18] + 1, 3.0F);
  EXPECT_THAT(trainer.run(Task::evaluate, x, best).accuracies, ElementsAre(18.0 / 19));
}

TEST(Job, SharesAProgramAcrossRatesAndRowCounts) {
  const auto key = [](int rows, std::string_view options) {
    return makeJob(makeModel(), rows, options)->loader.step().key(makeModel().network);
  };
  EXPECT_EQ(key(1000, "{}"),
            key(3, R"({"classWeights": [1, 2, 3], "optimizer": {"type": "adam", "learningRate": 1}})"));
  EXPECT_NE(key(1000, "{}"), key(1000, R"({"clipNorm": 1})"));
  EXPECT_NE(key(1000, "{}"), key(1000, R"({"optimizer": {"type": "adam", "weightDecay": 1}})"));
  EXPECT_EQ(makeJob(makeModel(), 10, R"({"batchSize": 2000000000})")->loader.step().batch, 256);
}

TEST(Job, LearnsWithTheBatchAndShardsOfTheLastFit) {
  Model model = makeModel();
  Target target;
  target.maxBufferBytes = 160;
  const Job fit = makeJob(model, 23, R"({"batchSize": 4, "clipNorm": 1})", target).value();
  fit.adopt(model);
  Job learn = Job::create(Task::learn, model, Json::object()).value();
  const Json data = Json::object({{"x", tensorInfo({1, 3})}, {"y", tensorInfo({1})}});
  ASSERT_TRUE(learn.loader.supply(model.network, Role::main, data, target) && learn.stage(model));
  EXPECT_EQ(learn.loader.step().key(model.network), fit.loader.step().key(model.network) + ", correcting");
}

TEST(Job, DrawsNewKeysAtEveryStep) {
  const Json spec = json(R"({"input": [3], "loss": "crossEntropy", "layers": [{"type": "dropout", "rate": 0.5}]})");
  Model model{parseModelGraph(spec).value(), {.seed = 1}};
  std::set<std::vector<float>> seen;
  // A new type of optimiser counts its steps from zero again.
  for (const char* type : {"adam", "sgd"}) {
    Job job = makeJob(model, 5, cat(R"({"batchSize": 2, "epochs": 2, "optimizer": {"type": ")", type, "\"}}")).value();
    job.adopt(model);
    while (job.next() != Next::done) {
      seen.insert(job.plan(model, 0).keys);
      job.finish(model, {std::vector<float>(kLogColumns)});
    }
  }
  EXPECT_EQ(seen.size(), 12);
  EXPECT_TRUE(makeJob(makeModel(), 5, "{}")->plan(makeModel(), 0).keys.empty());
}

TEST(EpochIterator, PadsHeavyNetworksLittle) {
  ModelGraph network = makeModel().network;
  const auto batches = [&] {
    std::vector<int> sizes;
    for (const int rows : {1, 2, 17, 70, 10000}) sizes.push_back(inferenceBatch(network, rows));
    return sizes;
  };
  EXPECT_THAT(batches(), ElementsAre(1, 16, 16, 256, 256));
  network.layers[0].flops = 30'000'000;
  EXPECT_THAT(batches(), ElementsAre(1, 1, 4, 4, 32));
  network.widest = 1 << 21;
  EXPECT_THAT(batches(), ElementsAre(1, 1, 1, 1, 1));
}

TEST(Split, HoldsOutEachClassInProportion) {
  Random random(3, RandomUse::weights, 0);
  for (int trial = 0; trial < 200; ++trial) {
    const int rows = 2 + random.below(60);
    const double share = random.uniform();
    std::vector<int> labels(rows);
    for (int& label : labels) label = random.below(1 + random.below(6));
    const auto [kept, heldOut] = splitRows(rows, labels, share, trial);
    ASSERT_EQ(sizeOf(heldOut), std::clamp<int>(std::lround(share * rows), 1, rows - 1));
    std::set<int> all(kept.begin(), kept.end());
    all.insert(heldOut.begin(), heldOut.end());
    EXPECT_EQ(sizeOf(all), rows);
    EXPECT_EQ(sizeOf(kept) + sizeOf(heldOut), rows);
    for (const int label : labels) {
      const auto held = std::ranges::count_if(heldOut, [&](int row) { return labels[row] == label; });
      EXPECT_NEAR(held, 1.0 * std::ranges::count(labels, label) * sizeOf(heldOut) / rows, 1);
    }
  }
}

TEST(Tensors, FindsANonFiniteValueAnywhere) {
  using Limits = std::numeric_limits<float>;
  for (int position = 0; position < 21; ++position) {
    for (const float bad : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
      std::vector<float> values(21, -Limits::max());
      EXPECT_TRUE(checkFinite(bytesOf(values), 30, 3, "x", "invalidData"));
      values[position] = bad;
      EXPECT_THAT(problemOf(checkFinite(bytesOf(values), 30, 3, "x", "invalidData")),
                  HasSubstr(cat("x: row ", 10 + (position / 3), ", column ", position % 3, " is ", bad)));
    }
  }
}

}  // namespace
}  // namespace hg::test
