#include "abi/self_test.h"

#include <utility>

#include "compile/compile.h"
#include "graph/ops.h"

namespace hg::abi {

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

}  // namespace hg::abi
