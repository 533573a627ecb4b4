#include "data/table/onnx.h"

#include <numbers>

#include "data/table/encoding.h"

namespace hg::table {
namespace {

using onnx::DataType;
using onnx::kBatch;
using onnx::kLabelEncoder;
using onnx::Name;
using onnx::Writer;

/// Adds what encodeNumbers writes. Large numbers stay doubles until their mean is off.
void writeNumbers(Writer& writer, const Input& input, const Name& column, std::vector<Name>& parts) {
  const Name isMissing = writer.node("Not", {writer.node("Equal", {column, column})});
  const auto filled = [&](const Name& value, double fill) {
    return writer.node("Where",
                       {isMissing, writer.scalar(static_cast<float>(fill)), writer.cast(value, DataType::float32)});
  };
  const Name scaled =
      writer.node("Div", {writer.node("Sub", {column, writer.wide(input.mean)}), writer.wide(input.scale)});
  parts.push_back(writer.node("Clip", {filled(scaled, (input.fill - input.mean) / input.scale),
                                       writer.scalar(-kMaxScaled), writer.scalar(kMaxScaled)}));
  for (const double period : input.periods) {
    const double speed = 2 * std::numbers::pi / period;
    const Name phase = writer.node("Mod", {column, writer.wide(period)}, {{"fmod", 1}});
    const Name angle = filled(writer.node("Mul", {phase, writer.wide(speed)}), std::fmod(input.fill, period) * speed);
    parts.push_back(writer.node("Sin", {angle}));
    parts.push_back(writer.node("Cos", {angle}));
  }
  if (input.flagsMissing) parts.push_back(writer.cast(isMissing, DataType::float32));
}

/// What encodeLevels writes. The empty string is a missing value.
Name writeLevels(Writer& writer, const Input& input, const Name& column) {
  std::vector<std::string> keys = input.levels;
  if (input.flagsMissing) keys.emplace_back();
  const std::vector<int> positions = firstAxes(sizeOf(keys));
  const Name position = writer.node(kLabelEncoder, {column},
                                    {{"keys_strings", keys}, {"values_int64s", positions}, {"default_int64", -1}});
  return writer.cast(writer.node("Equal", {position, writer.integers(positions)}), DataType::float32);
}

}  // namespace

Result<> writeOnnxModel(Writer& writer, const ModelGraph& network, const onnx::Weights& weights,
                        const Json& preprocessing, const Json& labels) {
  const std::vector<Input> inputs = HG_TRY(readInputs(preprocessing));
  // The columns come first, so that each has its own name.
  std::vector<Name> columns;
  int width = 0;
  for (const Input& input : inputs) {
    columns.push_back(writer.input(input.name, input.isCategory() ? DataType::string : DataType::float64, {kBatch}));
    width += input.width();
  }
  if (network.inputs[0].shape != Shape{width}) {
    return fail("invalidSpec", "exportOnnx: the columns give ", width, " inputs but the network takes ",
                network.inputs[0].shape);
  }
  writer.setScope("input");
  std::vector<Name> parts;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Name column = writer.node("Unsqueeze", {columns[i], writer.integers({1})});
    if (inputs[i].isCategory()) {
      parts.push_back(writeLevels(writer, inputs[i], column));
    } else {
      writeNumbers(writer, inputs[i], column, parts);
    }
  }
  const Name y = onnx::writePredictions(writer, network, weights, {{writer.node("Concat", parts, {{"axis", 1}})}})[0];

  const Json& target = preprocessing["target"];
  if (target["scale"].isNumber()) {
    const Name flat = writer.cast(writer.node("Reshape", {y, writer.integers({-1})}), DataType::float64);
    const Name spread = writer.node("Mul", {flat, writer.wide(target["scale"].number())});
    writer.output("prediction", writer.node("Add", {spread, writer.wide(target["mean"].number())}), {kBatch},
                  DataType::float64);
    return {};
  }
  std::vector<std::string> names;
  for (const Json& label : labels.items()) names.push_back(label.string());
  const Name choice = writer.node("ArgMax", {y}, {{"axis", 1}, {"keepdims", 0}});
  const Name label =
      writer.node(kLabelEncoder, {choice}, {{"keys_int64s", firstAxes(sizeOf(names))}, {"values_strings", names}});
  writer.output("prediction", label, {kBatch}, DataType::string);
  writer.output("probabilities", y, withLeading(kBatch, network.outputs[0].shape));
  return {};
}

}  // namespace hg::table
