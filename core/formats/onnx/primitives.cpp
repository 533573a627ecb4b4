// Exports a user-defined layer by translating the primitives that it builds, so its operations need no code here.
#include <algorithm>
#include <string>

#include "formats/onnx/layers.h"
#include "model/forward.h"

namespace hg::onnx {
namespace {

/// The batch that the graph is built for. No axis of an example can be this long, so the size marks the free axis.
constexpr int kBatch = kMaxExampleSize + 1;

/// A node in ONNX. Broadcasts are left to the operators that read it, so it may be smaller than the node.
struct Translated {
  Name name;
  Shape shape;
  bool isBoolean = false;
};

const char* elementwiseName(Op op) {
  // clang-format off
  switch (op) {
    case Op::add:     return "Add";
    case Op::sub:     return "Sub";
    case Op::mul:     return "Mul";
    case Op::div:     return "Div";
    case Op::max:     return "Max";
    case Op::less:    return "Less";
    case Op::equal:   return "Equal";
    case Op::select:  return "Where";
    case Op::floor:   return "Floor";
    case Op::exp:     return "Exp";
    case Op::log:     return "Log";
    case Op::sqrt:    return "Sqrt";
    case Op::tanh:    return "Tanh";
    case Op::sigmoid: return "Sigmoid";
    default:          return nullptr;
  }
  // clang-format on
}

/// Whether a contraction is [..., m, k] by [k, n], or by [..., k, n].
bool isMatrixProduct(const std::vector<std::string>& labels) {
  const std::string& left = labels[0];
  const std::string& right = labels[1];
  if (left.size() < 2 || right.size() < 2 || left.contains(right.back())) return false;
  const std::string stacks = right.size() == 2 ? "" : left.substr(0, left.size() - 2);
  return right == cat(stacks, left.back(), right.back()) && labels[2] == left.substr(0, left.size() - 1) + right.back();
}

/// Einsum's equation. Not every runtime takes capital letters.
std::string equationOf(const std::vector<std::string>& labels) {
  std::string equation = cat(labels[0], ",", labels[1], "->", labels[2]);
  std::string seen;
  for (char& letter : equation) {
    if (letter == ',' || letter == '-' || letter == '>') continue;
    if (!seen.contains(letter)) seen += letter;
    letter = static_cast<char>('a' + seen.find(letter));
  }
  return equation;
}

struct Translator {
  const Site* site;
  Writer* writer;
  const Graph* graph;
  Name input;
  std::vector<Translated> done;

  Name floats(NodeId id) const {
    const Translated& value = done[indexOf(id)];
    return value.isBoolean ? writer->cast(value.name, DataType::float32) : value.name;
  }

  /// The node as floats, at its full size.
  Name whole(NodeId id) const {
    const Shape& shape = (*graph)[id].shape;
    const Shape& stored = done[indexOf(id)].shape;
    if (stored == shape) return floats(id);
    if (shape[0] != kBatch) return writer->node("Expand", {floats(id), writer->integers(shape)});
    const Name batch = writer->node("Shape", {input}, {{"end", 1}});
    const Name sizes =
        writer->node("Concat", {batch, writer->integers({shape.begin() + 1, shape.end()})}, {{"axis", 0}});
    return writer->node("Expand", {floats(id), sizes});
  }

  Translated elementwise(const Node& node) const {
    Shape shape;
    std::vector<Name> inputs;
    for (const NodeId id : node.inputs) {
      const Translated& operand = done[indexOf(id)];
      if (node.op == Op::select && inputs.empty()) {
        inputs.push_back(operand.isBoolean ? operand.name : writer->cast(operand.name, DataType::boolean));
      } else {
        inputs.push_back(floats(id));
      }
      // An operand is a scalar, or has every axis.
      shape.resize(std::max(shape.size(), operand.shape.size()));
      for (size_t axis = 0; axis < operand.shape.size(); ++axis)
        shape[axis] = std::max(shape[axis], operand.shape[axis]);
    }
    return {writer->node(elementwiseName(node.op), inputs), shape, node.op == Op::less || node.op == Op::equal};
  }

  Translated positions(const Node& node) const {
    const int axis = node.ints[0];
    Shape shape(node.shape.size(), 1);
    shape[axis] = node.shape[axis];
    const Name range =
        writer->node("Range", {writer->scalar(0), writer->scalar(static_cast<float>(shape[axis])), writer->scalar(1)});
    return {writer->node("Reshape", {range, writer->integers(shape)}), shape};
  }

  /// A slice or a pad whose steps are 1.
  Name window(const Node& node, const Name& x) const {
    const Shape& given = (*graph)[node.inputs[0]].shape;
    std::vector<int> starts;
    std::vector<int> ends;
    std::vector<int> axes;
    for (int axis = 0; axis < sizeOf(given); ++axis) {
      if (node.op == Op::slice && node.shape[axis] == given[axis]) continue;
      const int start = node.strides[axis].start;
      axes.push_back(axis);
      starts.push_back(start);
      ends.push_back(node.op == Op::slice ? start + node.shape[axis] : node.shape[axis] - given[axis] - start);
    }
    if (node.op == Op::slice) {
      return writer->node("Slice", {x, writer->integers(starts), writer->integers(ends), writer->integers(axes)});
    }
    starts.insert(starts.end(), ends.begin(), ends.end());
    return writer->node("Pad", {x, writer->integers(starts), writer->scalar(node.value)});
  }

  /// A node that reads its inputs at their full size. Gives an empty name for one that no user's function makes.
  Name structural(const Node& node) const {
    std::vector<Name> inputs;
    inputs.reserve(node.inputs.size());
    for (const NodeId id : node.inputs) inputs.push_back(whole(id));
    switch (node.op) {
      case Op::reshape: {
        Shape shape = node.shape;
        std::ranges::replace(shape, kBatch, 0);
        return writer->node("Reshape", {inputs[0], writer->integers(shape)});
      }
      case Op::permute:
        return writer->node("Transpose", inputs, {{"perm", node.ints}});
      case Op::slice:
      case Op::pad:
        if (std::ranges::any_of(node.strides, [](Stride stride) { return stride.step != 1; })) return {};
        return window(node, inputs[0]);
      case Op::concat:
        return writer->node("Concat", inputs, {{"axis", node.ints[0]}});
      case Op::reduceSum:
        return writer->node("ReduceSum", {inputs[0], writer->integers(node.ints)}, {{"keepdims", 0}});
      case Op::reduceMax:
        return writer->node("ReduceMax", inputs, {{"axes", node.ints}, {"keepdims", 0}});
      case Op::contract:
        if (isMatrixProduct(node.labels)) return writer->node("MatMul", inputs);
        return writer->node("Einsum", inputs, {{"equation", equationOf(node.labels).c_str()}});
      default:
        return {};
    }
  }

  Translated translate(const Node& node) const {
    if (node.op == Op::constant) return {writer->scalar(node.value), {}};
    if (node.op == Op::iota) return positions(node);
    if (node.op == Op::broadcast || node.op == Op::stopGradient) return done[indexOf(node.inputs[0])];
    if (elementwiseName(node.op) != nullptr) return elementwise(node);
    if (node.op != Op::input) return {structural(node), node.shape};
    // The batch is the first source, and the others are the layer's weights.
    if (node.ints[0] == 0) return {input, node.shape};
    return {site->weight(graph->sources()[node.ints[0]].name.substr(site->summary->name.size() + 1)), node.shape};
  }
};

/// The layer alone, under the name that it has in the model, and without the activation that the walk writes.
Json specOf(const Site& site) {
  Json spec = Json::object();
  for (const std::string& key : site.spec->keys()) {
    if (key != "activation") spec.set(key, site.option(key));
  }
  spec.set("name", site.summary->name);
  return std::vector{spec};
}

}  // namespace

Result<Batch> fromPrimitives(const Site& site, const Batch& x) {
  Graph graph;
  Shape shape = x.shape;
  shape.insert(shape.begin(), kBatch);
  const Value input = graph.input({"x", shape});
  const Value y =
      forward(HG_TRY(parseModelGraph(Json::object({{"input", x.shape}, {"layers", specOf(site)}, {"loss", "mse"}}))),
              {{input}})
          .outputs[0]
          .value;
  graph.output("y", y);

  Translator translator{&site, site.writer, &graph, site.walk->channelsLast(x), std::vector<Translated>(graph.size())};
  const std::vector<bool> live = graph.live();
  for (int id = 0; id < graph.size(); ++id) {
    if (!live[id]) continue;
    const Node& node = graph[NodeId{id}];
    translator.done[id] = translator.translate(node);
    if (translator.done[id].name.empty()) {
      return fail("internal", "layer ", site.summary->name, ": the primitive ", opName(node.op), " has no ONNX export");
    }
  }
  return site.gives(translator.whole(y.id));
}

}  // namespace hg::onnx
