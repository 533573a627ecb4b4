// Hands a seeded graph to the browser tests: its program for a target, its inputs, and what the evaluator expects.
#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "abi/host.h"
#include "abi/program.h"
#include "emit/emit.h"
#include "support/random_graph.h"

namespace hg::testing {
namespace {

constexpr int kSteps = 2;

template <class T>
TypedArray<T> converted(const std::vector<double>& values) {
  TypedArray<T> items;
  for (const double value : values) items.push_back(static_cast<T>(value));
  return items;
}

struct CaseRequest {
  int seed = 0;
  abi::HostTarget target;
  bool fusion = true;
  bool packing = true;
  bool tiling = true;
  int schedule = 0;

  void declare(Fields& f) {
    f.add("seed", seed);
    f.add("target", target);
    f.add("fusion", fusion).byDefault(true);
    f.add("packing", packing).byDefault(true);
    f.add("tiling", tiling).byDefault(true);
    f.add("schedule", schedule).byDefault(0);
  }
};

/// An input has bytes or floats, and an output has what is expected of it.
struct CaseBuffer {
  std::string name;
  abi::HostLayout layout;
  int rows = 0;
  std::optional<TypedArray<uint8_t>> bytes;
  std::optional<TypedArray<float>> floats;
  std::optional<TypedArray<float>> expected;

  void declare(Fields& f) {
    f.add("name", name);
    f.add("layout", layout);
    f.add("rows", rows);
    f.add("bytes", bytes);
    f.add("floats", floats);
    f.add("expected", expected);
  }
};

struct RandomCase {
  abi::HostProgram program;
  std::string graph;
  int steps = kSteps;
  std::vector<CaseBuffer> buffers;

  void declare(Fields& f) {
    f.add("program", program);
    f.add("graph", graph);
    f.add("steps", steps);
    f.add("buffers", buffers);
  }
};

Result<RandomCase> randomCase(const CaseRequest& request) {
  Target target = HG_TRY(request.target.target());
  target.fusion = request.fusion;
  target.packing = request.packing;
  target.tiling = request.tiling;
  Graph graph;
  const RandomGraph random = randomGraph(graph, request.seed, true);
  addUpdates(graph, random);
  const Program program = HG_TRY(buildProgram(graph, target, {{}, request.schedule}));

  Arrays expected = random.arrays;
  for (int step = 0; step < kSteps; step++) evaluate(graph, expected, step);

  RandomCase reply{abi::HostProgram(program), graph.print()};
  for (const auto& [name, layout, offset, shard, blocks] : program.buffers) {
    if (name.empty() || shard > 0) continue;
    CaseBuffer buffer{name, abi::HostLayout(layout), sizeOf(expected[name]) / layout.columns};
    if (const auto given = random.arrays.find(name); given != random.arrays.end()) {
      if (layout.type == ElementType::uint8) {
        buffer.bytes = converted<uint8_t>(given->second);
      } else {
        buffer.floats = converted<float>(given->second);
      }
    }
    if (std::ranges::count(graph.sinks(), name, &Sink::name) > 0) buffer.expected = converted<float>(expected[name]);
    reply.buffers.push_back(std::move(buffer));
  }
  return reply;
}

constexpr std::array kCommands{abi::command<randomCase>("randomCase")};

}  // namespace
}  // namespace hg::testing

HG_EXPORT_MODULE({hg::testing::kCommands})
