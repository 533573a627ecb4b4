// The commands for baselines and metrics, for every kind of data. An instance fits one baseline at a time.
#include <array>
#include <optional>
#include <span>

#include "abi/modules.h"
#include "data/score/baselines.h"
#include "data/score/metrics.h"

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

/// `Actual` is int for classes, and double for values.
template <class Actual>
struct Predictions {
  ArrayView<Actual> actual;
  ArrayView<double> values;
  size_t width = 1;
  std::optional<ArrayView<int>> groupsIfAny;
  void declare(Fields& f) {
    f.add("actual", actual);
    f.add("answers", values);
    f.add("width", width).range(1);
    f.add("groups", groupsIfAny);
  }

  std::span<const int> groups() const { return orEmpty(groupsIfAny); }
  Result<score::Answers> answers() const {
    const score::Answers given{values, width};
    HG_TRY(checkAnswers(actual, given, groups()));
    return given;
  }
};

Result<score::ClassMetrics> measureClasses(const Predictions<int>& request) {
  return score::measureClasses(request.actual, HG_TRY(request.answers()), request.groups());
}

Result<score::ClassReport> reportClasses(const Predictions<int>& request) {
  return score::reportClasses(request.actual, HG_TRY(request.answers()));
}

Result<TypedArray<double>> logLosses(const Predictions<int>& request) {
  return score::logLosses(request.actual, HG_TRY(request.answers()));
}

Result<score::ValueMetrics> measureValues(const Predictions<double>& request) {
  return score::measureValues(request.actual, HG_TRY(request.answers()), request.groups());
}

Result<TypedArray<int>> worstValues(const Predictions<double>& request) {
  return score::worstValues(request.actual, HG_TRY(request.answers()));
}

Result<TypedArray<double>> squaredErrors(const Predictions<double>& request) {
  return score::squaredErrors(request.actual, HG_TRY(request.answers()));
}

struct Changes {
  ArrayView<double> changes;
  ArrayView<int> groups;
  void declare(Fields& f) {
    f.add("changes", changes);
    f.add("groups", groups);
  }
};

score::Estimate measureChange(const Changes& request) {
  return score::measureChange(request.changes.copy(), request.groups);
}

constexpr std::array kCommands{
    command<&BaselineFit::start>("startBaselines"),
    command<&BaselineFit::startLinear>("startLinear"),
    command<&BaselineFit::advanceLinear>("advanceLinear"),
    command<predictLinear>("predictLinear"),
    command<measureClasses>("measureClasses"),
    command<reportClasses>("reportClasses"),
    command<logLosses>("logLosses"),
    command<measureValues>("measureValues"),
    command<worstValues>("worstValues"),
    command<squaredErrors>("squaredErrors"),
    command<measureChange>("measureChange"),
};

}  // namespace

Commands scoreCommands() { return kCommands; }

}  // namespace hg::abi
