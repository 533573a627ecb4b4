// Embeddings, recurrences and attention. A recurrence is one GRU or LSTM node, and is not unrolled.
#include <cmath>

#include "formats/onnx/layers.h"
#include "formats/transpose.h"

namespace hg::onnx {
namespace {

/// Appends a weight [rows, gates * units] as [gates * units, rows], with gate i taken from our gate `gates[i]`.
void appendGates(std::vector<float>& out, const Site::Values& weight, const std::vector<int>& gates) {
  const std::vector<float> byGate = transposed(weight.values, weight.shape, {1, 0});
  const auto size = std::ssize(byGate) / std::ssize(gates);
  for (const int gate : gates)
    out.insert(out.end(), byGate.begin() + (gate * size), byGate.begin() + ((gate + 1) * size));
}

Batch recur(const Site& site, const Batch& x, std::string_view op, const std::vector<int>& gates,
            std::vector<Attribute> attributes) {
  Writer& writer = *site.writer;
  const int units = site.summary->output.back();
  const auto matrix = [&](std::string_view role) {
    const Site::Values weight = site.find(role);
    std::vector<float> values;
    appendGates(values, weight, gates);
    return site.store(role, {1, weight.shape[1], weight.shape[0]}, values);
  };
  std::vector<float> biases;
  appendGates(biases, site.find("bias"), gates);
  appendGates(biases, site.find("recurrentBias"), gates);

  const std::vector<int> timeFirst = x.isChannelsFirst ? std::vector{2, 0, 1} : std::vector{1, 0, 2};
  const std::vector inputs{writer.node("Transpose", {site.walk->arranged(x, x.isChannelsFirst)}, {{"perm", timeFirst}}),
                           matrix("weight"), matrix("recurrentWeight"),
                           biases.empty() ? Name() : site.store("bias", {1, sizeOf(biases)}, biases)};
  attributes.emplace_back("hidden_size", units);
  attributes.emplace_back("direction", site.option("reverse").boolean() ? "reverse" : "forward");
  // Every state, [steps, 1, batch, units], and the last, [1, batch, units].
  const std::vector<Name> states = writer.node(op, inputs, attributes, 2);
  if (!site.option("sequence").boolean()) return site.gives(writer.node("Squeeze", {states[1], writer.integers({0})}));
  const Name sequence = writer.node("Squeeze", {states[0], writer.integers({1})});
  return site.gives(writer.node("Transpose", {sequence}, {{"perm", std::vector{1, 0, 2}}}));
}

}  // namespace

Result<Batch> embedding(const Site& site, const Batch& x) {
  const Name ids = x.isWhole ? x.name : site.writer->cast(site.walk->channelsLast(x), DataType::int32);
  return site.gives(site.writer->node("Gather", {site.weight("weight"), ids}));
}

Result<Batch> positionEmbedding(const Site& site, const Batch& x) {
  return site.gives(site.writer->node("Add", {site.walk->channelsLast(x), site.weight("weight")}));
}

// Our gates are reset, update, new. ONNX's are update, reset, new.
Result<Batch> gru(const Site& site, const Batch& x) {
  return recur(site, x, "GRU", {1, 0, 2}, {{"linear_before_reset", 1}});
}

// Our gates are input, forget, candidate, output. ONNX's are input, output, forget, candidate.
Result<Batch> lstm(const Site& site, const Batch& x) { return recur(site, x, "LSTM", {0, 3, 1, 2}, {}); }

Result<Batch> selfAttention(const Site& site, const Batch& x) {
  constexpr float kHiddenScore = -1e30F;
  Writer& writer = *site.writer;
  const int steps = x.shape[0];
  const int heads = site.option("heads").integer();
  const int width = x.shape[1] / heads;
  const std::vector<int> headsFirst{0, 2, 1, 3};

  const Name projected = affine(site, site.walk->channelsLast(x), x.rank(), "weight", "bias");
  const std::vector<Name> parts = writer.node("Split", {projected}, {{"axis", 2}}, 3);
  const auto byHead = [&](const Name& part, const std::vector<int>& order) {
    return writer.node("Transpose", {site.walk->reshape(part, {steps, heads, width})}, {{"perm", order}});
  };
  Name scores = writer.node("MatMul", {byHead(parts[0], headsFirst), byHead(parts[1], {0, 2, 3, 1})});
  scores = writer.node("Mul", {scores, writer.scalar(1 / std::sqrt(static_cast<float>(width)))});
  if (site.option("causal").boolean()) {
    const Name hidden = writer.node("Expand", {writer.scalar(kHiddenScore), writer.integers({steps, steps})});
    const Name aboveDiagonal = writer.node("Squeeze", {writer.integers({1})});
    scores = writer.node("Add", {scores, writer.node("Trilu", {hidden, aboveDiagonal})});
  }
  const Name mixed = writer.node("MatMul", {writer.node("Softmax", {scores}), byHead(parts[2], headsFirst)});
  const Name joined = site.walk->reshape(writer.node("Transpose", {mixed}, {{"perm", headsFirst}}), x.shape);
  return site.gives(affine(site, joined, x.rank(), "outputWeight", "outputBias"));
}

}  // namespace hg::onnx
