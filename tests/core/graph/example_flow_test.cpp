// No layer or loss but batch norm can mix examples yet, so the ways that one could are built here by hand.
#include "graph/example_flow.h"

#include <gtest/gtest.h>

#include <array>

#include "graph/ops.h"

namespace hg {
namespace {

constexpr int kExamples = 3;

TEST(ExampleFlow, FindsEveryWayInWhichExamplesMeet) {
  Graph graph;
  const Value x = graph.input({"x", {kExamples, kExamples}});
  const Value w = graph.input({"w", {kExamples, kExamples}});
  ExampleFlow flow(std::array{x});
  const std::vector<Window> alongBatch{{.axis = 0, .positions = kExamples, .taps = 2}};
  for (const Value mixed :
       {permute(x, {1, 0}), reshape(x, {1, 9}), slice(x, x.shape(), {{2, -1}, {}}), pad(x, {6, 3}, {{}, {}}),
        pick(x, 0, 1), concat(std::array{x, w}, 0), unfold(x, alongBatch), gather(x, w), reduceMax(x, {0}),
        argmax(x, {0}), x - reduceSum(x, {0}), exp(reduceSum(x, {0})), matmul(w, x), contract("nk,mk->nm", x, x),
        contract("nk,km->mn", x, w), sumAll(x) * sumAll(x), 1 / sumAll(x)}) {
    EXPECT_EQ(flow.holding(mixed), Holding::mixed) << "node " << indexOf(mixed.id());
  }
}

TEST(ExampleFlow, FollowsExamplesUntilTheirSum) {
  Graph graph;
  const Value x = graph.input({"x", {kExamples, 2, 4}});
  const Value w = graph.input({"w", {4, 5}});
  ExampleFlow flow(std::array{x});
  const Value rows = reshape(tanh(matmul(x, w)), {kExamples * 2, 5});
  const Value centred = rows - reduceMax(rows, {1}, true);
  EXPECT_EQ(flow.holding(w * w), Holding::none);
  EXPECT_FALSE(flow.firstMeeting(centred));
  const Value sum = reduceSum(centred, {0});
  const Value scaled = sum * w;
  EXPECT_EQ(flow.firstMeeting(scaled), sum);
  EXPECT_EQ(flow.terms(scaled).shape(), (Shape{kExamples, 4, 5}));
}

}  // namespace
}  // namespace hg
