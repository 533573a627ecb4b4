#include "formats/onnx/translator.h"

#include <algorithm>

namespace hg::onnx {
namespace {

Axes flattened(const std::vector<Axes>& groups) {
  Axes order;
  for (const Axes& group : groups) order.insert(order.end(), group.begin(), group.end());
  return order;
}

Shape groupSizes(const Shape& shape, const std::vector<Axes>& groups) {
  Shape sizes;
  for (const Axes& group : groups) {
    const Shape parts = transposed(shape, group);
    sizes.push_back(std::ranges::count(parts, kBatch) > 0 ? kBatch : static_cast<int>(elementCount(parts)));
  }
  return sizes;
}

/// One axis, and then the others.
Axes stepsFirst(int axis, int rank) {
  Axes order = firstAxes(rank);
  std::rotate(order.begin(), order.begin() + axis, order.begin() + axis + 1);
  return order;
}

Rule ruleOf(Value y) {
  for (const auto faster : {productRule, poolRule, softmaxRule}) {
    if (std::optional<Rule> rule = faster(y)) return *std::move(rule);
  }
  return primitiveRule(y);
}

}  // namespace

void Translator::bind(Value input, Name name, DataType type) {
  const Tensor tensor = heldAs(name, input.shape(), firstAxes(input.rank()), type);
  setRule(input, {{}, [tensor](Translator&) { return tensor; }});
  if (batched_ == Name::none && input.rank() > 0 && input.size(0) == kBatch) batched_ = name;
}

std::vector<NodeId> Translator::plan(const std::vector<Value>& outputs) {
  std::vector<NodeId> needed;
  std::vector<bool> isNeeded(graph_.size());
  for (std::vector<Value> waiting = outputs; !waiting.empty();) {
    const Value y = waiting.back();
    waiting.pop_back();
    if (isNeeded[indexOf(y.id())]) continue;
    isNeeded[indexOf(y.id())] = true;
    needed.push_back(y.id());
    if (const Op op = y.node().op; op == Op::scanState) {
      waiting.insert(waiting.end(), {y.input(0), {&graph_, graph_.carryOf(y.id())}});
    } else if (rules_.contains(indexOf(y.id())) || (op != Op::scanInput && !leavesScan(op))) {
      if (!rules_.contains(indexOf(y.id()))) setRule(y, ruleOf(y));
      const std::vector<Value>& inputs = rules_.at(indexOf(y.id())).inputs;
      waiting.insert(waiting.end(), inputs.begin(), inputs.end());
    } else {
      for (const NodeId input : y.node().inputs) waiting.push_back({&graph_, input});
    }
  }
  return needed;
}

std::vector<Name> Translator::translate(const std::vector<Value>& outputs) {
  tensors_.resize(graph_.size());
  const std::vector<NodeId> needed = plan(outputs);
  std::vector<bool> isWaiting(graph_.size());
  for (const NodeId id : needed) {
    isWaiting[indexOf(id)] = graph_[id].op != Op::constant;
    if (!isWaiting[indexOf(id)]) write(id);
  }

  for (const std::vector<NodeId>& block : graph_.blocks(graph_.live(needed))) {
    // A rule may give a scan's results without its body.
    std::vector<NodeId> loop;
    std::vector<NodeId> others;
    for (const NodeId id : block) {
      const bool isLooped = graph_[id].body() || !rules_.contains(indexOf(id));
      if (isWaiting[indexOf(id)]) (isLooped ? loop : others).push_back(id);
    }
    if (!loop.empty()) writeScan(loop);
    for (const NodeId id : others) write(id);
  }
  std::vector<Name> names;
  names.reserve(outputs.size());
  for (const Value y : outputs) names.push_back(whole(y, firstAxes(y.rank())).name);
  return names;
}

void Translator::write(NodeId id) {
  const auto scope = scopes_.lower_bound(indexOf(id));
  writer.setScope(scope == scopes_.end() ? "output" : scope->second);
  tensors_[indexOf(id)] = rules_.at(indexOf(id)).write(*this);
}

void Translator::writeScan(const std::vector<NodeId>& members) {
  const auto having = [&](Op op) {
    std::vector<Value> values;
    for (const NodeId id : members) {
      if (graph_[id].op == op && !rules_.contains(indexOf(id))) values.push_back({&graph_, id});
    }
    return values;
  };
  const auto natural = [&](Value x) { return whole(x, firstAxes(x.rank())).name; };
  const auto hold = [&](Value y, Name name, const Axes& order) {
    tensors_[indexOf(y.id())] = heldAs(name, y.shape(), order);
  };
  const Scan scan = graph_[members[0]].scan;
  const std::vector<Value> states = having(Op::scanState);
  const std::vector<Value> sequences = having(Op::scanInput);
  const std::vector<Value> stacked = having(Op::scanOutput);

  std::vector<Name> inputs;
  for (const Value state : states) inputs.push_back(natural(state.input(0)));
  for (const Value x : sequences) inputs.push_back(whole(x.input(0), stepsFirst(x.node().ints[0], x.rank() + 1)).name);
  // Scan counts its steps by a sequence.
  if (sequences.empty()) inputs.push_back(expand(writer.scalar(0), {scan.steps}));

  const std::vector<Name> given = writer.beginScan(sizeOf(inputs));
  int next = 0;
  for (const auto* list : {&states, &sequences}) {
    for (const Value x : *list) hold(x, given[next++], firstAxes(x.rank()));
  }
  for (const NodeId id : members) {
    if (rules_.contains(indexOf(id))) write(id);
  }
  std::vector<Name> results;
  for (const Value state : states) results.push_back(natural(Value(&graph_, graph_.carryOf(state.id())).input(1)));
  for (const Value y : stacked) results.push_back(natural(y.input(0)));

  const int scanned = sizeOf(inputs) - sizeOf(states);
  const int direction = scan.reversed ? 1 : 0;
  std::vector<Attribute> attributes{{"num_scan_inputs", scanned}, {"scan_input_directions", Axes(scanned, direction)}};
  if (!stacked.empty()) attributes.emplace_back("scan_output_directions", Axes(stacked.size(), direction));
  const std::vector<Name> outputs = writer.endScan(results, inputs, attributes);
  next = 0;
  for (const Value state : states)
    hold({&graph_, graph_.carryOf(state.id())}, outputs[next++], firstAxes(state.rank()));
  for (const Value y : stacked) hold(y, outputs[next++], stepsFirst(y.node().ints[0], y.rank()));
}

Tensor Translator::as(DataType type, Value x) const {
  Tensor tensor = held(x);
  if (tensor.type != type) tensor.name = writer.cast(tensor.name, type);
  tensor.type = type;
  return tensor;
}

Tensor Translator::whole(Value x, const Axes& order, DataType type) const {
  const Tensor tensor = arranged(writer, as(type, x), order, true);
  const Shape sizes = transposed(x.shape(), order);
  return {tensor.sizes == sizes ? tensor.name : expand(tensor.name, sizes), sizes, order, type};
}

Name Translator::merged(Value x, const std::vector<Axes>& groups) const {
  const Tensor tensor = whole(x, flattened(groups));
  return writer.reshape(tensor.name, tensor.sizes, groupSizes(x.shape(), groups));
}

Tensor Translator::split(Name name, Value y, const std::vector<Axes>& groups) const {
  Tensor tensor = heldAs(name, y.shape(), flattened(groups));
  tensor.name = writer.reshape(name, groupSizes(y.shape(), groups), tensor.sizes);
  return tensor;
}

Name Translator::sizeOfAxis(int size) const {
  return size == kBatch ? writer.node("Shape", {batched_}, {{"end", 1}}) : writer.integers({size});
}

Name Translator::expand(Name name, const Shape& shape) const {
  if (std::ranges::count(shape, kBatch) == 0) return writer.node("Expand", {name, writer.integers(shape)});
  std::vector<Name> sizes;
  for (const int size : shape) sizes.push_back(sizeOfAxis(size));
  return writer.node("Expand", {name, writer.node("Concat", sizes, {{"axis", 0}})});
}

}  // namespace hg::onnx
