// What the rewrites and the blocks save, counted in a program. tests/backends checks that their numbers are right.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "compile/compile.h"
#include "graph/gradients.h"
#include "graph/ops.h"
#include "graph/scan.h"

namespace hg {
namespace {

using ::testing::Each;
using ::testing::Field;

constexpr Target kWasm{};
constexpr Target kGpu{.backend = Backend::webgpu, .maxInputs = 8};

/// The multiplications of the products in a step that gives y and its gradients, over those of y's own definition.
double multiplications(Value y, const std::array<Value, 2>& inputs, int64_t nominal, const Target& target) {
  Graph& graph = *y.graph();
  const std::vector<Value> slopes = gradients(sumAll(tanh(y)), inputs);
  graph.output("dx", slopes[0]);
  graph.output("dw", slopes[1]);
  const Compiled compiled = compile(graph, target).value();
  int64_t total = 0;
  for (const Program::Call& call : compiled.program.calls) {
    const Kernel& kernel = compiled.lowered[call.kernel].kernel;
    if (kernel.reductions.empty() || kernel.reductions[0].factors.size() != 2) continue;
    int64_t count = sizeOf(kernel.reductions);
    for (const auto* axes : {&kernel.axes, &kernel.reducedAxes}) {
      for (const Axis& axis : *axes) count *= axis.size;
    }
    total += count;
  }
  return static_cast<double>(total) / static_cast<double>(3 * nominal);
}

double ofConvolution(int channels, int taps, int stride, const Target& target) {
  Graph graph;
  const std::array inputs{graph.input({"x", {8, 24, 24, channels}}), graph.input({"w", {taps, taps, channels, 32}})};
  const int side = 24 / stride;
  const Value windows = unfold(inputs[0], {{1, side, taps, stride, 1, -1}, {2, side, taps, stride, 1, -1}});
  const Value y = contract("nhwcyx,yxco->nhwo", windows, inputs[1]);
  return multiplications(y, inputs, elementCount(windows.shape()) * 32, target);
}

TEST(Rewrites, TakeAQuarterOfTheMultiplicationsOfA3x3ConvolutionAndItsGradients) {
  EXPECT_DOUBLE_EQ(ofConvolution(32, 3, 1, kWasm), 0.25);
  EXPECT_DOUBLE_EQ(ofConvolution(32, 5, 1, kWasm), 0.36);
}

TEST(Rewrites, LeaveAConvolutionWhereWinogradWouldLose) {
  EXPECT_DOUBLE_EQ(ofConvolution(3, 3, 1, kWasm), 1);
  EXPECT_DOUBLE_EQ(ofConvolution(32, 3, 1, kGpu), 1);
}

TEST(Rewrites, MultiplyNoZerosBetweenStrides) {
  for (const Target& target : {kWasm, kGpu, Target{.backend = Backend::webgl2, .maxInputs = 16}}) {
    EXPECT_DOUBLE_EQ(ofConvolution(32, 3, 2, target), 1);
    EXPECT_DOUBLE_EQ(ofConvolution(32, 4, 4, target), 1);

    Graph graph;
    const std::array inputs{graph.input({"x", {8, 64, 32}}), graph.input({"w", {4, 32, 48}})};
    const Value windows = contract("nwo,xoc->nwcx", inputs[0], inputs[1]);
    const Value transposed = fold(windows, {8, 128, 48}, {{1, 64, 4, 2, 1, -1}});
    EXPECT_DOUBLE_EQ(multiplications(transposed, inputs, elementCount(windows.shape()) * 32, target), 1);
  }
}

TEST(Blocks, KeepNoScoresOfALongAttention) {
  Graph graph;
  const Shape shape{16, 512, 2, 16};
  const std::array parts{graph.input({"q", shape}), graph.input({"k", shape}), graph.input({"v", shape})};
  const Value powers = exp(contract("nqhd,nkhd->nhqk", parts[0], parts[1]));
  const Value y = contract("nhqk,nkhd->nqhd", powers, parts[2]);
  // The mean over the batch comes between the two passes.
  const std::vector<Value> slopes = gradients(sumAll(tanh(y - reduceSum(y, {0}, true))), parts);
  for (int i = 0; i < 3; i++) graph.output(cat("slope", i), slopes[i]);
  const Program program = compile(graph, kWasm).value().program;
  EXPECT_LT(program.arenaBytes + program.scratchBytes, elementCount(powers.shape()) * 4 / 2);
}

/// The temporaries of a step of convolutions on one large image, in multiples of what a layer gives.
double imagesHeld(int layers, int side, int taps) {
  Graph graph;
  Value x = graph.input({"x", {1, side, side, 16}});
  std::vector<Value> weights;
  for (int layer = 0; layer < layers; layer++) {
    weights.push_back(graph.input({cat("w", layer), {taps, taps, 16, 16}}));
    const Value windows = unfold(x, {{1, side, taps, 1, 1, -taps / 2}, {2, side, taps, 1, 1, -taps / 2}});
    x = tanh(contract("nhwcyx,yxco->nhwo", windows, weights.back()));
  }
  const std::vector<Value> slopes = gradients(sumAll(x), weights);
  for (int layer = 0; layer < layers; layer++) graph.output(cat("slope", layer), slopes[layer]);
  const Program program = compile(graph, kWasm).value().program;
  return static_cast<double>(program.arenaBytes + program.scratchBytes) / (64.0 * side * side);
}

TEST(Rewrites, KeepNoTilesOfALargeImageForTheBackwardPass) {
  // Each layer's tiles would be 2.25 more, and those of a 5x5 filter 9.
  EXPECT_LT(imagesHeld(3, 512, 3) - imagesHeld(2, 512, 3), 2);
  EXPECT_LT(imagesHeld(1, 512, 5), 9);
}

TEST(Blocks, GiveEachThreadItsOwnRowsOfARecurrence) {
  Graph graph;
  const std::array weight{graph.input({"w", {64, 64}})};
  const Scan scan = beginScan(graph, 50);
  const Value state = scanState(scan, graph.input({"h", {32, 64}}));
  const Value next = tanh(matmul(state, weight[0]) + scanInput(scan, graph.input({"x", {32, 50, 64}}), 1));
  graph.output("dw", gradients(sumAll(scanCarry(scan, state, next)), weight)[0]);
  std::vector<Program::Loop> loops = compile(graph, {.threads = 4}).value().program.loops;
  std::erase_if(loops, [](const Program::Loop& loop) { return loop.trips == 1; });
  ASSERT_EQ(loops.size(), 2);
  EXPECT_THAT(loops, Each(Field(&Program::Loop::blocks, 4)));
}

TEST(Blocks, DoNotCutALoopInWhichRowsMix) {
  Graph graph;
  const Scan scan = beginScan(graph, 50);
  const Value state = scanState(scan, graph.input({"h", {64, 64}}));
  graph.output("last", scanCarry(scan, state, tanh(matmul(state, state))));
  EXPECT_THAT(compile(graph, {.threads = 4}).value().program.loops, Each(Field(&Program::Loop::blocks, 1)));
}

}  // namespace
}  // namespace hg
