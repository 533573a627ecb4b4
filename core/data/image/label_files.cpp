#include "data/image/label_files.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/image/finder.h"

namespace hg::image {
namespace {

constexpr int kMaxSamples = 1024;
constexpr int kSidecarSamples = 16;
constexpr int kHeaderLines = 20;

/// A format that nothing here reads, and the text that gives it away.
struct Foreign {
  const char* extension;
  const char* telltale;
  const char* contents;
};

constexpr std::array kForeign{
    Foreign{"json", "\"shape_type\"", "LabelMe boxes or outlines, for object detection or segmentation"},
    Foreign{"json", "\"keypointlabels\"", "Label Studio keypoints"},
    Foreign{"json", "\"rectanglelabels\"", "Label Studio boxes, for object detection"},
    Foreign{"json", "\"polygonlabels\"", "Label Studio outlines, for segmentation"},
    Foreign{"json", "\"shape_attributes\"", "regions from the VGG Image Annotator"},
    Foreign{"json", "\"pose_keypoints_2d\"", "OpenPose keypoints"},
    Foreign{"json", "\"joints_vis\"", "MPII keypoints"},
    Foreign{"json", "\"bbox\"", "COCO boxes or outlines, for object detection or segmentation"},
    Foreign{"json", "\"segmentation\"", "COCO outlines, for segmentation"},
    Foreign{"json", "\"coordinates\"", "Create ML boxes, for object detection"},
    Foreign{"xml", "<bndbox", "Pascal VOC boxes, for object detection"},
    Foreign{"xml", "<points ", "CVAT keypoints"},
    Foreign{"xml", "<part name=", "dlib landmarks"},
    Foreign{"xml", "<box ", "CVAT boxes, for object detection"},
    Foreign{"xml", "<polygon ", "CVAT outlines, for segmentation"},
    Foreign{"slp", "", "a SLEAP project's keypoints"},
    Foreign{"pts", "n_points", "landmarks in the PTS format"},
    Foreign{"h5", "", "DeepLabCut keypoints as HDF5, without the CSV that it saves beside that"},
};

/// Without its zeros and its byte order mark, UTF-16 reads as ASCII.
std::string textOf(std::string_view bytes) {
  std::string text(bytes);
  std::erase(text, '\0');
  return text.erase(0, text.find_first_not_of("\xef\xbb\xbf\xff\xfe \t\r\n"));
}

std::vector<std::string_view> firstLines(std::string_view text, int most) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start < text.size() && sizeOf(lines) < most;) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    if (end > start) lines.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

bool isDeepLabCut(std::string_view text) {
  std::vector<std::string> rowNames;
  for (const std::string_view line : firstLines(text, kHeaderLines)) {
    const std::vector<std::string> words = wordsOf(line);
    if (!words.empty()) rowNames.push_back(words[0]);
  }
  return hasWordOf(rowNames, "bodyparts") && hasWordOf(rowNames, "coords");
}

bool isLabelMeWithPoints(std::string_view text) {
  return text.contains("\"shape_type\"") && text.contains("\"point\"");
}

/// Some tools write an empty list of keypoints beside every box.
bool listsKeypoints(std::string_view text) {
  constexpr std::string_view kKey = "\"keypoints\"";
  for (size_t at = text.find(kKey); at != std::string_view::npos; at = text.find(kKey, at + 1)) {
    const size_t first = text.find_first_not_of(":[ \t\r\n", at + kKey.size());
    if (first == std::string_view::npos || text[first] != ']') return true;
  }
  return false;
}

bool namesBoxes(std::string_view header) {
  const std::vector<std::string> words = wordsOf(header);
  const auto has = [&](std::string_view list) { return hasWordOf(words, list); };
  if (has("xmin bbox")) return true;
  if (!has("x") || !has("y") || has("joint keypoint point landmark bodypart")) return false;
  const auto columns = std::ranges::count(words, "x");
  const bool hasCorners = columns == 2 && (has("min") || (has("class label") && lowerAscii(header).contains("x2")));
  return hasCorners || has("roi box") || (columns == 1 && has("w") && has("h"));
}

LabelFile sniffTable(int file, std::string_view text) {
  // DeepLabCut's own guesses come with a likelihood, and are no labels.
  if (isDeepLabCut(text)) return {file, text.contains("likelihood") ? LabelFormat::table : LabelFormat::deepLabCut};
  for (const std::string_view line : firstLines(text, kHeaderLines)) {
    const std::vector<std::string> words = wordsOf(line);
    if (hasWordOf(words, "png jpg jpeg webp")) break;
    if (namesBoxes(line)) return {file, LabelFormat::boxTable, "a table of boxes, for object detection"};
    if (hasWordOf(words, "x") && hasWordOf(words, "y")) return {file, LabelFormat::pointTable};
  }
  return {file, LabelFormat::table};
}

/// A line is a class and at least four shares of the image.
std::optional<LabelFile> sniffYolo(int file, std::string_view text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  const auto numbers = 1 + std::ranges::count(line.substr(0, line.find_last_not_of(' ')), ' ');
  if (numbers < 5 || !line.contains("0.") || line.find_first_not_of("0123456789.e- ") != std::string_view::npos) {
    return {};
  }
  return LabelFile{file, LabelFormat::foreign,
                   numbers == 5 ? "YOLO boxes, for object detection"
                                : "YOLO outlines for segmentation, or poses that lack their data.yaml"};
}

std::optional<LabelFile> sniff(const std::string& path, Sample sample) {
  const std::string extension = extensionOf(path);
  const std::string text = textOf(sample.bytes);
  const int file = sample.file;
  if (isRoboflowClasses(path)) return LabelFile{file, LabelFormat::table};
  if (isOneOf(extension, "csv tsv")) return sniffTable(file, text);
  if (extension == "txt") return sniffYolo(file, text);
  if (isOneOf(extension, "yaml yml") && text.contains("kpt_shape")) return LabelFile{file, LabelFormat::yoloPose};
  if (extension == "json" && isLabelMeWithPoints(text)) return LabelFile{file, LabelFormat::labelMe};
  if (extension == "json" && listsKeypoints(text)) return LabelFile{file, LabelFormat::coco};
  for (const Foreign& foreign : kForeign) {
    if (extension == foreign.extension && text.contains(foreign.telltale)) {
      return LabelFile{file, LabelFormat::foreign, foreign.contents};
    }
  }
  return {};
}

std::set<std::string_view> imageStems(Paths paths) {
  std::set<std::string_view> stems;
  for (const std::string& path : paths) {
    if (looksLikeImage(path)) stems.insert(stemOf(path));
  }
  return stems;
}

}  // namespace

std::vector<int> filesToSample(Paths paths) {
  const std::set<std::string_view> stems = imageStems(paths);
  std::vector<int> chosen;
  std::vector<int> sidecars;
  for (int i = 0; !stems.empty() && i < sizeOf(paths); ++i) {
    const std::string extension = extensionOf(paths[i]);
    const bool isCandidate = isOneOf(extension, "csv tsv json yaml yml xml txt slp pts") ||
                             (extension == "h5" && baseNameOf(paths[i]).starts_with("CollectedData"));
    if (!isCandidate) continue;
    if (stems.contains(stemOf(paths[i]))) {
      sidecars.push_back(i);
    } else if (extension != "txt" && sizeOf(chosen) < kMaxSamples) {
      chosen.push_back(i);
    }
  }
  const size_t count = std::min<size_t>(sidecars.size(), kSidecarSamples);
  for (size_t i = 0; i < count; ++i) chosen.push_back(sidecars[i * sidecars.size() / count]);
  return chosen;
}

std::vector<LabelFile> findLabelFiles(Paths paths, std::span<const Sample> samples) {
  std::vector<std::optional<LabelFile>> found(paths.size());
  bool hasLabelMe = false;
  for (const Sample& sample : samples) {
    const std::optional<LabelFile>& file = found[sample.file] = sniff(paths[sample.file], sample);
    hasLabelMe = hasLabelMe || (file && file->format == LabelFormat::labelMe);
  }
  const std::set<std::string_view> stems = imageStems(paths);
  std::vector<LabelFile> files;
  for (int i = 0; i < sizeOf(paths); ++i) {
    if (hasLabelMe && extensionOf(paths[i]) == "json" && stems.contains(stemOf(paths[i]))) {
      files.push_back({i, LabelFormat::labelMe});
    } else if (const std::optional<LabelFile>& file = found[i]) {
      files.push_back(*file);
    }
  }
  return files;
}

Result<int> fileNamed(Paths paths, std::string_view name) {
  const std::string ending = "/" + foldPath(name);
  std::vector<std::string> alike;
  int found = -1;
  for (int i = sizeOf(paths) - 1; i >= 0; --i) {
    if (paths[i] == name) return i;
    if (!("/" + foldPath(paths[i])).ends_with(ending)) continue;
    alike.push_back(paths[i]);
    found = i;
  }
  if (alike.empty()) return fail("invalidOption", "annotations: there is no file ", quote(name));
  if (alike.size() == 1) return found;
  return fail("invalidData", "several files hold points (", alike[1], ", ", alike[0],
              "); choose one with the option annotations");
}

LabelFile readAsPoints(Sample sample) {
  const std::string text = textOf(sample.bytes);
  if (text.starts_with('{')) return {sample.file, isLabelMeWithPoints(text) ? LabelFormat::labelMe : LabelFormat::coco};
  if (text.contains("kpt_shape")) return {sample.file, LabelFormat::yoloPose};
  return {sample.file, isDeepLabCut(text) ? LabelFormat::deepLabCut : LabelFormat::pointTable};
}

Result<> refuseForeign(Paths paths, std::span<const LabelFile> files, std::string_view cure) {
  for (const LabelFile& file : files) {
    if (file.contents.empty()) continue;
    return fail("invalidData", paths[file.file], " holds ", file.contents, ", which homegrad does not read; ", cure);
  }
  return {};
}

}  // namespace hg::image
