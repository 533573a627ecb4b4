#include "model/summary.h"

namespace hg {

Json summarize(const ModelGraph& model) {
  Json layers = Json::array();
  int64_t parameters = 0;
  int64_t trainable = 0;
  int64_t flops = 0;
  for (const LayerNode& layer : model.layers) {
    Json row = Json::object({{"name", layer.name},
                             {"type", layer.type},
                             {"depth", layer.depth},
                             {"output", layer.output},
                             {"parameters", layer.parameters},
                             {"flops", layer.flops},
                             {"trainable", layer.trainable}});
    if (!layer.from.empty()) row.set("from", layer.from);
    if (const LayerNode& owner = model.layers[layer.owner]; &owner != &layer) row.set("shares", owner.name);
    layers.push(std::move(row));
    parameters += layer.parameters;
    flops += layer.flops;
  }
  for (const Weight& weight : model.weights) trainable += weight.trainable ? elementCount(weight.shape) : 0;
  Json summary = Json::object(
      {{"layers", layers}, {"parameters", parameters}, {"trainableParameters", trainable}, {"flops", flops}});

  Json inputs = Json::object();
  for (const ModelInput& input : model.inputs) inputs.set(input.name, input.shape);
  if (!model.inputs[0].name.empty()) summary.set("inputs", inputs);
  Json outputs = Json::object();
  for (const ModelOutput& output : model.outputs) outputs.set(output.name, output.shape);
  if (!model.outputs[0].name.empty()) summary.set("outputs", outputs);
  return summary;
}

}  // namespace hg
