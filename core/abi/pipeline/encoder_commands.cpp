// The commands that apply a table's stored preprocessing: rows to inputs, and outputs to answers.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "abi/pipeline/table_encoding.h"

namespace hg::abi {
namespace {

struct Layout {
  data::TableSchema schema;
  std::vector<int> widths;

  void declare(Fields& f) {
    f.add("schema", schema);
    f.add("widths", widths);
  }
};

/// Checks and migrates it. Gives how to read rows for it, and the width of each input.
Result<Layout> describePreprocessing(const StoredPreprocessing& request) {
  table::Preprocessing preprocessing = HG_TRY(table::readPreprocessing(request.preprocessing));
  Layout layout{std::move(preprocessing.schema)};
  for (const table::Input& input : preprocessing.inputs) layout.widths.push_back(input.width());
  return layout;
}

Result<> usePreprocessing(TableEncoding& state, const StoredPreprocessing& request) {
  state.encoder.reset();
  state.preprocessing = HG_TRY(table::readPreprocessing(request.preprocessing));
  return {};
}

struct Started {
  int width = 0;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.add("width", width);
    f.add("warnings", warnings);
  }
};

/// Ties the preprocessing in use to the instance's Dataset.
Result<Started> startEncoding(TableEncoding& state) {
  state.encoder = HG_TRY(table::Encoder::create(state.preprocessing, stateOf<data::Dataset>()));
  Started started{state.encoder->width()};
  state.encoder->noteUnseenLevels(started.warnings);
  return started;
}

table::Encoder& encoderOf(TableEncoding& state) {
  require(state.encoder.has_value(), "startEncoding comes first");
  return *state.encoder;
}

Result<> checkEncodedRows(TableEncoding& state, int rows) {
  return table::checkEncodedSize(rows, encoderOf(state).width());
}

ArrayView<float> encodeInputs(TableEncoding& state, ArrayView<int> rows) { return encoderOf(state).encode(rows); }

struct Outside {
  TypedArray<uint8_t> marks;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.add("marks", marks);
    f.add("warnings", warnings);
  }
};

Outside markOutside(TableEncoding& state, ArrayView<int> rows) {
  Outside outside;
  outside.marks = encoderOf(state).markOutside(rows, outside.warnings);
  return outside;
}

struct AnswersRequest {
  std::vector<std::string> labels;
  table::Purpose purpose = table::Purpose::learn;

  void declare(Fields& f) {
    f.add("labels", labels).byDefault(Json::array());
    f.add("purpose", purpose).oneOf({"learn", "score"});
  }
};

struct Answered {
  TypedArray<int> rows;
  std::optional<std::vector<std::string>> labels;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.add("rows", rows);
    f.add("labels", labels);
    f.add("warnings", warnings);
  }
};

/// Reads the target's column. Gives the rows that have an answer to use.
Result<Answered> readAnswers(TableEncoding& state, const AnswersRequest& request) {
  Answered answered;
  state.answers = HG_TRY(encoderOf(state).readAnswers(request.labels, request.purpose, answered.warnings));
  answered.rows = state.answers.answeredRows();
  if (state.answers.hasClasses()) answered.labels = state.answers.labels;
  return answered;
}

/// The classes, or else the values both as they are and as the network learns them.
struct Answers {
  TypedArray<int> classes;
  TypedArray<double> values;
  TypedArray<float> scaled;

  void declare(Fields& f) {
    f.add("classes", classes);
    f.add("values", values);
    f.add("scaled", scaled);
  }
};

Answers encodeAnswers(TableEncoding& state, ArrayView<int> rows) {
  if (state.answers.hasClasses()) return {data::take(state.answers.classes, rows)};
  const std::optional<table::TargetRule>& target = state.preprocessing.target;
  require(target && target->transform, "values have a transform");
  const data::TargetTransform& transform = *target->transform;
  const data::Clip clip = transform.clip();
  Answers answers{{}, data::take(state.answers.values, rows), std::vector<float>(rows.size())};
  float* scaled = answers.scaled.data();
  for (const double value : answers.values) {
    *scaled++ = static_cast<float>(clip((value - transform.mean) / transform.scale));
  }
  return answers;
}

struct Outputs {
  table::TargetRule target;
  ArrayView<double> outputs;

  void declare(Fields& f) {
    f.add("target", target);
    f.add("outputs", outputs);
  }
};

/// A regression's outputs as answers. Probabilities stay as they are.
TypedArray<double> decodeOutputs(const Outputs& request) {
  std::vector<double> answers = request.outputs.copy();
  if (const std::optional<data::TargetTransform>& transform = request.target.transform) {
    for (double& answer : answers) answer = transform->invert(answer);
  }
  return answers;
}

constexpr std::array kCommands{
    command<describePreprocessing>("describePreprocessing"),
    command<usePreprocessing>("usePreprocessing"),
    command<startEncoding>("startEncoding"),
    command<checkEncodedRows>("checkEncodedRows"),
    command<encodeInputs>("encodeInputs"),
    command<markOutside>("markOutside"),
    command<readAnswers>("readAnswers"),
    command<encodeAnswers>("encodeAnswers"),
    command<decodeOutputs>("decodeOutputs"),
};

}  // namespace

Commands encoderCommands() { return kCommands; }

}  // namespace hg::abi
