#include "model/custom/loss.h"

#include <algorithm>

#include "graph/ops.h"
#include "model/custom/function.h"
#include "model/limits.h"

namespace hg {
namespace {

/// `targets` is [batch, values], and has the output's steps along the first axis of `target`, if those are padded.
Result<Applied> applyLoss(const TracedFunction& function, const Place& place, const Shape& target, const Flow& output,
                          Value targets) {
  const Flow shaped{reshape(targets, batchShape(targets, target)), output.lengths};
  return applyFunction(function, place, {nullptr, {"output", "target"}, {argumentTerm(output), argumentTerm(shaped)}});
}

}  // namespace

void declareCustomLoss(Fields& f, LossOptions& options) {
  f.title("CustomLoss", "What `defineLoss` gives.");
  f.add("targets", options.targets)
      .oneOf({"value", "label", "probability"})
      .help(
          "What `y` holds, which also decides what `predict` gives and how accuracy is counted: any `'value'` as for "
          "`mse`, a class `'label'` as for `crossEntropy`, or a `'probability'` as for `binaryCrossEntropy`.");
  f.add("targetShape", options.targetShape)
      .range(1, kMaxExampleSize)
      .length(1, kMaxExampleRank)
      .help("The shape of one example's target, where `targets` is `'value'`. Default: the shape of the output.");
  options.function.addTo(f);
}

Result<> buildCustomLoss(const LossOptions& options, const Place& place, Loss& loss) {
  HG_TRY(expectTargets(place, loss, options.targets));
  if (!options.targetShape.empty()) {
    if (options.targets != TargetKind::value) {
      return place.refuse("targetShape needs targets of \"value\"; leave one of them out");
    }
    loss.target = options.targetShape;
  }
  const TracedFunction& function = options.function;
  if (function.inputs) return place.refuse("its function was traced for a layer; make it with defineLoss");
  if (elementCount(loss.target) > kMaxExampleSize) {
    return fail("tooLarge", place.text, ": targetShape ", loss.target, " is past the limit of ", kMaxExampleSize,
                " values for one example; use smaller targets");
  }

  Graph trial;
  const Applied applied =
      HG_TRY(applyLoss(function, place, loss.target, {trial.input({"output", withLeading(1, loss.output)})},
                       trial.input({"target", withLeading(1, loss.target)})));
  loss.terms = exampleShape(applied.result.value);
  loss.widest = std::max(applied.widest, elementCount(loss.target));
  loss.measurePadded = [function, place, target = loss.target](const Flow& output, Value targets) -> Result<Value> {
    const Flow terms = HG_TRY(applyLoss(function, place, target, output, targets)).result;
    if (terms.lengths == output.lengths) return flatRows(terms.value);
    return place.refuse("its result has no term for each step; have its function keep that axis");
  };
  loss.measure = [padded = loss.measurePadded](Value outputs, Value targets) { return *padded({outputs}, targets); };
  return {};
}

}  // namespace hg
