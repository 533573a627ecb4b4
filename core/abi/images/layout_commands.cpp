// The commands that find the labels of a set of images among its files: classes and parts, or points.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "data/image/label_files.h"
#include "data/keypoints/set_reader.h"
#include "data/photos/layout.h"

namespace hg::abi {
namespace {

using keypoints::SetReader;

struct Files {
  std::vector<std::string> paths;
  /// The file of points, if the user has named one.
  std::optional<std::string> chosen;
  void declare(Fields& f) {
    f.add("paths", paths);
    f.add("chosen", chosen);
  }
};

Result<std::vector<int>> filesToSample(const Files& files) {
  if (!files.chosen) return image::filesToSample(files.paths);
  return std::vector{HG_TRY(image::fileNamed(files.paths, *files.chosen))};
}

struct Sample {
  int file = 0;
  ArrayView<char, uint8_t> bytes;
  void declare(Fields& f) {
    f.add("file", file);
    f.add("bytes", bytes);
  }
};

struct SampledFiles {
  Files files;
  std::vector<Sample> samples;
  void declare(Fields& f) {
    files.declare(f);
    f.add("samples", samples);
  }
};

std::vector<image::LabelFile> findLabelFiles(const SampledFiles& request) {
  std::vector<image::Sample> samples;
  for (const auto& [file, bytes] : request.samples) samples.push_back({file, {bytes.data(), bytes.size()}});
  if (request.files.chosen) return {image::readAsPoints(samples[0])};
  return image::findLabelFiles(request.files.paths, samples);
}

struct Frames {
  Json frames;
  void declare(Fields& f) { f.add("frames", frames).typeScript("readonly object[]"); }
};

Result<> addFrames(SetReader& reader, const Frames& request) { return reader.addFrames(request.frames); }

struct Coordinates {
  std::optional<keypoints::Units> units;
  void declare(Fields& f) { f.add("coordinates", units).oneOf(keypoints::kUnits); }
};

Result<std::vector<keypoints::PictureToRead>> listPictures(SetReader& reader, const Coordinates& request) {
  return reader.pictures(request.units);
}

struct Skipped {
  int position = 0;
  std::string reason;
  void declare(Fields& f) {
    f.add("position", position);
    f.add("reason", reason);
  }
};

void skipPicture(SetReader& reader, const Skipped& picture) { reader.skip(picture.position, picture.reason); }

constexpr std::array kCommands{
    command<filesToSample>("filesToSample"),   command<findLabelFiles>("findLabelFiles"),
    command<photos::layOut>("layOutPhotos"),   command<&SetReader::start>("startPoints"),
    command<&SetReader::addFile>("addPoints"), command<addFrames>("addFrames"),
    command<listPictures>("listPictures"),     command<&SetReader::place>("placePoints"),
    command<skipPicture>("skipPicture"),       command<&SetReader::finish>("finishPoints"),
};

}  // namespace

Commands layoutCommands() { return kCommands; }

}  // namespace hg::abi
