// The commands that take a site's data to its summary, and that suit the data to a plan.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "data/table/preprocessing.h"
#include "federated/sites/examples.h"
#include "federated/sites/reading.h"
#include "federated/sites/table_survey.h"

namespace hg::abi {
namespace {

using namespace sites;

struct SiteTable {
  DataTask task;
  std::vector<std::string> ignore;
  void declare(Fields& f) {
    f.add("task", task);
    f.add("ignore", ignore).byDefault(Json::array()).help("The site's own columns to keep out.");
  }
};

std::optional<data::TableSchema> schemaOfTask(const SiteTable& request) {
  return declaredSchema(request.task, request.ignore);
}

Result<std::vector<int>> startSurvey(TableSurvey& survey, const SiteTable& request) {
  return survey.start(request.task, stateOf<data::Dataset>(), request.ignore);
}

struct Holding {
  double share = 0;
  std::vector<DataWarning> warnings;
  void declare(Fields& f) {
    f.add("share", share);
    f.add("warnings", warnings).help("The reader's.");
  }
};

Result<Surveyed> finishSurvey(TableSurvey& survey, Holding request) {
  return survey.finish(request.share, std::move(request.warnings));
}

struct Offered {
  Json preprocessing;
  std::vector<std::string> names;
  void declare(Fields& f) {
    f.add("preprocessing", preprocessing);
    f.add("names", names);
  }
};

struct Suited {
  data::TableSchema schema;
  std::vector<DataWarning> warnings;
  void declare(Fields& f) {
    f.add("schema", schema);
    f.add("warnings", warnings);
  }
};

Result<Suited> schemaOfPlan(const Offered& request) {
  Suited suited;
  suited.schema = HG_TRY(
      agreedSchema(HG_TRY(table::readPreprocessing(request.preprocessing)).schema, request.names, suited.warnings));
  return suited;
}

struct Classed {
  ClassedExamples examples;
  std::optional<std::string> subject;
  void declare(Fields& f) {
    examples.declare(f);
    f.add("subject", subject)
        .help("What a message calls the answers. With it, the labels are the site's own, to be named.");
  }
};

struct Known {
  TypedArray<int> train;
  TypedArray<int> test;
  std::optional<Labels> classNames;
  std::vector<DataWarning> warnings;
  void declare(Fields& f) {
    f.add("train", train);
    f.add("test", test);
    f.add("classNames", classNames);
    f.add("warnings", warnings);
  }
};

Result<Known> keepKnownClasses(Classed request) {
  Known known;
  HG_TRY(request.examples.keepKnown(known.warnings));
  if (request.subject) known.classNames = HG_TRY(request.examples.commonLabels(*request.subject, known.warnings));
  known.train = std::move(request.examples.train);
  known.test = std::move(request.examples.test);
  return known;
}

struct Answers {
  std::optional<Labels> labels;
  std::optional<TaskData::Answers> task;
  void declare(Fields& f) {
    f.add("labels", labels);
    f.add("task", task).oneOf({"classification", "regression"});
  }
};

/// What the task says of the answers.
Answers answersOfTask(const SiteTable& request) {
  using enum TaskData::Answers;
  const auto answers = [](bool areClasses) { return areClasses ? classification : regression; };
  return {request.task.labels(), request.task.wantsClasses().transform(answers)};
}

struct SiteArrays {
  DataTask task;
  Shape shape;
  bool isBytes = false;
  std::optional<ExampleForm> agreed;
  void declare(Fields& f) {
    f.add("task", task);
    f.add("shape", shape);
    f.add("isBytes", isBytes);
    f.add("agreed", agreed);
  }
};

Result<ExampleForm> formOfExample(const SiteArrays& request) {
  return formOf(request.task, request.shape, request.isBytes, request.agreed);
}

struct SiteTensors {
  DataTask task;
  std::vector<GivenTensor> tensors;
  void declare(Fields& f) {
    f.add("task", task);
    f.add("tensors", tensors);
  }
};

Result<int> countTensors(const SiteTensors& request) { return countExamples(request.task, request.tensors); }

struct Measured {
  SiteSummary summary;
  bool areAnswers = false;
  void declare(Fields& f) {
    f.add("summary", summary);
    f.add("areAnswers", areAnswers);
  }
};

SiteSummary summarizeChannels(const arrays::ChannelMeasurer& measurer, Measured request) {
  addChannels(measurer, request.areAnswers, request.summary);
  return std::move(request.summary);
}

constexpr std::array kCommands{
    command<schemaOfTask>("schemaOfTask"),           command<startSurvey>("startSurvey"),
    command<&TableSurvey::advance>("advanceSurvey"), command<finishSurvey>("finishSurvey"),
    command<schemaOfPlan>("schemaOfPlan"),           command<answersOfTask>("answersOfTask"),
    command<keepKnownClasses>("keepKnownClasses"),   command<formOfExample>("formOfExample"),
    command<countTensors>("countTensors"),           command<summarizeChannels>("summarizeChannels"),
};

}  // namespace

Commands surveyCommands() { return kCommands; }

}  // namespace hg::abi
