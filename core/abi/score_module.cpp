// The score module: splits, baselines and metrics, for every kind of data. src/data/score is the other side.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "abi/abi.h"
#include "base/random.h"
#include "data/score/groups.h"
#include "data/score/linear.h"
#include "data/score/metrics.h"
#include "data/score/splits.h"

namespace hg::abi {
namespace {

constexpr int kMaxClasses = 1024;

/// The fit under way. Each has an instance of the module to itself.
struct Fitting {
  std::vector<float> targets;
  int outputs = 0;
  bool isClassifier = false;
  std::optional<score::LinearFit> linear;
};

Fitting& fitting() {
  static Fitting current;
  return current;
}

/// Takes {rows, seed}, {validation, test} or {folds}, and the classes, groups and times. Gives lists of rows.
Result<Message> split(const Message& request) {
  const Json& json = request.json;
  const score::SplitPlan plan{json["rows"].integer(), static_cast<uint64_t>(json["seed"].number()),
                              viewBlob<int>(request, 0), viewBlob<int>(request, 1), viewBlob<double>(request, 2)};
  Message reply;
  for (const std::vector<int>& rows :
       HG_TRY(json["folds"].isNumber() ? splitFolds(plan, json["folds"].integer())
                                       : splitRows(plan, json["validation"].number(), json["test"].number()))) {
    reply.blobs.push_back(toBlob(rows));
  }
  return reply;
}

/// Takes {isFirstGiven, least, isSingle}, the classes and each column's codes. Gives which columns are kept apart, and
/// the first row of each row's group.
Message joinGroups(const Message& request) {
  const Json& json = request.json;
  score::GroupPlan plan{.classes = viewBlob<int>(request, 0),
                        .isFirstGiven = json["isFirstGiven"].boolean(),
                        .least = json["least"].integer(),
                        .isSingle = json["isSingle"].boolean()};
  for (size_t i = 1; i < request.blobs.size(); ++i) plan.columns.push_back(viewBlob<int>(request, i));
  const score::Groups groups = score::joinGroups(plan);
  return {groups.areKept, {toBlob(groups.firsts)}};
}

/// Takes {rows, seed, round}. Gives the rows in a random order.
Message shuffle(const Json& json) {
  std::vector<int> rows(json["rows"].integer());
  std::iota(rows.begin(), rows.end(), 0);  // NOLINT(modernize-use-ranges): libc++ 19 has no ranges::iota.
  Random(static_cast<uint64_t>(json["seed"].number()), RandomUse::shuffle, json["round"].integer()).shuffle(rows);
  return {Json(), {toBlob(rows)}};
}

/// Takes {rows, features, outputs, classes} and the targets. Gives {task, trivial}, and the rows for startLinear.
Result<Message> startBaselines(const Message& request) {
  const Json& json = request.json;
  const std::span<const float> y = viewBlob<float>(request, 0);
  const int rows = json["rows"].integer();
  const int outputs = json["outputs"].integer();
  const bool isClassifier = json["classes"].isNumber();
  if (rows < 1 || json["features"].integer() < 1) return fail("invalidData", "there are no examples to train on");
  std::vector<double> trivial(outputs);
  for (size_t i = 0; i < y.size(); ++i) {
    require(!isClassifier || (y[i] >= 0 && y[i] < static_cast<float>(outputs)), "a label is one of the classes");
    trivial[isClassifier ? static_cast<size_t>(y[i]) : i % outputs] += isClassifier ? 1 : y[i];
  }
  for (double& sum : trivial) sum /= rows;

  const std::vector<int> sample = score::linearSample(rows, json["features"].integer(), outputs);
  fitting() = {std::vector<float>(sample.size() * outputs), outputs, isClassifier};
  float* target = fitting().targets.data();
  for (const size_t row : sample) {
    if (isClassifier) {
      target[static_cast<size_t>(y[row])] = 1;
    } else {
      std::ranges::copy(y.subspan(row * outputs, outputs), target);
    }
    target += outputs;
  }
  return Message{Json::object({{"task", isClassifier ? "classes" : "values"}, {"trivial", trivial}}), {toBlob(sample)}};
}

/// Takes the inputs of the rows that startBaselines chose.
Message startLinear(const Message& request) {
  auto& [targets, outputs, isClassifier, linear] = fitting();
  linear.emplace(fromBlob<float>(request.blobs[0]), std::move(targets), outputs, isClassifier);
  return {};
}

/// Takes {work}. Gives whether the fit is finished, and then the weights and the bias.
Message advanceLinear(const Json& json) {
  std::optional<score::LinearFit>& fit = fitting().linear;
  if (!fit || !fit->advance(json["work"].integer())) return {false};
  const score::Linear linear = fit->result();
  return {true, {toBlob(linear.weights), toBlob(linear.bias)}};
}

/// Takes {task, features}, the weights, the bias and rows of inputs. Gives the answers.
Result<Message> predictLinear(const Message& request) {
  const score::Linear linear{request.json["task"].string() == "classes", fromBlob<double>(request.blobs[0]),
                             fromBlob<double>(request.blobs[1])};
  if (linear.weights.empty() || linear.weights.size() != linear.bias.size() * request.json["features"].integer()) {
    return fail("invalidFile", "the model's linear baseline does not fit its inputs; train it again");
  }
  return Message{Json(), {toBlob(linear.predict(viewBlob<float>(request, 2)))}};
}

/// Takes {width}, the actual classes, the answers and the groups.
Result<Message> judgeClasses(std::string_view command, const Message& request, const score::Answers& answers) {
  const std::span<const int> actual = viewBlob<int>(request, 0);
  HG_TRY(checkAnswers(actual.size(), answers, viewBlob<int>(request, 2)));
  if (answers.width > kMaxClasses) return fail("tooLarge", "at most ", kMaxClasses, " classes can be scored");
  const auto [least, most] = std::ranges::minmax(actual);
  require(least >= 0 && std::cmp_less(most, answers.width), "a label is one of the classes");
  if (command == "measureClasses") return Message{measureClasses(actual, answers, viewBlob<int>(request, 2))};
  if (command == "lossesOfClasses") return Message{Json(), {toBlob(logLosses(actual, answers))}};
  const score::ClassReport report = reportClasses(actual, answers);
  return Message{report.json, {toBlob(report.predicted), toBlob(report.confidence), toBlob(report.mistakes)}};
}

/// Takes {width}, the actual values, the answers and the groups.
Result<Message> judgeValues(std::string_view command, const Message& request, const score::Answers& answers) {
  const std::span<const double> actual = viewBlob<double>(request, 0);
  HG_TRY(checkAnswers(actual.size() / answers.width, answers, viewBlob<int>(request, 2)));
  if (command == "measureValues") return Message{measureValues(actual, answers, viewBlob<int>(request, 2))};
  if (command == "lossesOfValues") return Message{Json(), {toBlob(squaredErrors(actual, answers))}};
  return Message{Json(), {toBlob(worstValues(actual, answers))}};
}

Result<Message> dispatch(std::string_view command, Message& request) {
  if (command == "split") return split(request);
  if (command == "joinGroups") return joinGroups(request);
  if (command == "firstCopies") return Message{Json(), {toBlob(score::firstCopies(viewBlob<uint64_t>(request, 0)))}};
  if (command == "shuffle") return shuffle(request.json);
  if (command == "startBaselines") return startBaselines(request);
  if (command == "startLinear") return startLinear(request);
  if (command == "advanceLinear") return advanceLinear(request.json);
  if (command == "predictLinear") return predictLinear(request);
  if (command == "measureChange") {
    return Message{score::measureChange(fromBlob<double>(request.blobs[0]), viewBlob<int>(request, 1))};
  }
  const score::Answers answers{viewBlob<double>(request, 1), static_cast<size_t>(request.json["width"].integer())};
  require(answers.width > 0, "answers have a width");
  if (command.ends_with("Classes")) return judgeClasses(command, request, answers);
  if (command.ends_with("Values")) return judgeValues(command, request, answers);
  return fail("internal", "the score module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
