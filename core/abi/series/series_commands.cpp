// The commands that cut windows from the instance's Dataset. An instance holds one series at a time.
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "abi/modules.h"
#include "base/shape.h"
#include "data/series/answer_key.h"
#include "data/series/contents.h"
#include "data/series/preparation.h"
#include "data/series/use.h"

namespace hg::abi {
namespace {

using series::Purpose;

struct SeriesState {
  series::Encoder encoder;
  /// While there is one, the series is being learned from. Otherwise it is given to a model, for a purpose.
  std::optional<series::Preparation> preparation;
  Purpose purpose = Purpose::score;
  /// Of the windows that have been cut, which go by their last steps.
  std::vector<series::Outlier> outliers;
};

struct Inspection {
  series::Summary summary;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.add("timeline", summary);
    f.add("warnings", warnings);
  }
};

Result<Inspection> inspectSeries(data::Dataset& dataset, const series::TimelineOptions& options) {
  const series::Series series = HG_TRY(series::findSeries(dataset, options, {}));
  return Inspection{series.summary(), series.warnings};
}

struct Traces {
  std::string axis;
  std::vector<series::Trace> recordings;

  void declare(Fields& f) {
    f.add("axis", axis).typeScript("'number' | 'date' | 'timeOfDay'");
    f.add("recordings", recordings);
  }
};

Result<Traces> traceSeries(data::Dataset& dataset, const series::TimelineOptions& options) {
  static constexpr std::array kAxes{"number", "date", "timeOfDay"};  // In the order of Times::Kind.
  const series::Series series = HG_TRY(series::findSeries(dataset, options, {}));
  return Traces{kAxes.at(std::to_underlying(series.line.kind)), series.traces()};
}

Result<> prepareSeries(SeriesState& state, const series::PrepareOptions& options) {
  state = {};
  return state.preparation.emplace(options, state.encoder).start(stateOf<data::Dataset>());
}

struct SavedModel {
  Json preprocessing;
  /// The network's, where there is one.
  std::optional<std::vector<int>> input;
  std::optional<Purpose> purpose;

  void declare(Fields& f) {
    f.add("preprocessing", preprocessing).typeScript("object");
    f.add("input", input).typeScript("readonly number[]");
    f.add("purpose", purpose).oneOf(series::kPurposes);
  }

  Purpose purposeFor(const series::Preprocessing& read) const {
    return purpose.value_or(read.plan.horizon > 0 ? Purpose::last : Purpose::all);
  }
};

/// The preprocessing in its latest form, with the schema that rows need for the purpose.
Result<series::Preprocessing> readSeriesModel(const SavedModel& model) {
  series::Preprocessing read = HG_TRY(series::readPreprocessing(model.preprocessing));
  if (model.input && *model.input != std::vector{read.plan.window, sizeOf(read.channels)}) {
    return fail("invalidFile", "the model's preprocessing does not suit its input; train the model again");
  }
  read.schema = series::schemaFor(read, model.purposeFor(read));
  return read;
}

Result<> openSeries(SeriesState& state, const SavedModel& model) {
  series::Preprocessing read = HG_TRY(series::readPreprocessing(model.preprocessing));
  state = {.purpose = model.purposeFor(read)};
  state.encoder = HG_TRY(series::encoderFor(stateOf<data::Dataset>(), std::move(read), state.purpose));
  return {};
}

/// Does a slice of what prepareSeries or openSeries began, and gives the share that is done.
Result<double> advanceSeries(SeriesState& state) {
  if (state.preparation) return state.preparation->advance();
  HG_TRY(series::addNextColumn(state.encoder, state.purpose));
  return static_cast<double>(sizeOf(state.encoder.columns)) / sizeOf(state.encoder.preprocessing.fields);
}

series::PreparedSeries preparedSeries(SeriesState& state) { return state.preparation->prepared(); }

struct ChosenWindows {
  TypedArray<int> ends;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.add("ends", ends);
    f.add("warnings", warnings);
  }
};

Result<ChosenWindows> chooseWindows(SeriesState& state) {
  std::vector<int> ends = HG_TRY(series::chooseWindows(state.encoder, state.purpose));
  return ChosenWindows{std::move(ends), state.encoder.series.warnings};
}

TypedArray<float> cutWindows(SeriesState& state, ArrayView<int> ends) {
  series::Cut cut = state.encoder.cut(ends);
  if (!state.preparation) state.outliers.insert(state.outliers.end(), cut.outliers.begin(), cut.outliers.end());
  return std::move(cut.x);
}

TypedArray<float> windowTargets(const SeriesState& state, ArrayView<int> ends) { return state.encoder.targets(ends); }

struct Outputs {
  ArrayView<int> ends;
  ArrayView<double> outputs;

  void declare(Fields& f) {
    f.add("ends", ends);
    f.add("outputs", outputs);
  }
};

Result<TypedArray<double>> decodeWindows(const SeriesState& state, const Outputs& request) {
  return state.encoder.decode(request.ends, request.outputs, state.purpose == Purpose::score);
}

series::AnswerKey answerKey(const SeriesState& state, ArrayView<int> ends) {
  static const series::StepParts kNoSplit;
  const series::StepParts& split = state.preparation ? state.preparation->parts() : kNoSplit;
  return series::answerKey(state.encoder, ends, split.subjects);
}

/// Once the windows have been cut.
series::AnswerPlaces placeAnswers(const SeriesState& state, ArrayView<int> ends) {
  return series::placeAnswers(state.encoder, ends, state.outliers);
}

constexpr std::array kCommands{
    command<series::contentsOf>("seriesContents"), command<inspectSeries>("inspectSeries"),
    command<traceSeries>("traceSeries"),           command<prepareSeries>("prepareSeries"),
    command<readSeriesModel>("readSeriesModel"),   command<openSeries>("openSeries"),
    command<advanceSeries>("advanceSeries"),       command<preparedSeries>("preparedSeries"),
    command<chooseWindows>("chooseWindows"),       command<cutWindows>("cutWindows"),
    command<windowTargets>("windowTargets"),       command<decodeWindows>("decodeWindows"),
    command<answerKey>("seriesAnswerKey"),         command<placeAnswers>("placeSeriesAnswers"),
};

}  // namespace

Commands seriesCommands() { return kCommands; }

}  // namespace hg::abi
