// The commands for baselines and metrics, for every kind of data. An instance makes one of each.
#include <array>
#include <optional>
#include <span>

#include "abi/modules.h"
#include "data/score/baselines.h"
#include "data/score/importance.h"
#include "data/score/scorer.h"

namespace hg::abi {
namespace {

using score::BaselineFit;

struct LinearInputs {
  ArrayView<double> weights;
  ArrayView<double> bias;
  bool isClassifier = false;
  ArrayView<float> x;
  size_t features = 0;
  void declare(Fields& f) {
    f.add("weights", weights);
    f.add("bias", bias);
    f.add("isClassifier", isClassifier);
    f.add("x", x);
    f.add("features", features);
  }
};

Result<TypedArray<double>> predictLinear(const LinearInputs& request) {
  const score::Linear linear{request.isClassifier, request.weights.copy(), request.bias.copy()};
  if (linear.weights.empty() || linear.weights.size() != linear.bias.size() * request.features) {
    return fail("invalidFile", "the model's linear baseline does not fit its inputs; train it again");
  }
  return linear.predict(request.x);
}

constexpr std::array kCommands{
    command<&BaselineFit::start>("startBaselines"),
    command<&BaselineFit::startLinear>("startLinear"),
    command<&BaselineFit::advanceLinear>("advanceLinear"),
    command<predictLinear>("predictLinear"),
    command<&score::Scorer::add>("addAnswers"),
    command<&score::Scorer::advance>("advanceScore"),
    command<&score::ImportanceSearch::start>("startImportance"),
    command<&score::ImportanceSearch::advance>("advanceImportance"),
};

}  // namespace

Commands scoreCommands() { return kCommands; }

}  // namespace hg::abi
