// Finds a softmax among the primitives, with the masks that attention puts around it. One operator is twice as fast.
#include <limits>

#include "formats/onnx/translator.h"

namespace hg::onnx {
namespace {

/// Float32 holds no difference between a share below this power of e and zero, beside a largest share of 1.
constexpr float kNegligibleExponent = -25;
/// A score at or below this is lost beside any other, and absorbs any that is added to it.
constexpr float kHiddenScore = -1e29F;

bool isConstantAtMost(Value x, float most) { return x.node().op == Op::constant && x.node().value <= most; }

/// The axis of the reduction `op` of x, if `spread` is that with the axis put back.
std::optional<int> spreadReduction(Value spread, Op op, Value x) {
  if (spread.node().op != Op::broadcast) return {};
  Value y = spread.input(0);
  const Shape kept = y.shape();
  while (y.node().op == Op::reshape || y.node().op == Op::stopGradient) y = y.input(0);
  if (y.node().op != op || y.input(0) != x || y.node().ints.size() != 1) return {};
  const int axis = y.node().ints[0];
  Shape expected = x.shape();
  expected[axis] = 1;
  return kept == expected ? std::optional(axis) : std::nullopt;
}

struct Mask {
  Value condition;
  bool hidesWhereTrue = false;
  bool operator==(const Mask&) const = default;
};

/// Takes off x each select that puts a constant from `least` to `most` in place of some of its values.
std::vector<Mask> unmask(Value& x, float least, float most) {
  const auto isFilling = [&](Value side) { return isConstantAtMost(side, most) && side.node().value >= least; };
  std::vector<Mask> masks;
  while (x.node().op == Op::select && (isFilling(x.input(1)) || isFilling(x.input(2)))) {
    masks.push_back({x.input(0), isFilling(x.input(1))});
    x = x.input(masks.back().hidesWhereTrue ? 2 : 1);
  }
  return masks;
}

}  // namespace

std::optional<Rule> softmaxRule(Value y) {
  if (y.node().op != Op::div) return {};
  const std::optional<int> axis = spreadReduction(y.input(1), Op::reduceSum, y.input(0));
  Value x = y.input(0);
  const std::vector<Mask> masks = unmask(x, 0, 0);
  if (!axis || x.node().op != Op::exp) return {};
  x = x.input(0);
  // Softmax takes off the maximum itself, and needs no floor under what is left.
  const bool hasFloor = x.node().op == Op::max && isConstantAtMost(x.input(1), kNegligibleExponent);
  const Value shifted = hasFloor ? x.input(0) : x;
  if (shifted.node().op == Op::sub && spreadReduction(shifted.input(1), Op::reduceMax, shifted.input(0)) == axis) {
    x = shifted.input(0);
  }
  if (!masks.empty() && unmask(x, std::numeric_limits<float>::lowest(), kHiddenScore) != masks) return {};

  std::vector inputs{x};
  for (const Mask& mask : masks) inputs.push_back(mask.condition);
  return Rule{inputs, [x, masks, along = *axis](Translator& t) {
                Writer& w = t.writer;
                Tensor result = t.whole(x);
                // A mask is far smaller than the scores, and adding is faster than choosing.
                for (const auto& [condition, hidesWhereTrue] : masks) {
                  std::vector names{arranged(w, t.as(DataType::boolean, condition), result.axes, false).name,
                                    w.scalar(0), w.scalar(0)};
                  names[hidesWhereTrue ? 1 : 2] = w.scalar(kHiddenScore);
                  result.name = w.node("Add", {result.name, w.node("Where", names)});
                }
                result.name = w.node("Softmax", {result.name}, {{"axis", result.position(along)}});
                return result;
              }};
}

}  // namespace hg::onnx
