// A scan by its definition, its printed form, and its way through clipping. Random graphs check its gradient.
#include "graph/scan.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "base/text.h"
#include "graph/clipping.h"
#include "graph/evaluate.h"
#include "graph/gradients.h"
#include "graph/ops.h"

namespace hg {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

/// Reads the digits of x as a number, and gives it after each digit.
void readDigits(Graph& graph, int steps, bool reversed) {
  const Scan scan = beginScan(graph, steps, reversed);
  const Value number = scanState(scan, constant(graph, 0));
  const Value next = (number * 10.0) + scanInput(scan, graph.input({"x", {steps}}), 0);
  graph.output("last", scanCarry(scan, number, next));
  graph.output("all", scanOutput(scan, next, 0));
}

TEST(Scan, StacksItsStepsByPositionInEitherDirection) {
  for (const bool reversed : {false, true}) {
    Graph graph;
    readDigits(graph, 3, reversed);
    Arrays arrays = {{"x", {1, 2, 3}}};
    evaluate(graph, arrays);
    EXPECT_THAT(arrays["all"], reversed ? ElementsAre(321, 32, 3) : ElementsAre(1, 12, 123));
    EXPECT_THAT(arrays["last"], ElementsAre(reversed ? 321 : 123));
  }
}

TEST(Scan, HasOneBodyForAnyLength) {
  Graph brief;
  Graph lengthy;
  readDigits(brief, 2, true);
  readDigits(lengthy, 2000, true);
  EXPECT_EQ(brief.size(), lengthy.size());
  EXPECT_THAT(lengthy.print(), HasSubstr("scan of 2000 steps, reversed:\n  %1 [] = scanState %0\n"));
}

TEST(Scan, ShowsWhereExamplesMeetOnlyFromTheSecondStepOn) {
  Graph graph;
  const Value x = graph.input({"x", {3, 4, 2}});
  const Scan scan = beginScan(graph, 4);
  const Value state = scanState(scan, constant(graph, 0, {3, 2}));
  const Value last = scanCarry(scan, state, reduceMax(state, {0}, true) + scanInput(scan, x, 1));
  EXPECT_EQ(ExampleFlow(std::array{x}).holding(last), Holding::mixed);
}

/// A recurrence over examples, which also reads a state that depends on a weight alone. Gives each example's loss.
Value losses(Value x, std::span<const Value> weights) {
  const Scan scan = beginScan(*x.graph(), x.size(1));
  const Value state = scanState(scan, constant(*x.graph(), 0, {x.size(0), 4}));
  const Value drift = scanState(scan, weights[1]);
  const Value next = tanh(matmul(state, weights[0]) + scanInput(scan, x, 1) + drift);
  scanCarry(scan, state, next);
  scanCarry(scan, drift, tanh(drift) * 0.9);
  return reduceSum(scanOutput(scan, next * next, 1), {1, 2});
}

TEST(Scan, IsClippedAsEachExampleWouldBeAlone) {
  constexpr int kBatch = 3;
  constexpr double kMaxNorm = 0.5;
  // The first takes the norms from the product's operands, and the second from each example's gradient.
  for (const int steps : {2, 9}) {
    Graph graph;
    const Value x = graph.input({"x", {kBatch, steps, 4}});
    const std::array weights{graph.input({"w", {4, 4}}), graph.input({"d", {4}})};
    const Value each = losses(x, weights);
    ExampleFlow flow(std::array{x});
    const ClippedSums clipped = clippedGradients(flow, sumAll(each), weights, constant(graph, kMaxNorm));
    std::array expected{constant(graph, 0), constant(graph, 0)};
    for (int example = 0; example < kBatch; example++) {
      const std::vector<Value> own = gradients(pick(each, 0, example), weights);
      const Value norm = sqrt(sumAll(own[0] * own[0]) + sumAll(own[1] * own[1]));
      for (int i = 0; i < 2; i++) expected[i] = expected[i] + (own[i] * min(kMaxNorm / norm, 1.0));
    }
    Arrays arrays;
    for (const Source& source : graph.sources()) {
      for (int i = 0; i < elementCount(source.shape); i++) arrays[source.name].push_back(std::sin(1 + (i * i)));
    }
    for (int i = 0; i < 2; i++) {
      graph.output(cat("clipped", i), clipped.sums[i]);
      graph.output(cat("expected", i), expected[i]);
    }
    evaluate(graph, arrays);
    for (int i = 0; i < 2; i++) {
      EXPECT_THAT(arrays[cat("clipped", i)], Pointwise(DoubleNear(1e-5), arrays[cat("expected", i)]));
    }
  }
}

}  // namespace
}  // namespace hg
