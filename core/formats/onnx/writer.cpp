#include "formats/onnx/writer.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/onnx/encode.h"
#include "formats/transpose.h"

namespace hg::onnx {
namespace {

Proto joined(const std::vector<Attribute>& attributes) {
  Proto fields;
  for (const Attribute& attribute : attributes) fields.append(attribute.encoded.bytes);
  return fields;
}

}  // namespace

Name Writer::add(ValueInfo info) {
  values_.push_back(std::move(info));
  return Name{sizeOf(values_) - 1};
}

Name Writer::input(std::string_view name, DataType type, const Shape& shape) {
  const Name value = add({std::string(name)});
  open_[0].graph.inputs.push_back({value, type, shape});
  return value;
}

Name Writer::ownValue(Name value) {
  const Subgraph& graph = open_.back().graph;
  const auto makesIt = [&](const Operation& made) { return std::ranges::count(made.outputs, value) > 0; };
  const bool isOwn =
      std::ranges::any_of(graph.operations, makesIt) && std::ranges::count(graph.outputs, value, &Port::value) == 0;
  return isOwn ? value : ownValue(node("Identity", {value}));
}

void Writer::output(std::string_view name, Name value, const Shape& shape, DataType type) {
  value = ownValue(value);
  values_[static_cast<size_t>(value)].label = name;
  open_[0].graph.outputs.push_back({value, type, shape});
}

std::vector<Name> Writer::node(std::string_view op, std::vector<Name> inputs, const std::vector<Attribute>& attributes,
                               int outputs) {
  while (inputs.back() == Name::none) inputs.pop_back();
  Operation made{std::string(op), std::move(inputs), joined(attributes)};
  std::string key = made.op;
  for (const Name input : made.inputs) key += cat(" ", static_cast<int>(input));
  key.append(";").append(made.attributes.bytes.begin(), made.attributes.bytes.end());

  std::vector<Name>& results = open_.back().results[key];
  if (!results.empty()) return results;
  for (int i = 0; i < outputs; ++i) results.push_back(add({cat(scope_, "/", op)}));
  made.outputs = results;
  open_.back().graph.operations.push_back(std::move(made));
  return results;
}

Name Writer::node(std::string_view op, std::vector<Name> inputs, const std::vector<Attribute>& attributes) {
  return node(op, std::move(inputs), attributes, 1)[0];
}

Name Writer::cast(Name value, DataType type) { return node("Cast", {value}, {{"to", static_cast<int>(type)}}); }

Name Writer::reshape(Name value, const Shape& from, const Shape& to) {
  if (from == to) return value;
  ValueInfo info = infoOf(value);
  if (info.origin != Name::none) return reshape(info.origin, info.originShape, to);

  Name result = Name::none;
  if (info.initializer) {
    info.initializer->shape = to;
    Name& known = reshaped_[{value, to}];
    result = known = known == Name::none ? add(info) : known;
  } else if (to.size() == 2 && from.size() > 2 && from[0] == to[0] && elementCount(from) == elementCount(to) &&
             to[1] != kBatch) {
    result = node("Flatten", {value});
  } else {
    Shape sizes = to;
    std::ranges::replace(sizes, kBatch, -1);  // To Reshape, this means whatever is left.
    result = node("Reshape", {value, integers(sizes)});
  }
  ValueInfo& made = values_[static_cast<size_t>(result)];
  made.origin = value;
  made.originShape = from;
  return result;
}

Name Writer::transpose(Name value, const std::vector<int>& order) {
  const ValueInfo info = infoOf(value);
  if (!info.initializer || info.initializer->type != DataType::float32) {
    return node("Transpose", {value}, {{"perm", order}});
  }
  const auto& [type, shape, bytes] = *info.initializer;
  const std::span values(reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float));
  return derivedWeight(info.label, transposed(shape, order), transposed(values, shape, order));
}

Name Writer::constant(std::string label, DataType type, const Shape& shape, std::span<const uint8_t> bytes) {
  // The map's key holds the bytes.
  const auto [entry, isNew] =
      constants_.try_emplace({cat(label, static_cast<int>(type), shape), {bytes.begin(), bytes.end()}});
  if (isNew) entry->second = add({std::move(label), Initializer{type, shape, entry->first.second}});
  return entry->second;
}

Name Writer::weight(std::string_view name, const Shape& shape, std::span<const float> values) {
  return add({std::string(name), Initializer{DataType::float32, shape, bytesOf(values)}});
}

Name Writer::derivedWeight(std::string_view name, const Shape& shape, std::span<const float> values) {
  return constant(std::string(name), DataType::float32, shape, bytesOf(values));
}

Name Writer::scalar(float value) { return derivedWeight("constant", {}, {&value, 1}); }

Name Writer::wide(double value) { return constant("constant", DataType::float64, {}, bytesOf<double>({&value, 1})); }

Name Writer::integers(const std::vector<int>& values, const std::optional<Shape>& shape) {
  const std::vector<int64_t> wide(values.begin(), values.end());
  return constant("integers", DataType::int64, shape.value_or(Shape{sizeOf(wide)}), bytesOf<int64_t>(wide));
}

std::vector<Name> Writer::beginScan(int inputs) {
  Subgraph& body = open_.emplace_back().graph;
  std::vector<Name> names;
  for (int i = 0; i < inputs; ++i) {
    names.push_back(add({cat(scope_, "/step")}));
    body.inputs.push_back({names.back()});
  }
  return names;
}

std::vector<Name> Writer::endScan(const std::vector<Name>& results, std::vector<Name> inputs,
                                  const std::vector<Attribute>& attributes) {
  Operation scan{"Scan", std::move(inputs), joined(attributes)};
  for (const Name result : results) {
    const Name own = ownValue(result);
    open_.back().graph.outputs.push_back({own});
    scan.outputs.push_back(add({cat(scope_, "/Scan")}));
  }
  scan.body = std::make_shared<Subgraph>(std::move(open_.back().graph));
  open_.pop_back();
  return open_.back().graph.operations.emplace_back(std::move(scan)).outputs;
}

std::vector<uint8_t> Writer::finish(std::string_view producerVersion, const ByName<std::string>& metadata) const {
  return encodeModel(open_[0].graph, values_, producerVersion, metadata);
}

}  // namespace hg::onnx
