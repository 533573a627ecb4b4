// The classes of a set of photos, what their owner should know, and which of them are held out.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/split/splitter.h"
#include "data/warning.h"

namespace hg::photos {

struct Photo {
  std::string name;
  /// Its position among the set's labels.
  int label = 0;
  std::optional<std::string> group;
  std::optional<bool> heldOut;

  void declare(Fields& f) {
    f.add("name", name).required();
    f.add("label", label).required();
    f.add("group", group);
    f.add("heldOut", heldOut);
  }
};

struct SkippedFile {
  std::string name;
  std::string reason;

  void declare(Fields& f) {
    f.add("name", name).required();
    f.add("reason", reason).required();
  }
};

struct Set {
  std::vector<Photo> photos;
  /// In the order of a model's.
  std::vector<std::string> labels;
  std::vector<SkippedFile> skipped;

  void declare(Fields& f) {
    f.add("photos", photos);
    f.add("labels", labels);
    f.add("skipped", skipped);
  }
};

struct ClassCount {
  std::string label;
  int count = 0;

  void declare(Fields& f) {
    f.add("label", label);
    f.add("count", count);
  }
};

struct Summary {
  int examples = 0;
  std::vector<ClassCount> classes;
  int heldOut = 0;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.add("examples", examples);
    f.add("classes", classes);
    f.add("heldOut", heldOut);
    f.add("warnings", warnings);
  }
};

struct HoldOut {
  /// Without it, the photos' marks count.
  std::optional<double> test;
  uint64_t seed = 0;
  data::Stability stability = data::Stability::none;

  void declare(Fields& f) {
    f.add("test", test);
    f.add("seed", seed).byDefault(0);
    f.add("stability", stability).oneOf({"none", "stable", "independent"});
  }
};

/// Positions among the photos. One that is in neither part repeats a training photo.
struct Parts {
  TypedArray<int> train;
  TypedArray<int> test;
  /// For each photo, a number that it shares with those that are no independent draws.
  std::optional<TypedArray<int>> groups;
  data::SplitChoice choice;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.add("train", train);
    f.add("test", test);
    f.add("groups", groups);
    choice.declare(f);
    f.add("warnings", warnings);
  }
};

/// A split, with each photo's class among the model's labels.
struct Classification {
  Parts parts;
  std::vector<std::string> labels;
  TypedArray<int> classes;

  void declare(Fields& f) {
    parts.declare(f);
    f.add("labels", labels);
    f.add("classes", classes);
  }
};

/// Is given each photo's thumbnail in turn, then the set, and then may be asked for a split.
class Survey {
 public:
  /// Takes RGBA pixels, and gives the few that the linear baseline sees.
  std::vector<uint8_t> addThumbnail(std::span<const uint8_t> pixels, int width, int height);
  Summary summarize(Set set);

  Result<Parts> split(const HoldOut& options) const;
  /// Fails unless the photos make a problem of telling classes apart. `declared` labels are empty if there are none.
  Result<Classification> classify(const HoldOut& options, const std::vector<std::string>& declared) const;

 private:
  void warnOfClasses(Summary& summary) const;
  void warnOfCopies(std::vector<DataWarning>& warnings) const;
  std::vector<int> groupCodes() const;

  /// Small pictures to find copies by, and smaller ones for bursts.
  std::vector<uint8_t> looks_;
  std::vector<uint8_t> sketches_;
  std::vector<uint64_t> hashes_;
  Set set_;
  std::vector<int> classes_;
  std::vector<int> originals_;
};

/// A warning for each, but one for all the files of a folder where many share a reason.
std::vector<DataWarning> warningsOf(std::span<const SkippedFile> skipped);

}  // namespace hg::photos
