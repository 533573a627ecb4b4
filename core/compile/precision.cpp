// A kernel's outputs share one type, so all of them must qualify.
#include "compile/precision.h"

#include <algorithm>

namespace hg {

std::vector<ElementType> chooseTypes(const Graph& graph, const Fusion& fusion, const Target& target) {
  std::vector<ElementType> types(graph.size(), ElementType::float32);
  if (!target.halfStorage) return types;

  const auto ownerOf = [&](NodeId id) { return indexOf(fusion.owners[indexOf(id)]); };
  std::vector<bool> isWritten(graph.size());
  for (const Group& group : fusion.groups) {
    for (const NodeId output : group.outputs) isWritten[ownerOf(output)] = true;
  }
  std::vector<bool> isOperand(graph.size());
  const std::vector<bool> live = graph.live();
  for (int id = 0; id < graph.size(); id++) {
    if (!live[id] || graph[NodeId{id}].op != Op::contract) continue;
    for (NodeId operand : graph[NodeId{id}].inputs) {
      while (!isWritten[ownerOf(operand)] && !graph[operand].inputs.empty()) operand = graph[operand].inputs[0];
      const int owner = ownerOf(operand);
      isOperand[owner] = fusion.names[owner].empty() && graph[NodeId{owner}].op != Op::scanState;
    }
  }
  for (const Group& group : fusion.groups) {
    if (!std::ranges::all_of(group.outputs, [&](NodeId output) { return isOperand[ownerOf(output)]; })) continue;
    for (const NodeId output : group.outputs) types[ownerOf(output)] = ElementType::float16;
  }
  return types;
}

}  // namespace hg
