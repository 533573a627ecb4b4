// The oracle against values worked out by definition.
#include "graph/evaluate.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "graph/ops.h"

namespace hg {
namespace {

using ::testing::ElementsAre;

/// A function of [[1, 2, 3], [4, 5, 6]].
template <class Function>
std::vector<double> of(Function function) {
  Graph graph;
  graph.output("y", function(graph.input({"x", {2, 3}})));
  Arrays arrays = {{"x", {1, 2, 3, 4, 5, 6}}};
  evaluate(graph, arrays);
  return arrays["y"];
}

TEST(Evaluate, Rearranges) {
  EXPECT_THAT(of([](Value x) { return permute(x, {1, 0}); }), ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_THAT(of([](Value x) { return slice(x, {1, 2}, {{1, 1}, {2, -2}}); }), ElementsAre(6, 4));
  EXPECT_THAT(of([](Value x) { return pad(pick(x, 1, 2), {5}, {{1, 2}}, 9); }), ElementsAre(9, 3, 9, 6, 9));
  EXPECT_THAT(of([](Value x) { return concat(std::array{x, slice(x, 1, 0, 1)}, 1); }),
              ElementsAre(1, 2, 3, 1, 4, 5, 6, 4));
  EXPECT_THAT(of([](Value x) { return gather(pick(x, 0, 1), x - 2.0); }), ElementsAre(4, 4, 5, 6, 6, 6));
}

TEST(Evaluate, SlidesWindowsAndFoldsThemBack) {
  const std::vector<Window> windows = {{.axis = 0, .positions = 3, .taps = 2, .offset = -1}};
  EXPECT_THAT(of([&](Value x) { return unfold(pick(x, 0, 0), windows, 7); }), ElementsAre(7, 1, 1, 2, 2, 3));
  EXPECT_THAT(of([&](Value x) { return fold(reshape(x, {3, 2}), {3}, windows); }), ElementsAre(5, 9, 6));
}

TEST(Evaluate, Reduces) {
  EXPECT_THAT(of([](Value x) { return reduceSum(x, {0}); }), ElementsAre(5, 7, 9));
  EXPECT_THAT(of([](Value x) { return reduceMax(-x, {1}); }), ElementsAre(-1, -4));
  EXPECT_THAT(of([](Value x) { return argmax(min(x, 5.0), {0, 1}); }), ElementsAre(4));
  EXPECT_THAT(of([](Value x) { return contract("ik,jk->ij", x, x); }), ElementsAre(14, 32, 32, 77));
}

}  // namespace
}  // namespace hg
