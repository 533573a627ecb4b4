#include "model/layers/shared/attention.h"

#include <cmath>

#include "model/padding.h"

namespace hg::layers {
namespace {

/// Below any score, and yet finite when the largest is taken from it.
constexpr double kHiddenScore = -1e30;
/// A share below e^-25 is lost beside the largest, and its products would be denormal, which is slow.
constexpr double kLeastExponent = -25;

/// The softmax of [batch, heads, queries, keys] over the keys, before its division. Padding and hidden later keys get
/// exactly nothing.
Value powersOf(Value scores, const AttentionParts& parts) {
  const Value isLater = less(iota(*scores.graph(), scores.shape(), 2), iota(*scores.graph(), scores.shape(), 3));
  const auto hide = [&](Value x, double filling) {
    return fillPadding(parts.isCausal ? select(isLater, filling, x) : x, parts.lengths, static_cast<float>(filling), 3);
  };
  scores = hide(scores, kHiddenScore);
  return hide(exp(max(scores - stopGradient(reduceMax(scores, {-1}, true)), kLeastExponent)), 0);
}

/// Training divides after the product, which spares both passes some sweeps over the scores (Dao, 2023). Otherwise it
/// is a plain softmax, which ONNX runtimes know.
Value mix(Value powers, Value values, bool isTraining) {
  const Value totals = reduceSum(powers, {-1}, true);
  if (!isTraining) return contract("nhqk,nkhd->nqhd", powers / totals, values);
  return contract("nhqk,nkhd->nqhd", powers, values) / permute(totals, {0, 2, 1, 3});
}

}  // namespace

void Attention::declare(Fields& f) {
  f.add("heads", heads).range(1, kMaxExampleSize).required().help("It must divide the features.");
  f.add("bias", bias).help("Whether the projections add biases.");
}

Result<int> Attention::headWidth(const LayerBuilder& layer, Value queries, int keys) const {
  const int features = queries.size(2);
  if (features % heads != 0) {
    return layer.refuse("cannot split ", features, " features among ", heads,
                        " heads; give a number of heads that divides them");
  }
  HG_TRY(layer.reserve("scores", {heads, queries.size(1), keys}));
  return features / heads;
}

// q is a query's step, k a key's, h the head, and d a feature of that head.
Result<Value> Attention::attend(const LayerBuilder& layer, const AttentionParts& parts) const {
  const int width = parts.queries.size(3);
  const int features = heads * width;
  const Value scores = contract("nqhd,nkhd->nhqk", parts.queries, parts.keys) * (1 / std::sqrt(width));
  const Value mixed = mix(powersOf(scores, parts), parts.values, layer.training());
  const Value outward = HG_TRY(layer.matrix("outputWeight", {features, features}, features, features));
  const Value y = contract("nqhd,hdf->nqf", mixed, reshape(outward, {heads, width, features}));
  layer.countFlops(scores, (4 * width) + 6);
  layer.countFlops(y, (2 * features) + (bias ? 1 : 0));
  return bias ? y + HG_TRY(layer.weight("outputBias", {features})) : y;
}

}  // namespace hg::layers
