// The parts of a transformer: embeddings of tokens and of positions, and self-attention.
#include <algorithm>
#include <cmath>

#include "graph/ops.h"
#include "model/layers/families.h"
#include "model/layers/spatial.h"

namespace hg::layers {
namespace {

/// Small beside the steps of training, so that what is learned soon outweighs what was drawn.
constexpr Initializer kTableStart{.spread = 0.05};
/// Below any score, and yet finite when the largest is taken from it.
constexpr double kHiddenScore = -1e30;
/// A share below e^-25 is lost beside the largest, and its products would be denormal, which is slow.
constexpr double kLeastExponent = -25;

/// The softmax of [batch, heads, queries, keys] over the keys. Under `isCausal`, later keys get exactly nothing.
Value attentionShares(Value scores, bool isCausal) {
  const Value isLater = less(iota(*scores.graph, scores.shape(), 2), iota(*scores.graph, scores.shape(), 3));
  if (isCausal) scores = select(isLater, kHiddenScore, scores);
  Value shares = exp(max(scores - stopGradient(reduceMax(scores, {-1}, true)), kLeastExponent));
  if (isCausal) shares = select(isLater, 0, shares);
  return shares / reduceSum(shares, {-1}, true);
}

}  // namespace

Result<Value> embedding(Layer& layer, Value x) {
  const int vocabulary = layer.options.integer("vocabulary", 1, kMaxExampleSize);
  const int units = layer.options.integer("units", 1, kMaxExampleSize);
  layer.readMatrixOptions();
  HG_TRY(layer.options.finish());
  Forward& forward = *layer.forward;
  // Only the model's own input can be checked against the vocabulary before it reaches a device.
  if (elementCount(x.shape()) != elementCount(forward.input.shape()) ||
      reshape(x, forward.input.shape()) != forward.input) {
    return layer.options.refuse(
        "expects the model's input as ids, but a layer has changed it; put the embedding first");
  }
  if (x.rank() > kMaxExampleRank) {
    return layer.options.refuse("expects ids of at most ", kMaxExampleRank - 1, " axes but got ", exampleShape(x),
                                "; add a reshape layer before it");
  }
  forward.vocabulary = forward.vocabulary > 0 ? std::min(forward.vocabulary, vocabulary) : vocabulary;
  return gather(HG_TRY(layer.matrix("weight", {vocabulary, units}, vocabulary, units, kTableStart)), x);
}

Result<Value> positionEmbedding(Layer& layer, Value x) {
  layer.readMatrixOptions();
  HG_TRY(layer.options.finish());
  layer.countFlops(x, 1);
  return x + HG_TRY(layer.matrix("weight", exampleShape(x), x.size(1), x.size(-1), kTableStart));
}

Result<Value> selfAttention(Layer& layer, Value x) {
  const int heads = layer.options.integer("heads", 1, kMaxExampleSize);
  const bool isCausal = layer.options.flag("causal", false);
  const bool hasBias = layer.options.flag("bias", true);
  layer.readMatrixOptions();
  HG_TRY(layer.options.finish());
  HG_TRY(expectSpatial(layer, x, 1));
  const int steps = x.size(1);
  const int features = x.size(2);
  if (features % heads != 0) {
    return layer.options.refuse("cannot split ", features, " features among ", heads,
                                " heads; give a number of heads that divides them");
  }
  HG_TRY(layer.reserve("scores", {heads, steps, steps}));
  HG_TRY(layer.reserve("projections", {steps, 3, features}));
  const int width = features / heads;

  // p is the part (query, key or value), h the head, and d a feature of that head.
  const Value inward = HG_TRY(layer.matrix("weight", {features, 3 * features}, features, 3 * features,
                                           Initializer::glorot(features, 3 * features)));
  Value parts = contract("ntf,fphd->ntphd", x, reshape(inward, {features, 3, heads, width}));
  if (hasBias) parts = parts + reshape(HG_TRY(layer.weight("bias", {3 * features})), {3, heads, width});
  const Value scores = contract("nqhd,nkhd->nhqk", pick(parts, 2, 0), pick(parts, 2, 1)) * (1 / std::sqrt(width));
  const Value mixed = contract("nhqk,nkhd->nqhd", attentionShares(scores, isCausal), pick(parts, 2, 2));

  const Value outward = HG_TRY(layer.matrix("outputWeight", {features, features}, features, features));
  const Value y = contract("nqhd,hdf->nqf", mixed, reshape(outward, {heads, width, features}));
  layer.countFlops(x, (8 * features) + (hasBias ? 4 : 0));
  layer.countFlops(scores, (4 * width) + 6);
  return hasBias ? y + HG_TRY(layer.weight("outputBias", {features})) : y;
}

}  // namespace hg::layers
