// The command that compiles a device's self-test. src/engine/self-test.ts is the other side.
#include <array>

#include "abi/modules.h"
#include "abi/program.h"
#include "emit/emit.h"
#include "graph/ops.h"

namespace hg::abi {
namespace {

struct SelfTest {
  HostTarget target;
  int size = 0;
  void declare(Fields& f) {
    f.add("target", target);
    f.add("size", size);
  }
};

/// Gives a program that replaces the buffers "exp", "log" and "tanh" by that function of them. It is compiled as a
/// model's step is, so it holds the same forms.
Result<HostProgram> compileSelfTest(const SelfTest& request) {
  const Target target = HG_TRY(request.target.target());
  const Shape shape = {request.size};
  Graph graph;
  graph.output("exp", exp(graph.input({"exp", shape})));
  graph.output("log", log(graph.input({"log", shape})));
  graph.output("tanh", tanh(graph.input({"tanh", shape})));
  return HostProgram(HG_TRY(buildProgram(graph, target)));
}

constexpr std::array kCommands{command<compileSelfTest>("selfTest")};

}  // namespace

Commands selfTestCommands() { return kCommands; }

}  // namespace hg::abi
