#include "model/custom/loss.h"

#include <algorithm>
#include <array>

#include "graph/ops.h"
#include "model/custom/function.h"
#include "model/forward.h"

namespace hg {
namespace {

struct NamedKind {
  std::string_view name;
  TargetKind kind;
};

constexpr std::array kTargetKinds{
    NamedKind{"value", TargetKind::value},
    NamedKind{"label", TargetKind::label},
    NamedKind{"probability", TargetKind::probability},
};

Result<Applied> applyLoss(const Json& function, const std::string& place, Value outputs, Value targets) {
  return applyFunction(function, place,
                       {outputs.graph, nullptr, {"output", "target"}, {{outputs, true}, {targets, true}}});
}

}  // namespace

Result<> readCustomLoss(Options& options, Loss& loss) {
  const TargetKind kind =
      options.has("targets") ? HG_TRY(options.row("targets", kTargetKinds))->kind : TargetKind::value;
  HG_TRY(expectTargets(options, loss, kind));
  if (options.has("targetShape")) {
    if (kind != TargetKind::value)
      return options.refuse("targetShape needs targets of \"value\"; leave one of them out");
    loss.target.clear();
    for (const double size : options.numbers("targetShape", Range::whole(1, kMaxExampleSize), kMaxExampleRank)) {
      loss.target.push_back(static_cast<int>(size));
    }
  }
  const Json& function = options.raw("function");
  HG_TRY(options.finish());
  if (elementCount(loss.target) > kMaxExampleSize) {
    return fail("tooLarge", options.place(), ": targetShape ", loss.target, " is past the limit of ", kMaxExampleSize,
                " values for one example; use smaller targets");
  }

  Graph trial;
  const Applied applied =
      HG_TRY(applyLoss(function, options.place(), trial.input({"output", withLeading(1, loss.output)}),
                       trial.input({"target", withLeading(1, loss.target)})));
  loss.widest = std::max(applied.widest, elementCount(loss.target));
  loss.measure = [function, target = loss.target](Value outputs, Value targets) {
    const Result<Applied> each =
        applyLoss(function, "", outputs, reshape(targets, withLeading(outputs.size(0), target)));
    require(each.has_value(), "a checked loss builds");
    const Value terms = flatRows(each->result);
    return reduceSum(terms, {1}) * (1.0 / terms.size(1));
  };
  return {};
}

}  // namespace hg
