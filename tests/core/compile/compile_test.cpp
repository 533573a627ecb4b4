// What a program looks like. Whether it computes the right numbers is for tests/backends, which can run it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>

#include "emit/emit.h"
#include "graph/gradients.h"
#include "graph/ops.h"
#include "graph/scan.h"
#include "support/random_graph.h"

namespace hg {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::Le;

constexpr Target kWasm{};
constexpr Target kWebgl{.backend = Backend::webgl2, .maxInputs = 16, .maxOutputs = 4};
constexpr Target kNarrowWebgl{.backend = Backend::webgl1, .maxInputs = 8, .maxOutputs = 1, .maxTextureSize = 512};

TEST(Compile, FusesBiasAndActivationIntoTheProduct) {
  Graph graph;
  graph.output("y", tanh(matmul(graph.input({"x", {7, 9}}), graph.input({"w", {9, 5}})) + graph.input({"b", {5}})));
  for (const Target& target : {kWasm, kWebgl, kNarrowWebgl}) EXPECT_EQ(buildProgram(graph, target)->calls.size(), 1);
}

TEST(Compile, UpdatesAWeightAndItsMomentsInTheKernelOfTheirGradient) {
  Graph graph;
  const Value g = contract("bi,bo->io", graph.input({"x", {8, 9}}), graph.input({"dy", {8, 5}}));
  const Value m = (graph.input({"m", {9, 5}}) * 0.9) + g;
  const Value v = (graph.input({"v", {9, 5}}) * 0.99) + (g * g);
  graph.output("m", m);
  graph.output("v", v);
  graph.output("w", graph.input({"w", {9, 5}}) - (m / sqrt(v)));
  EXPECT_EQ(buildProgram(graph, kWasm)->calls.size(), 1);
  EXPECT_EQ(buildProgram(graph, kWasm)->arenaBytes, 0);
  EXPECT_EQ(buildProgram(graph, kNarrowWebgl)->calls.size(), 4);
}

TEST(Compile, TilesAProductOnARealGpuOnlyWhenEnoughInvocationsAreLeft) {
  const auto invocations = [](int side) {
    Graph graph;
    graph.output("y", matmul(graph.input({"x", {side, 64}}), graph.input({"w", {64, side}})));
    return buildProgram(graph, {.backend = Backend::webgpu, .maxInputs = 8, .maxOutputs = 4})->kernels[0].workItems;
  };
  EXPECT_EQ(invocations(64), 64 * 64 / kLanes);
  EXPECT_EQ(invocations(1024), 1024 * 1024 / kLanes / 8);
}

TEST(Compile, StoresNoWindowsOfAConvolutionOrItsGradients) {
  Graph graph;
  const std::array inputs = {graph.input({"x", {2, 16, 16, 8}}), graph.input({"w", {5, 5, 8, 8}})};
  const Value windows = unfold(inputs[0], {{1, 16, 5, 1, 1, -2}, {2, 16, 5, 1, 1, -2}});
  const std::vector<Value> slopes = gradients(sumAll(tanh(contract("nhwcyx,yxco->nhwo", windows, inputs[1]))), inputs);
  graph.output("dx", slopes[0]);
  graph.output("dw", slopes[1]);
  const Program program = *buildProgram(graph, kWasm);
  for (const Program::Buffer& buffer : program.buffers) EXPECT_LE(buffer.layout.groups() * kLanes, 2 * 20 * 20 * 8);
}

TEST(Compile, StoresNoOneHotRowsForTheGradientOfALargeTable) {
  Graph graph;
  const std::array table = {graph.input({"table", {20000, 8}})};
  graph.output("slope", gradients(sumAll(tanh(gather(table[0], graph.input({"ids", {32, 100}})))), table)[0]);
  for (const Target& target : {kWasm, kWebgl}) {
    const Program program = buildProgram(graph, target).value();
    for (const Program::Buffer& buffer : program.buffers) EXPECT_LE(buffer.layout.groups() * kLanes, 1 << 21);
  }
}

Program compileRecurrence(int steps, const Target& target) {
  Graph graph;
  const std::array weight = {graph.input({"w", {64, 64}})};
  const Scan scan = beginScan(graph, steps);
  const Value state = scanState(scan, graph.input({"h", {8, 64}}));
  const Value next = tanh(matmul(state, weight[0]) + scanInput(scan, graph.input({"x", {8, steps, 64}}), 1));
  graph.output("dw", gradients(sumAll(scanCarry(scan, state, next)), weight)[0]);
  return buildProgram(graph, target).value();
}

TEST(Compile, ListsTheBodyOfAScanOnce) {
  for (const Target& target : {kWasm, kWebgl, Target{.backend = Backend::webgpu, .maxInputs = 8}}) {
    const Program brief = compileRecurrence(256, target);
    Program lengthy = compileRecurrence(2048, target);
    // A run of blocks is listed as a loop of one trip.
    std::erase_if(lengthy.loops, [](const Program::Loop& loop) { return loop.trips == 1; });
    // A longer sum may take one more pass.
    EXPECT_LE(lengthy.calls.size(), brief.calls.size() + 1);
    EXPECT_LE(lengthy.kernels.size(), 14);
    ASSERT_EQ(lengthy.loops.size(), 2);
    EXPECT_EQ(lengthy.loops[0].trips, 2048);
    EXPECT_EQ(lengthy.loops[1].firstTime, 2047);
    for (const Program::Loop& loop : lengthy.loops) {
      for (int call = loop.firstCall; call < loop.endCall; call++) {
        EXPECT_LT(lengthy.kernels[lengthy.calls[call].kernel].bytes, 64 * 64 * 4 * 2);
      }
    }
  }
}

/// The calls of one step of a GRU, in the forward loop and in the backward loop.
std::vector<int> callsOfAGatedStep(const Target& target) {
  Graph graph;
  const std::array weight = {graph.input({"w", {64, 3, 64}})};
  const Scan scan = beginScan(graph, 12);
  const Value state = scanState(scan, graph.input({"h", {32, 64}}));
  const Value x = scanInput(scan, graph.input({"x", {32, 12, 3, 64}}), 1);
  const Value sum = contract("nh,hgu->ngu", state, weight[0]) + graph.input({"b", {3, 64}});
  const auto gate = [&](int which) { return sigmoid(pick(x, 1, which) + pick(sum, 1, which)); };
  const Value fresh = tanh(pick(x, 1, 2) + (gate(0) * pick(sum, 1, 2)));
  graph.output("dw", gradients(sumAll(scanCarry(scan, state, fresh + (gate(1) * (state - fresh)))), weight)[0]);
  const Program program = buildProgram(graph, target).value();
  std::vector<int> calls;
  for (const Program::Loop& loop : program.loops) calls.push_back(loop.endCall - loop.firstCall);
  return calls;
}

TEST(Compile, SavesTheGatesOfAScanInTheDrawThatSavesItsState) {
  for (const Backend backend : {Backend::webgl1, Backend::webgl2}) {
    for (const bool software : {false, true}) {
      EXPECT_THAT(callsOfAGatedStep({.backend = backend, .maxInputs = 16, .software = software}), ElementsAre(3, 3));
    }
  }
  EXPECT_THAT(callsOfAGatedStep(kWebgl), ElementsAre(Le(4), 3));
}

TEST(Compile, StartsALoopAtEachShardOfAStack) {
  const Program program =
      compileRecurrence(100, {.backend = Backend::webgpu, .maxInputs = 16, .maxBufferBytes = 1 << 16});
  std::vector<int> forward;
  for (const Program::Loop& loop : program.loops) {
    if (loop.direction > 0) forward.push_back(loop.firstTime);
  }
  EXPECT_THAT(forward, ElementsAre(0, 25, 50, 75));
}

TEST(Compile, HandsAGpuALongLoopInParts) {
  const Target target{.backend = Backend::webgpu, .maxInputs = 8, .maxWork = 1 << 22};
  const Program program = compileRecurrence(2048, target);
  for (const Program::Loop& loop : program.loops) {
    int64_t flops = 0;
    for (int call = loop.firstCall; call < loop.endCall; call++)
      flops += program.kernels[program.calls[call].kernel].flops;
    EXPECT_TRUE(loop.flushesFirst || &loop == program.loops.data());
    EXPECT_THAT(flops * loop.tripsPerFlush, AllOf(Le(target.maxWork), Gt(target.maxWork / 4)));
  }
}

TEST(Compile, ReusesTheRoomOfDeadTemporaries) {
  Graph graph;
  Value x = graph.input({"x", {16, 16}});
  for (int i = 0; i < 10; i++) x = matmul(x, graph.input({"w", {16, 16}}));
  graph.output("y", x);
  EXPECT_LT(buildProgram(graph, kWasm)->arenaBytes, 3 * 16 * 16 * 4);
  EXPECT_EQ(buildProgram(graph, kWebgl)->buffers.size(), 3 + 2);
}

TEST(Compile, NamesWhatDoesNotFit) {
  Graph graph;
  graph.output("y", graph.input({"huge", {20000, 20000}}) + 1.0);
  const Result<Program> program = buildProgram(graph, kNarrowWebgl);
  ASSERT_FALSE(program);
  EXPECT_EQ(program.error().code(), "tooLarge");
  EXPECT_THAT(program.error().message(), HasSubstr("huge of shape [20000, 20000]"));
}

TEST(Compile, UpdatesATensorAboveTheTextureLimitShardByShard) {
  Graph graph;
  graph.output("w", graph.input({"w", {4000, 4000}}) + 1.0);
  const Program program = buildProgram(graph, kNarrowWebgl).value();
  EXPECT_EQ(program.calls.size(), 16);
  for (const Program::Call& call : program.calls) EXPECT_EQ(call.inputs, call.outputs);
  for (const Program::Buffer& buffer : program.buffers)
    EXPECT_LE(std::max(buffer.layout.width, buffer.layout.height), 512);
}

TEST(Compile, RefusesAKernelThatReadsMoreShardsThanItCanBind) {
  Graph graph;
  graph.output("y", matmul(graph.input({"x", {4, 4000}}), graph.input({"w", {4000, 4000}})));
  const Result<Program> program = buildProgram(graph, kNarrowWebgl);
  ASSERT_FALSE(program);
  EXPECT_EQ(program.error().code(), "tooLarge");
  EXPECT_THAT(program.error().message(), HasSubstr("but it can reach 8"));
}

TEST(Compile, HandsAGpuBoundedWorkAtATime) {
  Graph graph;
  graph.output("y", matmul(graph.input({"x", {4096, 4096}}), graph.input({"w", {4096, 4096}})));
  for (const Target& target : {kWebgl, Target{.backend = Backend::webgpu}}) {
    const Program program = buildProgram(graph, target).value();
    int64_t queued = 0;
    int64_t total = 0;
    for (const Program::Call& call : program.calls) {
      const Program::Kernel& kernel = program.kernels[call.kernel];
      if (call.flushesFirst) queued = 0;
      queued += kernel.flops / kernel.slices;
      total += kernel.flops;
      EXPECT_LE(queued, target.maxWork);
    }
    EXPECT_GT(total, 30 * target.maxWork);
  }
}

TEST(Compile, KeepsRandomGraphsWithinTheTargetsLimits) {
  for (int seed = 1; seed <= 30; seed++) {
    Graph graph;
    testing::addUpdates(graph, testing::randomGraph(graph, seed, true));
    for (const Target& target : {kWasm, kWebgl, kNarrowWebgl}) {
      const Result<Program> program = buildProgram(graph, target);
      ASSERT_TRUE(program) << program.error().message();
      std::set<int> written;
      for (const Program::Call& call : program->calls) {
        EXPECT_LE(sizeOf(call.inputs), target.maxInputs);
        EXPECT_LE(sizeOf(call.outputs), target.maxOutputs);
        for (const int input : call.inputs)
          EXPECT_TRUE(!program->buffers[input].name.empty() || written.contains(input));
        written.insert(call.outputs.begin(), call.outputs.end());
      }
    }
  }
}

}  // namespace
}  // namespace hg
