// The statistics of the device's random numbers, and of the layers that draw them. Seeds are fixed, and bounds are
// about five standard deviations.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "graph/evaluate.h"
#include "model/noise.h"
#include "specs.h"

namespace hg::test {
namespace {

using Numbers = std::vector<double>;

Numbers valuesOf(Value value, int step, Arrays arrays = {}) {
  const auto keys = randomKeys(1, step);
  arrays["keys"].assign(keys.begin(), keys.end());
  value.graph()->output("y", value);
  evaluate(*value.graph(), arrays);
  return arrays["y"];
}

Numbers draw(const Shape& shape, int step, int stream) {
  Graph graph;
  return valuesOf(uniformNoise(graph.input({"keys", {kRandomKeys}}), stream, shape), step);
}

/// The layers' outputs for `rows` copies of one example.
Numbers outputs(const Shape& input, std::string_view layers, const Numbers& example, int rows, bool training = true) {
  Graph graph;
  Shape shape = input;
  shape.insert(shape.begin(), rows);
  Arrays arrays;
  for (int row = 0; row < rows; ++row) arrays["x"].insert(arrays["x"].end(), example.begin(), example.end());
  const Pass pass{.training = training, .keys = graph.input({"keys", {kRandomKeys}})};
  return valuesOf(forward(networkOf(cat(input), layers).value(), {{graph.input({"x", shape})}}, pass).outputs[0].value,
                  0, arrays);
}

/// Pearson's test that the pairs (a[i], b[i + lag]) fill an 8 by 8 grid evenly, which needs both to be uniform too.
void expectIndependent(const Numbers& a, const Numbers& b, size_t lag = 0) {
  Numbers counts(64);
  const size_t pairs = a.size() - lag;
  for (size_t i = 0; i < pairs; ++i) ++counts.at((static_cast<int>(a[i] * 8) * 8) + static_cast<int>(b[i + lag] * 8));
  const double expected = static_cast<double>(pairs) / 64;
  double chiSquare = 0;
  for (const double count : counts) chiSquare += (count - expected) * (count - expected) / expected;
  EXPECT_LT(chiSquare, 135) << "at lag " << lag;
  EXPECT_GT(chiSquare, 20) << "at lag " << lag;
}

template <class Function>
double meanOf(const Numbers& values, Function function) {
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), function) / sizeOf(values);
}

/// Expects the examples among `values` to be those of `cases`, each about as often.
void expectEvenly(const Numbers& values, const std::vector<Numbers>& cases) {
  std::map<Numbers, int> counts;
  const int size = sizeOf(cases[0]);
  for (auto at = values.begin(); at != values.end(); at += size) ++counts[{at, at + size}];
  EXPECT_EQ(counts.size(), cases.size());
  const double expected = static_cast<double>(values.size()) / size / sizeOf(cases);
  for (const Numbers& example : cases) EXPECT_NEAR(counts[example], expected, 5 * std::sqrt(expected));
}

TEST(Noise, IsIndependentAcrossElementsRowsStreamsAndSteps) {
  const Shape shape{3, 2, 4096};
  const Numbers first = draw(shape, 0, 0);
  for (const int lag : {1, 2, 3, 64, 1024, 2048, 4096, 8191, 8192, 8193}) expectIndependent(first, first, lag);
  expectIndependent(first, draw(shape, 0, 1));
  expectIndependent(first, draw(shape, 1, 0));
}

TEST(Noise, IsIndependentDownALongBatch) {
  const Numbers values = draw({12288}, 2, 0);
  for (const int lag : {1, 2, 4096}) expectIndependent(values, values, lag);
}

TEST(Noise, HasGoodLowBitsAndIsExactInFloat32) {
  const Numbers values = draw({8, 1024}, 3, 0);
  Numbers low;
  for (const double value : values) {
    ASSERT_EQ(std::fmod(value, 0x1p-24), 0);
    low.push_back(std::fmod(value * 0x1p21, 1));
  }
  expectIndependent(values, low);
  expectIndependent(low, low, 1);
}

TEST(Dropout, DropsAtItsRateAndKeepsTheMean) {
  const Numbers y = outputs({100}, R"({"type": "dropout", "rate": 0.2})", Numbers(100, 1), 100);
  EXPECT_NEAR(meanOf(y, [](double v) { return v == 0; }), 0.2, 0.02);
  EXPECT_TRUE(std::ranges::all_of(y, [](double v) { return v == 0 || v == 1.25; }));
}

TEST(Dropout, DrawsApartInEachLayer) {
  const char* twice = R"({"type": "dropout", "rate": 0.5}, {"type": "dropout", "rate": 0.5})";
  EXPECT_NEAR(meanOf(outputs({50}, twice, Numbers(50, 1), 100), [](double v) { return v == 4; }), 0.25, 0.03);
}

TEST(Augmentation, ShiftsEachAxisEvenlyAndFillsWithZeros) {
  expectEvenly(outputs({3, 1}, R"({"type": "randomShift", "max": 2})", {1, 2, 3}, 1000),
               {{0, 0, 1}, {0, 1, 2}, {1, 2, 3}, {2, 3, 0}, {3, 0, 0}});
  // clang-format off
  expectEvenly(outputs({2, 2, 1}, R"({"type": "randomShift", "max": 1})", {1, 2, 3, 4}, 1800),
               {{0, 0, 0, 1}, {0, 0, 1, 2}, {0, 0, 2, 0}, {0, 1, 0, 3}, {1, 2, 3, 4},
                {2, 0, 4, 0}, {0, 3, 0, 0}, {3, 4, 0, 0}, {4, 0, 0, 0}});
  // clang-format on
}

TEST(Augmentation, FlipsHalfOfTheExamples) {
  const auto flipped = [](const char* options) {
    return outputs({2, 2, 1}, cat(R"({"type": "randomFlip")", options, "}"), {1, 2, 3, 4}, 800);
  };
  expectEvenly(flipped(""), {{1, 2, 3, 4}, {2, 1, 4, 3}});
  expectEvenly(flipped(R"(, "direction": "vertical")"), {{1, 2, 3, 4}, {3, 4, 1, 2}});
  expectEvenly(flipped(R"(, "direction": "both")"), {{1, 2, 3, 4}, {2, 1, 4, 3}, {3, 4, 1, 2}, {4, 3, 2, 1}});
}

TEST(Augmentation, BrightensAWholeExampleByOneAmount) {
  const Numbers y = outputs({2}, R"({"type": "randomBrightness", "max": 0.5})", {0, 0}, 4000);
  for (size_t i = 0; i < y.size(); i += 2) ASSERT_TRUE(y[i] == y[i + 1] && std::abs(y[i]) <= 0.5);
  EXPECT_NEAR(meanOf(y, [](double v) { return v; }), 0, 0.023);
  EXPECT_NEAR(meanOf(y, [](double v) { return v * v; }), 1.0 / 12, 0.006);
}

TEST(Augmentation, AddsNormalNoise) {
  Numbers quantiles = outputs({100}, R"({"type": "randomNoise", "stddev": 2})", Numbers(100, 0), 100);
  EXPECT_NEAR(meanOf(quantiles, [](double v) { return v * v; }), 4, 0.28);
  for (double& value : quantiles) value = std::erfc(-value / 2 / std::sqrt(2)) / 2;
  expectIndependent(quantiles, quantiles, 1);
}

TEST(Augmentation, ChangesNothingOutsideTraining) {
  const char* all = R"({"type": "randomShift", "max": 1}, {"type": "randomFlip"}, {"type": "dropout", "rate": 0.5},
                       {"type": "randomBrightness", "max": 1}, {"type": "randomNoise", "stddev": 1})";
  expectEvenly(outputs({2, 2, 1}, all, {1, 2, 3, 4}, 20, false), {{1, 2, 3, 4}});
}

}  // namespace
}  // namespace hg::test
