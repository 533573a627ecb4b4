// The table of gradients against finite differences, and its conventions where a function has a corner.
#include "graph/gradients.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <set>

#include "graph/evaluate.h"
#include "graph/ops.h"
#include "support/random_graph.h"

namespace hg {
namespace {

using ::testing::ElementsAre;

TEST(Gradients, AgreeWithFiniteDifferences) {
  constexpr double kStep = 1e-7;
  std::set<Op> seen;
  for (int trial = 1; trial <= 165; trial++) {
    const int seed = trial <= 150 ? trial : testing::kFirstScanSeed + trial;
    Graph graph;
    const testing::RandomGraph random = testing::randomGraph(graph, seed, false);
    const auto lossWith = [&](const std::string& name, size_t element, double change) {
      Arrays arrays = random.arrays;
      arrays[name][element] += change;
      evaluate(graph, arrays);
      return arrays["loss"][0];
    };
    Graph twin;
    testing::addUpdates(twin, testing::randomGraph(twin, seed, false));
    Arrays exact = random.arrays;
    evaluate(twin, exact);
    for (const Value weight : random.weights) {
      const std::string name = graph.sources()[weight.node().ints[0]].name;
      const std::vector<double>& scaled = exact[name + ".gradient"];
      for (const size_t element : {size_t{0}, scaled.size() / 2, scaled.size() - 1}) {
        const double estimate = (lossWith(name, element, kStep) - lossWith(name, element, -kStep)) / (2 * kStep);
        ASSERT_NEAR(scaled[element] / 8, estimate, 1e-6) << "seed " << seed << ", " << name << "\n" << graph.print();
      }
    }
    for (int id = 0; id < graph.size(); id++) seen.insert(graph[NodeId{id}].op);
  }
  EXPECT_EQ(seen.size(), static_cast<size_t>(Op::contract) + 1) << "the seeds leave out a primitive";
}

template <class Function>
std::vector<double> slopesAt(const std::vector<double>& x, Function function) {
  Graph graph;
  const std::array input = {graph.input({"x", {sizeOf(x)}})};
  graph.output("slopes", gradients(sumAll(function(input[0])), input)[0]);
  Arrays arrays = {{"x", x}};
  evaluate(graph, arrays);
  return arrays["slopes"];
}

TEST(Gradients, AreZeroAtTheCornersOfReluAndAbs) {
  EXPECT_THAT(slopesAt({-1, 0, 2}, [](Value x) { return max(x, 0.0); }), ElementsAre(0, 0, 1));
  EXPECT_THAT(slopesAt({-1, 0, 2}, [](Value x) { return abs(x); }), ElementsAre(-1, 0, 1));
}

TEST(Gradients, GoToTheFirstOfEqualMaxima) {
  EXPECT_THAT(slopesAt({1, 3, 3}, [](Value x) { return reduceMax(x, {0}); }), ElementsAre(0, 1, 0));
}

TEST(Gradients, StopWhereTold) {
  EXPECT_THAT(slopesAt({2, 3}, [](Value x) { return x * stopGradient(x); }), ElementsAre(2, 3));
  EXPECT_THAT(slopesAt({2, 3}, [](Value x) { return stopGradient(x); }), ElementsAre(0, 0));
}

TEST(Gradients, AddUpOverlappingSlices) {
  const auto overlapping = [](Value x) { return slice(x, 0, 0, 3) + (slice(x, 0, 1, 3) * 2.0) + pick(x, 0, 1); };
  EXPECT_THAT(slopesAt({0, 0, 0, 0, 0}, overlapping), ElementsAre(1, 6, 3, 2, 0));
}

}  // namespace
}  // namespace hg
