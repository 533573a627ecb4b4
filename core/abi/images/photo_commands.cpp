// The commands for a set of photos: its survey, its split and its networks.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "data/photos/networks.h"
#include "data/photos/survey.h"
#include "data/pipeline/declared.h"
#include "data/pipeline/names.h"

namespace hg::abi {
namespace {

using photos::Survey;

struct Thumbnail {
  ArrayView<uint8_t> data;
  int width = 0;
  int height = 0;
  void declare(Fields& f) {
    f.add("data", data);
    f.add("width", width);
    f.add("height", height);
  }
};

TypedArray<uint8_t> addThumbnail(Survey& survey, const Thumbnail& thumbnail) {
  return survey.addThumbnail(thumbnail.data, thumbnail.width, thumbnail.height);
}

struct Classes {
  photos::HoldOut holdOut;
  std::optional<data::DeclaredLabels> labels;
  void declare(Fields& f) {
    f.place = {"preparePhotos", "invalidOption"};
    holdOut.declare(f);
    f.add("labels", labels);
  }
};

Result<photos::Classification> classifyPhotos(Survey& survey, const Classes& request) {
  return survey.classify(request.holdOut, request.labels ? request.labels->names : std::vector<std::string>());
}

struct Labels {
  std::vector<std::string> known;
  std::vector<std::string> given;
  void declare(Fields& f) {
    f.add("known", known);
    f.add("given", given);
  }
};

/// The position of each given label among the known ones, in any spelling, or -1.
TypedArray<int> findClasses(const Labels& labels) {
  const data::Finder find = data::labelFinder(labels.known);
  TypedArray<int> classes;
  for (const std::string& label : labels.given) classes.push_back(find(label).value_or(-1));
  return classes;
}

struct Learning {
  std::string backbone;
  photos::Learning learning;
  void declare(Fields& f) {
    f.add("backbone", backbone).byDefault("");
    f.add("side", learning.side);
    f.add("classes", learning.classes);
    f.add("trained", learning.trained);
    f.add("photos", learning.photos);
    f.add("fineTune", learning.fineTune).byDefault(0);
    f.add("isDeclared", learning.isDeclared);
  }
};

Result<photos::Training> photoTraining(Learning request) {
  request.learning.backbone = photos::backboneNamed(request.backbone);
  return photos::trainingFor(request.learning);
}

/// A backbone below its top blocks, and perhaps a trained model's layers with the rows of their summary.
struct Stack {
  std::string backbone;
  int side = 0;
  int fineTune = 0;
  std::optional<Json> upper;
  std::optional<Json> rows;
  void declare(Fields& f) {
    f.add("backbone", backbone);
    f.add("side", side);
    f.add("fineTune", fineTune).byDefault(0);
    f.add("upper", upper).typeScript("readonly Layer[]");
    f.add("rows", rows).typeScript("readonly LayerSummary[]");
  }
};

struct Layers {
  Json layers;
  void declare(Fields& f) { f.add("layers", layers).typeScript("Layer[]"); }
};

Layers backboneLayers(const Stack& stack) {
  const photos::Backbone* backbone = photos::backboneNamed(stack.backbone);
  require(backbone != nullptr, "the backbone has been looked up");
  const photos::Layers lower = photos::cut(*backbone, stack.side, stack.fineTune).lower;
  return {stack.upper && stack.rows ? photos::stackLayers(lower, *stack.upper, *stack.rows) : lower};
}

constexpr std::array kCommands{
    command<addThumbnail>("addThumbnail"),     command<&Survey::summarize>("surveyPhotos"),
    command<&Survey::split>("splitPhotos"),    command<classifyPhotos>("classifyPhotos"),
    command<findClasses>("findClasses"),       command<photoTraining>("photoTraining"),
    command<backboneLayers>("backboneLayers"),
};

}  // namespace

Commands photoCommands() { return kCommands; }

}  // namespace hg::abi
