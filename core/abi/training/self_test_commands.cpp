// The command that compiles a device's self-test. src/engine/self-test.ts is the other side.
#include <array>
#include <utility>

#include "abi/abi.h"
#include "abi/modules.h"
#include "compile/compile.h"
#include "graph/ops.h"

namespace hg::abi {
namespace {

/// Gives a program that replaces the buffers "exp", "log" and "tanh" by that function of them. It is compiled as a
/// model's step is, so it holds the same forms.
Result<Message> compileSelfTest(const Message& request) {
  const Target target = HG_TRY(parseTarget(request.json["target"]));
  const Shape shape = {request.json["size"].integer()};
  Graph graph;
  graph.output("exp", exp(graph.input({"exp", shape})));
  graph.output("log", log(graph.input({"log", shape})));
  graph.output("tanh", tanh(graph.input({"tanh", shape})));
  Program program = HG_TRY(compile(graph, target));
  return Message{toJson(program), {std::move(program.module)}};
}

constexpr std::array kCommands{command<compileSelfTest>("selfTest")};

}  // namespace

Commands selfTestCommands() { return kCommands; }

}  // namespace hg::abi
