// The commands for giving a trained model later rows, and teaching it them. An instance holds one model's rehearsal.
#include <array>
#include <optional>
#include <utility>

#include "abi/modules.h"
#include "abi/pipeline/table_encoding.h"
#include "data/learn/rehearsal.h"
#include "data/table/invent.h"
#include "data/table/presence.h"

namespace hg::abi {
namespace {

using learn::Rehearsal;

/// Inputs, and a model's answers for them.
struct Answered {
  size_t rows = 1;
  ArrayView<float> x;
  ArrayView<float> answers;

  void declare(Fields& f) {
    f.add("rows", rows).range(1);
    f.add("x", x);
    f.add("answers", answers);
  }
  learn::Pairs pairs() const { return {x.size() / rows, answers.size() / rows, x.copy(), answers.copy()}; }
};

struct Anchors : Answered {
  bool isClassifier = false;
  void declare(Fields& f) {
    Answered::declare(f);
    f.add("isClassifier", isClassifier);
  }
};

struct NewExamples : Answered {
  ArrayView<float> truth;
  bool insists = false;
  void declare(Fields& f) {
    Answered::declare(f);
    f.add("truth", truth);
    f.add("insists", insists);
  }
};

struct PlannedLesson {
  TypedArray<float> x;
  TypedArray<float> y;
  int epochs = 1;
  int batchSize = 1;
  double learningRate = 0;

  void declare(Fields& f) {
    f.add("x", x);
    f.add("y", y);
    f.add("epochs", epochs);
    f.add("batchSize", batchSize);
    f.add("learningRate", learningRate);
  }
};

void startRehearsal(Rehearsal& rehearsal, const Anchors& anchors) {
  rehearsal = {anchors.pairs(), anchors.isClassifier};
}

/// Gives the neighbours to answer, or nothing if there is nothing to learn.
std::optional<TypedArray<float>> beginLesson(Rehearsal& rehearsal, const NewExamples& examples) {
  if (!rehearsal.begin(examples.pairs(), examples.truth, examples.insists)) return std::nullopt;
  return TypedArray<float>(rehearsal.neighbours());
}

void answerNeighbours(Rehearsal& rehearsal, ArrayView<float> answers) { rehearsal.answerNeighbours(answers); }

PlannedLesson planLesson(Rehearsal& rehearsal) {
  learn::Lesson lesson = rehearsal.plan();
  return {std::move(lesson.pairs.x), std::move(lesson.pairs.y), lesson.epochs, lesson.batchSize, lesson.learningRate};
}

bool isLearned(Rehearsal& rehearsal, ArrayView<float> answers) { return rehearsal.isLearned(answers); }
TypedArray<float> changedInputs(Rehearsal& rehearsal) { return rehearsal.changed(); }
void endLesson(Rehearsal& rehearsal, ArrayView<float> answers) { rehearsal.end(answers); }

TypedArray<float> inventRows(TableEncoding& state, int rows) { return table::inventRows(state.preprocessing, rows); }

struct Sizes {
  int rows = 0;
  int steps = 1;
  int channels = 1;

  void declare(Fields& f) {
    f.add("rows", rows).range(0);
    f.add("steps", steps).range(1);
    f.add("channels", channels).range(1);
  }
};

TypedArray<float> inventStandardised(const Sizes& sizes) {
  return learn::inventStandardised(sizes.rows, sizes.steps, sizes.channels);
}

std::vector<DataWarning> noteEmptyRows(data::Dataset& dataset) { return table::noteEmptyRows(dataset); }

constexpr std::array kCommands{
    command<noteEmptyRows>("noteEmptyRows"),
    command<inventStandardised>("inventStandardised"),
    command<table::checkPresence>("checkPresence"),
    command<inventRows>("inventRows"),
    command<learn::anchorCount>("anchorCount"),
    command<startRehearsal>("startRehearsal"),
    command<beginLesson>("beginLesson"),
    command<answerNeighbours>("answerNeighbours"),
    command<planLesson>("planLesson"),
    command<isLearned>("isLearned"),
    command<changedInputs>("changedInputs"),
    command<endLesson>("endLesson"),
};

}  // namespace

Commands learnCommands() { return kCommands; }

}  // namespace hg::abi
