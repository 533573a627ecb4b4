#include "data/table/onnx.h"

#include <numbers>

#include "data/table/preprocessing.h"

namespace hg::table {
namespace {

using onnx::DataType;
using onnx::kBatch;
using onnx::kLabelEncoder;
using onnx::Name;
using onnx::Writer;

/// What data::Clip does.
Name writeClip(Writer& writer, const data::Clip& clip, const Name& scaled) {
  const auto scalar = [&](double value) { return writer.scalar(static_cast<float>(value)); };
  const Name kept = writer.node("Clip", {scaled, scalar(clip.straight[0]), scalar(clip.straight[1])});
  if (clip.give == 0) return kept;
  // Softsign has no value at infinity.
  const Name excess = writer.node("Clip", {writer.node("Sub", {scaled, kept}), scalar(-1e30), scalar(1e30)});
  const Name eased = writer.node("Softsign", {writer.node("Div", {excess, scalar(clip.give)})});
  return writer.node("Add", {kept, writer.node("Mul", {eased, scalar(clip.give)})});
}

/// Adds what encodeNumber writes. Large numbers stay doubles until their mean is off.
void writeNumbers(Writer& writer, const Input& input, const Name& column, std::vector<Name>& parts) {
  const auto& [mean, scale, range, fence] = input.transform;
  Name isMissing = writer.node("Not", {writer.node("Equal", {column, column})});
  if (fence) {
    const Name isWild = writer.node("Or", {writer.node("Less", {column, writer.wide((*fence)[0])}),
                                           writer.node("Greater", {column, writer.wide((*fence)[1])})});
    isMissing = writer.node("Or", {isMissing, isWild});
  }
  const auto filled = [&](const Name& value, double fill) {
    return writer.node("Where",
                       {isMissing, writer.scalar(static_cast<float>(fill)), writer.cast(value, DataType::float32)});
  };
  const Name scaled = writer.node("Div", {writer.node("Sub", {column, writer.wide(mean)}), writer.wide(scale)});
  parts.push_back(writeClip(writer, input.transform.clip(), filled(scaled, (input.fill - mean) / scale)));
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

/// What data::TargetTransform::invert does.
Name writeAnswers(Writer& writer, const data::TargetTransform& transform, const Name& outputs) {
  const Name flat = writer.node("Reshape", {outputs, writer.integers({-1})});
  const Name bounded =
      writer.cast(transform.range ? writeClip(writer, transform.clip(), flat) : flat, DataType::float64);
  const Name answers =
      writer.node("Add", {writer.node("Mul", {bounded, writer.wide(transform.scale)}), writer.wide(transform.mean)});
  return transform.isNonNegative ? writer.node("Max", {answers, writer.wide(0)}) : answers;
}

}  // namespace

Result<> writeOnnxModel(Writer& writer, const ModelGraph& network, const onnx::Weights& weights, const Json& stored,
                        const Json& labels) {
  const Preprocessing preprocessing = HG_TRY(readPreprocessing(stored));
  const std::vector<Input>& inputs = preprocessing.inputs;
  // The columns come first, so that each has its own name.
  std::vector<Name> columns;
  const int width = preprocessing.width();
  for (const Input& input : inputs) {
    columns.push_back(writer.input(input.name, input.isCategory() ? DataType::string : DataType::float64, {kBatch}));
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

  if (!preprocessing.target) {
    writer.output("output", y, withLeading(kBatch, network.outputs[0].shape));
    return {};
  }
  if (const std::optional<data::TargetTransform>& transform = preprocessing.target->transform) {
    writer.output("prediction", writeAnswers(writer, *transform, y), {kBatch}, DataType::float64);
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
