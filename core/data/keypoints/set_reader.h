// Reads a set of images with keypoints. The host lists the files, opens those that it is asked for, and decodes.
//
//   start, then addFile for each file that it names; or else addFrames
//   pictures, then place or skip for each of them
//   finish
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/schema.h"
#include "base/typed_array.h"
#include "data/image/finder.h"
#include "data/image/label_files.h"
#include "data/keypoints/formats.h"
#include "data/warning.h"

namespace hg::keypoints {

struct Listing {
  std::vector<std::string> paths;
  std::vector<image::LabelFile> labelFiles;
  std::string category;

  void declare(Fields& f) {
    f.place = {"readKeypoints", "invalidOption"};
    f.add("paths", paths);
    f.add("labelFiles", labelFiles);
    f.add("category", category).byDefault("");
  }
};

/// A file that the host is to open: as UTF-8, as its raw cells, or as a table with types.
struct FileToRead {
  enum class Form : uint8_t { text, cells, table };
  int file = 0;
  Form form = Form::text;

  void declare(Fields& f) {
    f.add("file", file);
    f.add("form", form).oneOf({"text", "cells", "table"});
  }
};

struct FileContents {
  int file = 0;
  std::optional<ArrayView<char, uint8_t>> text;
  std::optional<image::Cells> cells;
  /// The `header`, `rows` and `lines` of `readPointTable`, and the `warnings` of the table's reader.
  std::optional<Json> table;

  void declare(Fields& f) {
    f.add("file", file);
    f.add("text", text);
    f.add("cells", cells);
    f.add("table", table).typeScript("object");
  }
};

/// An image that the host is to decode: a file, or a frame.
struct PictureToRead {
  std::string name;
  int source = 0;
  std::optional<bool> heldOut = {};
  /// Its video, where the set has several.
  std::optional<std::string> group = {};
  /// For `place` and `skip`.
  int position = 0;

  void declare(Fields& f) {
    f.add("name", name);
    f.add("source", source);
    f.add("heldOut", heldOut);
    f.add("group", group);
    f.add("position", position);
  }
};

struct DecodedPicture {
  int position = 0;
  Extent upright;
  int orientation = 1;

  void declare(Fields& f) {
    f.add("position", position);
    upright.declare(f);
    f.add("orientation", orientation);
  }
};

struct SetSummary {
  std::vector<std::string> joints;
  std::vector<std::vector<int>> skeleton;
  /// The path of the first file of points.
  std::optional<std::string> annotations;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.add("joints", joints);
    f.add("skeleton", skeleton).typeScript("[number, number][]");
    f.add("annotations", annotations);
    f.add("warnings", warnings);
  }
};

class SetReader {
 public:
  /// Chooses the files of points: the only one, or one for each part, video or image.
  Result<std::vector<FileToRead>> start(Listing listing);
  Result<> addFile(const FileContents& contents);
  Result<> addFrames(const Json& frames);

  /// `units` are the user's, if any were given.
  Result<std::vector<PictureToRead>> pictures(std::optional<Units> units);
  /// The picture's joints as shares of it, of which those that are masked are unknown. It is empty if all are.
  Result<TypedArray<Point, float>> place(const DecodedPicture& decoded);
  void skip(int position, std::string reason);

  /// Fails if no picture has been placed.
  Result<SetSummary> finish();

 private:
  struct Picture {
    Annotation annotation;
    /// Its position among the files or the frames, or -1.
    int source = -1;
    image::Part part = image::Part::none;
    std::string problem = {};
  };

  Result<Annotations> parse(const FileContents& contents);
  Result<> merge(Annotations read, const std::string& path);
  /// The images that the file at `path`, which is for `part`, may mean by a name.
  std::vector<int> imagesNamed(const std::string& name, const std::string& path, image::Part part) const;
  Picture locate(Annotation annotation, const std::string& path);
  void warnOfJoints(std::vector<DataWarning>& warnings) const;

  Listing listing_;
  std::vector<int> chosen_;
  std::set<std::string_view> chosenFolders_;
  image::LabelFormat format_ = image::LabelFormat::coco;
  std::optional<YoloShape> yolo_;
  /// The images' paths, their positions among the files, and whether any points are for them.
  std::vector<std::string> images_;
  std::vector<int> imageFiles_;
  std::vector<bool> isNamed_;
  std::optional<image::Finder> finder_;

  SetSummary summary_;
  std::vector<Picture> pictures_;
  Units units_ = Units::upright;
  /// How many pictures have been placed, and how many of them show each joint.
  int placed_ = 0;
  std::vector<int> shown_;
  std::vector<std::string> outside_;
  std::vector<std::string> bare_;
};

}  // namespace hg::keypoints
