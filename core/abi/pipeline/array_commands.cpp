// The commands that prepare arrays: their answers, their sketch for the splitter, and their default training.
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "abi/modules.h"
#include "data/arrays/answers.h"
#include "data/arrays/preprocessing.h"
#include "data/arrays/sketch.h"
#include "data/arrays/training.h"

namespace hg::abi {
namespace {

using arrays::AnswerArray;
using Labels = std::optional<std::vector<std::string>>;

struct PartOfAnswers {
  AnswerArray answers;
  std::string part;
  void declare(Fields& f) {
    f.add("answers", answers);
    f.add("part", part);
  }
};

Result<> checkArrayAnswers(const PartOfAnswers& request) { return arrays::checkAnswers(request.answers, request.part); }

struct AllAnswers {
  std::vector<AnswerArray> parts;
  std::optional<data::Task> task;
  bool areAll = false;
  void declare(Fields& f) {
    f.add("parts", parts);
    f.add("task", task).oneOf(data::kTasks);
    f.add("areAll", areAll).help("Whether no other site has more, so that there must be classes enough here.");
  }
};

Result<Labels> findArrayClasses(const AllAnswers& request) {
  Labels labels = HG_TRY(arrays::findClasses(request.parts, request.task));
  if (!labels || !request.areAll || (sizeOf(*labels) >= 2 && sizeOf(*labels) <= data::kMaxClasses)) return labels;
  return fail("invalidData", "expected 2 to ", data::kMaxClasses, " classes in the answers but got ", labels->size());
}

struct AnswersToRead {
  AnswerArray answers;
  Labels labels;
  int outputs = 1;
  bool allowsUnknown = false;
  void declare(Fields& f) {
    f.add("answers", answers);
    f.add("labels", labels);
    f.add("outputs", outputs);
    f.add("allowsUnknown", allowsUnknown);
  }
};

/// Gives the classes. Values are only checked, since the host has them.
Result<std::optional<TypedArray<int>>> readArrayAnswers(const AnswersToRead& request) {
  if (request.labels) return HG_TRY(arrays::classesOf(request.answers, *request.labels, request.allowsUnknown));
  HG_TRY(arrays::checkValues(request.answers, request.outputs));
  return std::nullopt;
}

struct ArraysToDeclare {
  UserInput<arrays::Declaration> options;
  Shape shape;
  bool isBytes = false;
  int outputs = 1;
  void declare(Fields& f) {
    f.add("options", options);
    f.add("shape", shape).help("Of one example.");
    f.add("isBytes", isBytes);
    f.add("outputs", outputs).help("The width of the answers.");
  }
};

struct DeclaredArrays {
  Json preprocessing;
  Labels labels;
  void declare(Fields& f) {
    f.add("preprocessing", preprocessing);
    f.add("labels", labels);
  }
};

Result<DeclaredArrays> declareArrays(const ArraysToDeclare& request) {
  const arrays::Declaration declared = HG_TRY(request.options.read("prepareArrays"));
  const arrays::InputLayout layout = HG_TRY(arrays::layoutOf(request.shape, request.isBytes));
  const auto transformOf = [](const data::DeclaredRange& range) {
    return data::TargetTransform::declared({range.least, range.most});
  };
  arrays::Preprocessing preprocessing{request.shape, layout.input};
  if (!layout.pixels) {
    if (!declared.range)
      return fail("invalidOption", "prepareArrays: the inputs are not pixels, so declare their range too");
    preprocessing.x = {std::vector(layout.channels(), arrays::asChannel(transformOf(*declared.range))), layout.plane};
  }
  if (declared.targetRange) preprocessing.y = {std::vector(request.outputs, transformOf(*declared.targetRange))};
  DeclaredArrays reply{preprocessing.write(declared.labels ? sizeOf(declared.labels->names) : 0)};
  reply.preprocessing.set("declared", true);
  if (declared.labels) reply.labels = declared.labels->names;
  return reply;
}

struct SketchSizes {
  int examples = 0;
  int width = 1;
  void declare(Fields& f) {
    f.add("examples", examples);
    f.add("width", width).range(1);
  }
};

void startSketch(arrays::Sketch& sketch, const SketchSizes& sizes) { sketch = {sizes.examples, sizes.width}; }

struct FinishedSketch {
  std::vector<ArrayView<double>> columns;
  std::optional<ArrayView<uint64_t>> hashes;
  void declare(Fields& f) {
    f.add("columns", columns);
    f.add("hashes", hashes).help("Left out where equal examples may be so by chance.");
  }
};

void addToSketch(arrays::Sketch& sketch, ArrayView<float> slice) { sketch.add(slice); }

FinishedSketch finishSketch(arrays::Sketch& sketch) {
  FinishedSketch reply;
  for (const std::span<const double> column : sketch.columns) reply.columns.emplace_back(column);
  if (sketch.isTelling()) reply.hashes = std::span<const uint64_t>(sketch.hasher.hashes);
  return reply;
}

constexpr std::array kCommands{
    command<checkArrayAnswers>("checkArrayAnswers"),
    command<findArrayClasses>("findArrayClasses"),
    command<readArrayAnswers>("readArrayAnswers"),
    command<arrays::checkInputs>("checkArrayInputs"),
    command<declareArrays>("declareArrays"),
    command<arrays::defaultTraining>("arraysTraining"),
    command<startSketch>("startSketch"),
    command<addToSketch>("addToSketch"),
    command<finishSketch>("finishSketch"),
};

}  // namespace

Commands arrayPreparationCommands() { return kCommands; }

}  // namespace hg::abi
