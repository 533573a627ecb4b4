#include "formats/onnx/export.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/options.h"
#include "formats/onnx/table.h"

namespace hg::onnx {
namespace {

struct InputType {
  std::string_view name;
  DataType type;
};

constexpr std::array kInputTypes{
    InputType{"float32", DataType::float32},
    InputType{"uint8", DataType::uint8},
    InputType{"int32", DataType::int32},
};

Batch writeInput(Writer& writer, const Shape& shape, DataType type) {
  writer.setScope("input");
  Name name = writer.input("input", type, shape);
  if (type == DataType::uint8) name = writer.node("Div", {writer.cast(name, DataType::float32), writer.scalar(255)});
  return {.name = name, .shape = shape, .isWhole = type == DataType::int32};
}

}  // namespace

Result<DataType> readInputType(const ModelGraph& network, const Json& options) {
  Options reader(options, "exportOnnx", "invalidOption");
  DataType type = network.inputs[0].vocabulary > 0 ? DataType::int32 : DataType::float32;
  if (reader.has("input")) type = HG_TRY(reader.row("input", kInputTypes))->type;
  HG_TRY(reader.finish());
  if (type == DataType::uint8 && network.inputs[0].vocabulary > 0) {
    return reader.refuse("the model takes token ids, but uint8 holds pixels; use int32");
  }
  return type;
}

Result<Name> writePredictions(Writer& writer, const ModelGraph& network, const Weights& weights, const Batch& x) {
  Walk walk{&writer, &network, &weights};
  const Batch last = HG_TRY(walk.apply(network.spec["layers"], x));
  writer.setScope("output");
  Name y = walk.channelsLast(last);
  if (network.outputs[0].loss.targets == TargetKind::value) return y;
  return writer.node(network.outputs[0].loss.targets == TargetKind::label ? "Softmax" : "Sigmoid", {y});
}

Result<std::vector<uint8_t>> exportModel(const ModelGraph& network, const Weights& weights, const Export& settings) {
  for (size_t i = 0; i < weights.size(); ++i) {
    if (std::ranges::all_of(weights[i], [](float value) { return std::isfinite(value); })) continue;
    return fail("invalidWeights", "exportOnnx: the weight ", quote(network.weights[i].name),
                " holds a NaN or an infinity; train again with a lower learning rate");
  }
  Writer writer;
  const Json preprocessing = Json::parse(settings.metadata["preprocessing"].string()).value_or(Json());
  if (settings.takesColumns && preprocessing["kind"].string() == "table") {
    const Json labels = Json::parse(settings.metadata["labels"].string()).value_or(Json());
    HG_TRY(writeTableModel(writer, network, weights, preprocessing, labels));
  } else {
    const Batch x = writeInput(writer, network.inputs[0].shape, settings.input);
    writer.output("output", HG_TRY(writePredictions(writer, network, weights, x)), network.outputs[0].shape);
  }
  return writer.finish(settings.producerVersion, settings.metadata);
}

}  // namespace hg::onnx
