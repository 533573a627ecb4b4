#include "formats/onnx/writer.h"

#include <algorithm>
#include <utility>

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
namespace attribute { constexpr int kName = 1, kFloat = 2, kInt = 3, kString = 4, kInts = 8, kStrings = 9, kType = 20; }
namespace tensor    { constexpr int kDims = 1, kType = 2, kName = 8, kRawData = 9; }
namespace port      { constexpr int kName = 1, kType = 2, kTensorType = 1, kElementType = 1, kShape = 2; }
namespace dimension { constexpr int kList = 1, kValue = 1, kParameter = 2; }
// clang-format on

enum class AttributeType : uint8_t { real = 1, integer = 2, text = 3, integers = 7, texts = 8 };

Proto startAttribute(std::string_view name, AttributeType type) {
  return Proto().text(attribute::kName, name).integer(attribute::kType, static_cast<int>(type));
}

Proto describePort(std::string_view name, DataType type, const Shape& example) {
  Proto shape;
  shape.message(dimension::kList, Proto().text(dimension::kParameter, "batch"));
  for (const int size : example) shape.message(dimension::kList, Proto().integer(dimension::kValue, size));
  const Proto tensor = Proto().integer(port::kElementType, static_cast<int>(type)).message(port::kShape, shape);
  return Proto().text(port::kName, name).message(port::kType, Proto().message(port::kTensorType, tensor));
}

}  // namespace

Attribute::Attribute(std::string_view name, int value)
    : encoded(startAttribute(name, AttributeType::integer).integer(attribute::kInt, value)) {}

Attribute::Attribute(std::string_view name, double value)
    : encoded(startAttribute(name, AttributeType::real).real(attribute::kFloat, static_cast<float>(value))) {}

Attribute::Attribute(std::string_view name, const char* value)
    : encoded(startAttribute(name, AttributeType::text).text(attribute::kString, value)) {}

Attribute::Attribute(std::string_view name, const std::vector<int>& values)
    : encoded(startAttribute(name, AttributeType::integers)) {
  for (const int value : values) encoded.integer(attribute::kInts, value);
}

Attribute::Attribute(std::string_view name, const std::vector<std::string>& values)
    : encoded(startAttribute(name, AttributeType::texts)) {
  for (const std::string& value : values) encoded.text(attribute::kStrings, value);
}

Name Writer::unique(std::string_view wanted) {
  Name name(wanted);
  for (int count = 2; !names_.insert(name).second; ++count) name = cat(wanted, "_", count);
  return name;
}

Name Writer::input(std::string_view name, DataType type, const Shape& example) {
  Name given = unique(name);
  ports_.message(graph::kInput, describePort(given, type, example));
  return given;
}

void Writer::output(std::string_view name, const Name& value, const Shape& example, DataType type) {
  // The last node has no readers yet, so its result can simply take the name.
  if (operations_.empty() || operations_.back().outputs.back() != value) node("Identity", {value});
  Name& last = operations_.back().outputs.back();
  last = unique(name);
  ports_.message(graph::kOutput, describePort(last, type, example));
}

std::vector<Name> Writer::node(std::string_view op, std::vector<Name> inputs, const std::vector<Attribute>& attributes,
                               int outputs) {
  while (inputs.back().empty()) inputs.pop_back();
  Operation made{std::string(op), std::move(inputs), {}, {}};
  for (int i = 0; i < outputs; ++i) made.outputs.push_back(unique(cat(scope_, "/", op)));
  for (const Attribute& attribute : attributes) made.attributes.message(operation::kAttribute, attribute.encoded);
  operations_.push_back(std::move(made));
  return operations_.back().outputs;
}

Name Writer::node(std::string_view op, std::vector<Name> inputs, const std::vector<Attribute>& attributes) {
  return node(op, std::move(inputs), attributes, 1)[0];
}

Name Writer::cast(const Name& value, DataType type) { return node("Cast", {value}, {{"to", static_cast<int>(type)}}); }

Name Writer::initializer(std::string_view name, DataType type, const Shape& shape, std::span<const uint8_t> bytes) {
  Name given = unique(name);
  Proto start;
  for (const int size : shape) start.integer(tensor::kDims, size);
  start.integer(tensor::kType, static_cast<int>(type)).text(tensor::kName, given).open(tensor::kRawData, bytes.size());
  initializers_.emplace_back()
      .open(graph::kInitializer, start.bytes.size() + bytes.size())
      .append(start.bytes)
      .append(bytes);
  return given;
}

Name Writer::weight(std::string_view name, const Shape& shape, std::span<const float> values) {
  return initializer(name, DataType::float32, shape, bytesOf(values));
}

Name Writer::scalar(float value) { return weight(cat(scope_, "/", "constant"), {}, {&value, 1}); }

Name Writer::wide(double value) {
  return initializer(cat(scope_, "/", "constant"), DataType::float64, {}, bytesOf<double>({&value, 1}));
}

Name Writer::integers(const std::vector<int>& values) {
  const std::vector<int64_t> wide(values.begin(), values.end());
  return initializer(cat(scope_, "/", "sizes"), DataType::int64, {sizeOf(wide)}, bytesOf<int64_t>(wide));
}

std::vector<uint8_t> Writer::finish(std::string_view producerVersion, const Json& metadata) const {
  Proto structure = Proto().text(graph::kName, "homegrad").append(ports_.bytes);
  for (const Operation& made : operations_) {
    Proto node;
    for (const Name& name : made.inputs) node.text(operation::kInput, name);
    for (const Name& name : made.outputs) node.text(operation::kOutput, name);
    node.text(operation::kName, made.outputs[0]).text(operation::kOp, made.op).append(made.attributes.bytes);
    if (made.op == kLabelEncoder) node.text(operation::kDomain, kMlDomain);
    structure.message(graph::kNode, node);
  }
  size_t graphSize = structure.bytes.size();
  for (const Proto& initializer : initializers_) graphSize += initializer.bytes.size();

  Proto file;
  file.integer(model::kIrVersion, kIrVersion).text(model::kProducer, "homegrad");
  file.text(model::kProducerVersion, producerVersion).message(model::kOpset, Proto().integer(opset::kVersion, kOpset));
  if (std::ranges::find(operations_, kLabelEncoder, &Operation::op) != operations_.end()) {
    file.message(model::kOpset, Proto().text(opset::kDomain, kMlDomain).integer(opset::kVersion, kMlOpset));
  }
  for (size_t i = 0; i < metadata.keys().size(); ++i) {
    file.message(model::kMetadata,
                 Proto().text(entry::kKey, metadata.keys()[i]).text(entry::kValue, metadata.items()[i].string()));
  }
  file.open(model::kGraph, graphSize);
  file.bytes.reserve(file.bytes.size() + graphSize);
  file.append(structure.bytes);
  for (const Proto& initializer : initializers_) file.append(initializer.bytes);
  return std::move(file.bytes);
}

}  // namespace hg::onnx
