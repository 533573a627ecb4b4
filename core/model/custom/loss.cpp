#include "model/custom/loss.h"

#include <algorithm>

#include "graph/ops.h"
#include "model/custom/function.h"
#include "model/forward.h"

namespace hg {
namespace {

Result<Applied> applyLoss(const Json& function, const std::string& place, Value outputs, Value targets) {
  return applyFunction(function, place,
                       {outputs.graph, nullptr, {"output", "target"}, {{outputs, true}, {targets, true}}});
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
  f.add("function", options.function).required().typeScript("TracedFunction").help("The function, as it was traced.");
}

Result<> buildCustomLoss(const LossOptions& options, const Place& place, Loss& loss) {
  HG_TRY(expectTargets(place, loss, options.targets));
  if (!options.targetShape.empty()) {
    if (options.targets != TargetKind::value) {
      return place.refuse("targetShape needs targets of \"value\"; leave one of them out");
    }
    loss.target = options.targetShape;
  }
  const Json& function = options.function;
  if (elementCount(loss.target) > kMaxExampleSize) {
    return fail("tooLarge", place.text, ": targetShape ", loss.target, " is past the limit of ", kMaxExampleSize,
                " values for one example; use smaller targets");
  }

  Graph trial;
  const Applied applied = HG_TRY(applyLoss(function, place.text, trial.input({"output", withLeading(1, loss.output)}),
                                           trial.input({"target", withLeading(1, loss.target)})));
  loss.terms = exampleShape(applied.result);
  loss.widest = std::max(applied.widest, elementCount(loss.target));
  loss.measure = [function, target = loss.target](Value outputs, Value targets) {
    const Result<Applied> each =
        applyLoss(function, "", outputs, reshape(targets, withLeading(outputs.size(0), target)));
    require(each.has_value(), "a checked loss builds");
    return flatRows(each->result);
  };
  return {};
}

}  // namespace hg
