#include "formats/onnx/layers.h"

#include <algorithm>
#include <array>

#include "model/layers/shared/norm.h"

namespace hg::onnx {
namespace {

Result<Batch> unchanged(const Site& /*site*/, const Batch& x) { return x; }

Result<Batch> dense(const Site& site, const Batch& x) {
  return site.gives(affine(site, site.walk->channelsLast(x), x.rank(), "weight", "bias"));
}

Result<Batch> reshape(const Site& site, const Batch& x) {
  if (x.shape == site.summary->output) return x;
  Batch y = site.gives(site.walk->reshape(x.isWhole ? x.name : site.walk->channelsLast(x), site.summary->output));
  y.isWhole = x.isWhole;
  return y;
}

Attribute epsilonOf(const Site& site) {
  const Json& given = site.option("epsilon");
  return {"epsilon", given.isNumber() ? given.number() : 1e-5};
}

Result<Batch> batchNorm(const Site& site, const Batch& x) {
  Name bias = site.weight("bias");
  if (bias.empty()) bias = site.store("bias", {x.shape.back()}, std::vector<float>(x.shape.back()));
  const std::vector inputs{site.walk->channelsFirst(x), site.weight("weight"), bias, site.weight("runningMean"),
                           site.weight("runningVar")};
  return site.gives(site.writer->node("BatchNormalization", inputs, {epsilonOf(site)}), true);
}

Result<Batch> layerNorm(const Site& site, const Batch& x) {
  const std::vector inputs{site.walk->channelsLast(x), site.weight("weight"), site.weight("bias")};
  return site.gives(site.writer->node("LayerNormalization", inputs, {epsilonOf(site)}));
}

Result<Batch> residual(const Site& site, const Batch& x) {
  Walk& walk = *site.walk;
  const Batch y = HG_TRY(walk.apply(site.option("layers"), x));
  const Batch skipped = HG_TRY(walk.apply(site.option("shortcut"), x));
  site.writer->setScope(site.summary->name);
  const bool isFirst = y.isChannelsFirst;
  return site.gives(site.writer->node("Add", {walk.arranged(y, isFirst), walk.arranged(skipped, isFirst)}), isFirst);
}

/// A factor with the axes of size 1 that make it broadcast against a batch of that rank.
Name raised(const Walk& walk, const Batch& x, int rank, bool channelsFirst) {
  if (x.rank() == rank) return walk.arranged(x, channelsFirst);
  Shape shape = x.shape;
  shape.insert(shape.begin(), rank - x.rank(), 1);
  if (channelsFirst) std::ranges::rotate(shape, shape.end() - 1);
  return walk.reshape(walk.arranged(x, channelsFirst), shape);
}

Result<Batch> parallel(const Site& site, const Batch& x) {
  std::vector<Batch> parts;
  for (const Json& branch : site.option("branches").items()) parts.push_back(HG_TRY(site.walk->apply(branch, x)));
  site.writer->setScope(site.summary->name);
  const bool isFirst = std::ranges::any_of(parts, &Batch::isChannelsFirst);
  std::vector<Name> names;
  names.reserve(parts.size());
  for (const Batch& part : parts) names.push_back(raised(*site.walk, part, sizeOf(site.summary->output) + 1, isFirst));
  if (site.option("join").string() != "product") {
    return site.gives(site.writer->node("Concat", names, {{"axis", isFirst ? 1 : -1}}), isFirst);
  }
  Name product = names[0];
  for (size_t i = 1; i < names.size(); ++i) product = site.writer->node("Mul", {product, names[i]});
  return site.gives(product, isFirst);
}

/// The tanh form, as it is usually spelled before the operator set that has Gelu.
Name gelu(Writer& w, const Name& x) {
  constexpr float kScale = 0.7978845608F;  // sqrt(2 / pi)
  const Name cubic = w.node("Mul", {w.node("Pow", {x, w.scalar(3)}), w.scalar(0.044715F)});
  const Name curve = w.node("Tanh", {w.node("Mul", {w.node("Add", {x, cubic}), w.scalar(kScale)})});
  return w.node("Mul", {w.node("Mul", {x, w.scalar(0.5)}), w.node("Add", {curve, w.scalar(1)})});
}

template <class Function>
struct Row {
  std::string_view name;
  Function write;
};

constexpr auto kLayers = std::to_array<Row<LayerExport>>({
    {"dense", dense},
    {"flatten", reshape},
    {"reshape", reshape},
    {"activation", unchanged},
    {"conv1d", conv},
    {"conv2d", conv},
    {"convTranspose1d", convTranspose},
    {"convTranspose2d", convTranspose},
    {"maxPool1d", maxPool},
    {"maxPool2d", maxPool},
    {"avgPool1d", avgPool},
    {"avgPool2d", avgPool},
    {"globalMaxPool", globalMaxPool},
    {"globalAvgPool", globalAvgPool},
    {"batchNorm", batchNorm},
    {"layerNorm", layerNorm},
    {"dropout", unchanged},
    {"residual", residual},
    {"parallel", parallel},
    {"embedding", embedding},
    {"positionEmbedding", positionEmbedding},
    {"gru", gru},
    {"lstm", lstm},
    {"selfAttention", selfAttention},
    {"upsample1d", upsample},
    {"upsample2d", upsample},
    {"randomShift", unchanged},
    {"randomFlip", unchanged},
    {"randomBrightness", unchanged},
    {"randomNoise", unchanged},
    {"custom", fromPrimitives},
});

constexpr auto kActivations = std::to_array<Row<ActivationExport>>({
    {"relu", [](Writer& w, const Name& x) { return w.node("Relu", {x}); }},
    {"sigmoid", [](Writer& w, const Name& x) { return w.node("Sigmoid", {x}); }},
    {"tanh", [](Writer& w, const Name& x) { return w.node("Tanh", {x}); }},
    {"gelu", gelu},
    {"leakyRelu", [](Writer& w, const Name& x) { return w.node("LeakyRelu", {x}, {{"alpha", 0.01}}); }},
    {"silu", [](Writer& w, const Name& x) { return w.node("Mul", {x, w.node("Sigmoid", {x})}); }},
    {"elu", [](Writer& w, const Name& x) { return w.node("Elu", {x}); }},
    {"relu6", [](Writer& w, const Name& x) { return w.node("Clip", {x, w.scalar(0), w.scalar(6)}); }},
    {"hardSigmoid", [](Writer& w, const Name& x) { return w.node("HardSigmoid", {x}, {{"alpha", 1.0 / 6}}); }},
    {"hardSwish", [](Writer& w, const Name& x) { return w.node("HardSwish", {x}); }},
});

template <class Function, size_t kSize>
Function lookUp(const std::array<Row<Function>, kSize>& table, std::string_view name) {
  const auto row = std::ranges::find(table, name, &Row<Function>::name);
  return row == table.end() ? nullptr : row->write;
}

}  // namespace

LayerExport findLayerExport(std::string_view type) { return lookUp(kLayers, type); }

ActivationExport findActivationExport(std::string_view name) { return lookUp(kActivations, name); }

Name affine(const Site& site, const Name& x, int rank, std::string_view matrix, std::string_view bias) {
  const Name weight = site.weight(matrix);
  const Name offset = site.weight(bias);
  if (rank == 2) return site.writer->node("Gemm", {x, weight, offset});
  const Name product = site.writer->node("MatMul", {x, weight});
  return offset.empty() ? product : site.writer->node("Add", {product, offset});
}

}  // namespace hg::onnx
