#include "formats/onnx/encode.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"

namespace hg::onnx {
namespace {

/// The version of the file format that came with kOpset.
constexpr int kIrVersion = 8;
constexpr std::string_view kMlDomain = "ai.onnx.ml";
constexpr int kMlOpset = 2;

// The field numbers of onnx.proto, by message.
// clang-format off
namespace model     { constexpr int kIrVersion = 1, kProducer = 2, kProducerVersion = 3, kGraph = 7, kOpset = 8, kMetadata = 14; }
namespace opset     { constexpr int kDomain = 1, kVersion = 2; }
namespace entry     { constexpr int kKey = 1, kValue = 2; }
namespace graph     { constexpr int kNode = 1, kName = 2, kInitializer = 5, kInput = 11, kOutput = 12; }
namespace operation { constexpr int kInput = 1, kOutput = 2, kName = 3, kOp = 4, kAttribute = 5, kDomain = 7; }
namespace attribute { constexpr int kName = 1, kFloat = 2, kInt = 3, kString = 4, kGraph = 6, kInts = 8, kStrings = 9, kType = 20; }
namespace tensor    { constexpr int kDims = 1, kType = 2, kName = 8, kRawData = 9; }
namespace port      { constexpr int kName = 1, kType = 2, kTensorType = 1, kElementType = 1, kShape = 2; }
namespace dimension { constexpr int kList = 1, kValue = 1, kParameter = 2; }
// clang-format on

enum class AttributeType : uint8_t { real = 1, integer = 2, text = 3, graph = 5, integers = 7, texts = 8 };

Proto startAttribute(std::string_view name, AttributeType type) {
  return Proto().text(attribute::kName, name).integer(attribute::kType, static_cast<int>(type));
}

class Encoder {
 public:
  Encoder(const Subgraph& graph, const std::vector<ValueInfo>& values)
      : values_(values), isNeeded_(values.size()), texts_(values.size()) {
    markNeeded(graph);
    // Ports choose their names first.
    for (const auto* ports : {&graph.inputs, &graph.outputs}) {
      for (const Port& port : *ports) textOf(port.value);
    }
  }

  bool usesMlDomain = false;

  /// The fields of a GraphProto, less its initializers.
  Proto structure(const Subgraph& graph) {
    Proto fields = Proto().text(graph::kName, "homegrad");
    for (const Port& port : graph.inputs) fields.message(graph::kInput, describe(port));
    for (const Port& port : graph.outputs) fields.message(graph::kOutput, describe(port));
    for (const Operation& made : graph.operations) {
      if (isNeeded(made)) fields.message(graph::kNode, describe(made));
    }
    return fields;
  }

  /// Each initializer's field up to its values, and those. They are most of a file, so they are copied only once.
  std::vector<std::pair<Proto, std::span<const uint8_t>>> initializers() {
    std::vector<std::pair<Proto, std::span<const uint8_t>>> all;
    for (int id = 0; id < sizeOf(values_); ++id) {
      const std::optional<Initializer>& initializer = values_[id].initializer;
      if (!initializer || !isNeeded_[id]) continue;
      const auto& [type, shape, bytes] = *initializer;
      Proto start;
      for (const int size : shape) start.integer(tensor::kDims, size);
      start.integer(tensor::kType, static_cast<int>(type)).text(tensor::kName, textOf(Name{id}));
      start.open(tensor::kRawData, bytes.size());
      all.emplace_back(Proto().open(graph::kInitializer, start.bytes.size() + bytes.size()).append(start.bytes), bytes);
    }
    return all;
  }

 private:
  bool isNeeded(const Operation& made) const {
    return std::ranges::any_of(made.outputs, [&](Name value) { return isNeeded_[static_cast<size_t>(value)]; });
  }

  void markNeeded(const Subgraph& graph) {
    for (const Port& port : graph.outputs) isNeeded_[static_cast<size_t>(port.value)] = true;
    for (int i = sizeOf(graph.operations) - 1; i >= 0; --i) {
      const Operation& made = graph.operations[i];
      if (!isNeeded(made)) continue;
      for (const Name input : made.inputs) isNeeded_[static_cast<size_t>(input)] = true;
      if (made.body) markNeeded(*made.body);
    }
  }

  const std::string& textOf(Name value) {
    std::optional<std::string>& text = texts_[static_cast<size_t>(value)];
    if (text) return *text;
    const std::string& label = values_[static_cast<size_t>(value)].label;
    text = label;
    while (!taken_.insert(*text).second) text = cat(label, "_", ++repeats_[label] + 1);
    return *text;
  }

  Proto describe(const Port& port) {
    Proto tensor = Proto().integer(port::kElementType, static_cast<int>(port.type));
    if (port.shape) {
      Proto shape;
      for (const int size : *port.shape) {
        shape.message(dimension::kList, size == kBatch ? Proto().text(dimension::kParameter, "batch")
                                                       : Proto().integer(dimension::kValue, size));
      }
      tensor.message(port::kShape, shape);
    }
    return Proto()
        .text(port::kName, textOf(port.value))
        .message(port::kType, Proto().message(port::kTensorType, tensor));
  }

  Proto describe(const Operation& made) {
    Proto node;
    for (const Name value : made.inputs) node.text(operation::kInput, textOf(value));
    for (const Name value : made.outputs) node.text(operation::kOutput, textOf(value));
    node.text(operation::kName, textOf(made.outputs[0])).text(operation::kOp, made.op).append(made.attributes.bytes);
    if (made.body) {
      node.message(operation::kAttribute,
                   startAttribute("body", AttributeType::graph).message(attribute::kGraph, structure(*made.body)));
    }
    if (made.op == kLabelEncoder) {
      node.text(operation::kDomain, kMlDomain);
      usesMlDomain = true;
    }
    return node;
  }

  std::span<const ValueInfo> values_;
  std::vector<bool> isNeeded_;
  std::vector<std::optional<std::string>> texts_;
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

/// An attribute as a field of its node.
Proto asField(const Proto& attribute) { return Proto().message(operation::kAttribute, attribute); }

}  // namespace

Attribute::Attribute(std::string_view name, int value)
    : encoded(asField(startAttribute(name, AttributeType::integer).integer(attribute::kInt, value))) {}

Attribute::Attribute(std::string_view name, double value)
    : encoded(asField(startAttribute(name, AttributeType::real).real(attribute::kFloat, static_cast<float>(value)))) {}

Attribute::Attribute(std::string_view name, const char* value)
    : encoded(asField(startAttribute(name, AttributeType::text).text(attribute::kString, value))) {}

Attribute::Attribute(std::string_view name, const std::vector<int>& values) {
  Proto list = startAttribute(name, AttributeType::integers);
  for (const int value : values) list.integer(attribute::kInts, value);
  encoded = asField(list);
}

Attribute::Attribute(std::string_view name, const std::vector<std::string>& values) {
  Proto list = startAttribute(name, AttributeType::texts);
  for (const std::string& value : values) list.text(attribute::kStrings, value);
  encoded = asField(list);
}

std::vector<uint8_t> encodeModel(const Subgraph& graph, const std::vector<ValueInfo>& values,
                                 std::string_view producerVersion, const ByName<std::string>& metadata) {
  Encoder encoder(graph, values);
  const Proto structure = encoder.structure(graph);
  const auto initializers = encoder.initializers();
  size_t graphSize = structure.bytes.size();
  for (const auto& [start, bytes] : initializers) graphSize += start.bytes.size() + bytes.size();

  Proto file;
  file.integer(model::kIrVersion, kIrVersion).text(model::kProducer, "homegrad");
  file.text(model::kProducerVersion, producerVersion).message(model::kOpset, Proto().integer(opset::kVersion, kOpset));
  if (encoder.usesMlDomain) {
    file.message(model::kOpset, Proto().text(opset::kDomain, kMlDomain).integer(opset::kVersion, kMlOpset));
  }
  for (const auto& [key, value] : metadata) {
    file.message(model::kMetadata, Proto().text(entry::kKey, key).text(entry::kValue, value));
  }
  file.open(model::kGraph, graphSize);
  file.bytes.reserve(file.bytes.size() + graphSize);
  file.append(structure.bytes);
  for (const auto& [start, bytes] : initializers) file.append(start.bytes).append(bytes);
  return std::move(file.bytes);
}

}  // namespace hg::onnx
