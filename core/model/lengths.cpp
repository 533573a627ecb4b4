#include "model/lengths.h"

#include <utility>

#include "model/forward.h"
#include "model/wiring.h"

namespace hg {

Result<std::vector<int>> LengthPlan::apply(const ModelGraph& model, std::vector<int> lengths, int64_t example) const {
  for (const auto& [layer, source, change, twin] : rules) {
    const int before = lengths[source];
    const auto refuse = [&](const std::string& problem) {
      return fail("invalidData", "lengths: example ", example, " reaches ", placeOfLayer(model, layer).text, " with ",
                  before, problem);
    };
    if (twin >= 0 && lengths[twin] != before) {
      return refuse(cat(" steps and with ", lengths[twin], ", which cannot be joined step by step; give both inputs ",
                        "one length, and after a stride, a length that it divides"));
    }
    const int64_t after = ((int64_t{before} * change.times) + change.plus) / change.over;
    if (after < 1) return refuse(R"( steps, which is too few for it; leave the example out, or use padding "same")");
    lengths.push_back(static_cast<int>(after));
  }
  std::vector<int> atOutputs;
  atOutputs.reserve(outputs.size());
  for (const int number : outputs) atOutputs.push_back(number < 0 ? 0 : lengths[number]);
  return atOutputs;
}

Result<LengthPlan> planLengths(const ModelGraph& model, const std::vector<bool>& isPadded) {
  Graph graph;
  Forward trial{&model, {}};
  if (const Result<> outcome = trial.runTrial(graph, isPadded); !outcome) {
    return fail("invalidData", "lengths: ", outcome.error().message());
  }
  LengthPlan plan{std::move(trial.lengthRules), {}};
  for (const Flow& output : trial.result.outputs) plan.outputs.push_back(trial.numberOf(output.lengths));
  return plan;
}

Result<> checkTakesPadding(const Loss& loss, std::string_view targets) {
  if (!loss.takesWeights({loss.output[0]})) {
    return fail("invalidData", "lengths: the loss of ", targets, " needs a target and a result for each of its ",
                loss.output[0], " steps, to leave the padding out; have its function keep that axis");
  }
  if (!loss.measurePadded) return {};
  Graph graph;
  const Flow output{graph.input({"output", withLeading(1, loss.output)}), graph.input({"lengths", {1}})};
  const Result<Value> terms = loss.measurePadded(output, graph.input({"target", withLeading(1, loss.target)}));
  if (!terms) return fail("invalidData", "lengths: ", terms.error().message());
  return {};
}

}  // namespace hg
