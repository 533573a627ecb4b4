#include "model/layers/parallel.h"

#include <algorithm>

#include "model/layers/shared/joins.h"

namespace hg::layers {

Result<> Parallel::Branches::read(const Json& json, std::string_view name, const Place& place) {
  constexpr int kMaxBranches = 16;
  const int count = sizeOf(json.items());
  if (json.isArray() && count >= 2 && count <= kMaxBranches && std::ranges::all_of(json.items(), &Json::isArray)) {
    return {};
  }
  return place.mustBe(name, cat("a list of 2 to ", kMaxBranches, " lists of layers"), json);
}

void Parallel::declare(Fields& f) {
  f.title("ParallelLayer", "Gives the input to each branch, and joins their outputs.",
          R"({"family": "block", "start": {"branches": [[], [{"type": "dense", "units": 8}]]}, "shows": ["join"]})");
  f.add("branches", branches).required().help("From 2 to 16 lists of layers. An empty one gives its input.");
  f.add("join", join)
      .oneOf({"concat", "product"})
      .help("`'concat'` joins along the last axis. `'product'` broadcasts, so `[c]` can gate `[h, w, c]`.");
}

Result<Value> Parallel::build(LayerBuilder& layer, Value /*x*/) const {
  return join == Join::product ? multiplyInputs(layer) : concatInputs(layer);
}

const LayerDef kParallel{.types = {"parallel"},
                         .create = makeLayer<Parallel>,
                         .steps = StepRule::own,
                         .branches = {"branches"},
                         .pytorch = {.features = FeatureOrder::concatenated}};

}  // namespace hg::layers
