// The commands for training on a pair of IDX files.
#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "data/arrays/idx_pair.h"

namespace hg::abi {
namespace {

bool hasIdxFiles(const std::vector<std::string>& names) { return std::ranges::any_of(names, idx::isIdxName); }

struct Folder {
  std::vector<std::string> names;
  std::optional<std::string> given;
  idx::Part part = idx::Part::train;

  void declare(Fields& f) {
    f.add("names", names);
    f.add("given", given);
    f.add("part", part).oneOf({"train", "test"});
  }
};

struct Names : idx::FileNames {
  void declare(Fields& f) {
    f.add("images", images);
    f.add("labels", labels);
  }
};

Result<Names> findIdxPair(const Folder& folder) {
  return Names{HG_TRY(idx::findPair(folder.names, folder.given, folder.part))};
}

struct Shapes : Names {
  Shape x;
  std::optional<Shape> y;

  void declare(Fields& f) {
    Names::declare(f);
    f.add("x", x);
    f.add("y", y);
  }
};

Result<> checkIdxPair(const Shapes& pair) { return idx::checkPair(pair, pair.x, pair.y); }

struct Labelled {
  bool isConvolutional = false;
  Shape x;
  Shape y;
  ArrayView<double> labels;
  std::optional<int> declared;

  void declare(Fields& f) {
    f.add("isConvolutional", isConvolutional);
    f.add("x", x);
    f.add("y", y);
    f.add("labels", labels);
    f.add("declared", declared);
  }
};

struct Network {
  Json spec;
  void declare(Fields& f) { f.add("spec", spec).typeScript("ModelSpec"); }
};

Result<Network> idxNetwork(const Labelled& pair) {
  return Network{HG_TRY(idx::classifier(pair.isConvolutional, pair.x, pair.y, pair.labels, pair.declared))};
}

struct Fitting {
  Shape input;
  Shape x;

  void declare(Fields& f) {
    f.add("input", input);
    f.add("x", x);
  }
};

Shape idxShapeFor(const Fitting& shapes) { return idx::shapeFor(shapes.input, shapes.x); }

constexpr std::array kCommands{
    command<hasIdxFiles>("hasIdxFiles"), command<findIdxPair>("findIdxPair"), command<checkIdxPair>("checkIdxPair"),
    command<idxNetwork>("idxNetwork"),   command<idxShapeFor>("idxShapeFor"),
};

}  // namespace

Commands idxPairCommands() { return kCommands; }

}  // namespace hg::abi
