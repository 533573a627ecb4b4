// Hands a seeded graph to the browser tests: its program for a target, its inputs, and what the evaluator expects.
#include <algorithm>
#include <array>
#include <utility>

#include "abi/abi.h"
#include "compile/compile.h"
#include "support/random_graph.h"

namespace hg::testing {
namespace {

template <class T>
int addBlob(abi::Message& reply, const std::vector<double>& values) {
  std::vector<T> converted;
  for (const double value : values) converted.push_back(static_cast<T>(value));
  reply.blobs.push_back(abi::toBlob(converted));
  return sizeOf(reply.blobs) - 1;
}

Result<abi::Message> randomCase(const abi::Message& request) {
  const Target target = HG_TRY(parseTarget(request.json["target"]));
  Graph graph;
  const RandomGraph random = randomGraph(graph, request.json["seed"].integer(), true);
  addUpdates(graph, random);
  Program program = HG_TRY(compile(graph, target, {{}, request.json["target"]["schedule"].integer()}));

  constexpr int kSteps = 2;
  Arrays expected = random.arrays;
  for (int step = 0; step < kSteps; step++) evaluate(graph, expected, step);

  abi::Message reply{Json::object({{"program", toJson(program)}, {"graph", graph.print()}, {"steps", kSteps}}),
                     {std::move(program.module)}};
  Json buffers = Json::array();
  for (const auto& [name, layout, offset, piece] : program.buffers) {
    if (name.empty() || piece > 0) continue;
    const int rows = sizeOf(expected[name]) / layout.columns;
    Json buffer = Json::object({{"name", name}, {"layout", toJson(layout)}, {"rows", rows}});
    if (const auto given = random.arrays.find(name); given != random.arrays.end()) {
      const bool isBytes = layout.type == ElementType::uint8;
      buffer.set("input", isBytes ? addBlob<uint8_t>(reply, given->second) : addBlob<float>(reply, given->second));
    }
    if (std::ranges::count(graph.sinks(), name, &Sink::name) > 0)
      buffer.set("expected", addBlob<float>(reply, expected[name]));
    buffers.push(buffer);
  }
  reply.json.set("buffers", buffers);
  return reply;
}

constexpr std::array kCommands{abi::command<randomCase>("randomCase")};

}  // namespace
}  // namespace hg::testing

HG_EXPORT_MODULE({hg::testing::kCommands})
