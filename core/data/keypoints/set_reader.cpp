#include "data/keypoints/set_reader.h"

#include <algorithm>
#include <set>

#include "base/shape.h"
#include "data/keypoints/warnings.h"
#include "data/pipeline/names.h"

namespace hg::keypoints {
namespace {

using image::LabelFile;
using image::LabelFormat;
using image::Part;

constexpr int kMaxJsonValues = 8'000'000;
constexpr std::string_view kFormats =
    "a COCO keypoints JSON, a CSV with the columns image, joint, x and y, or the files of DeepLabCut, LabelMe or YOLO "
    "pose";

/// Keeps the files that pass a test, if any does.
template <class File, class Test>
void prefer(std::vector<File>& files, Test isBetter) {
  if (std::ranges::any_of(files, isBetter)) std::erase_if(files, [&](const File& file) { return !isBetter(file); });
}

/// Several files make one set if they are of one format, and each is for its own image, folder or part.
Result<std::vector<LabelFile>> chooseFiles(const Listing& listing, image::Paths images) {
  std::vector<LabelFile> files = listing.labelFiles;
  std::erase_if(files, [](const LabelFile& file) { return !file.holdsPoints; });
  if (files.empty()) {
    HG_TRY(image::refuseForeign(listing.paths, listing.labelFiles, cat("give ", kFormats)));
    return fail("invalidData", "no file of points is among the images; add ", kFormats);
  }
  const auto pathOf = [&](const LabelFile& file) -> const std::string& { return listing.paths[file.file]; };
  // DeepLabCut gathers all its videos' points once more under training-datasets.
  std::set<std::string_view> folders;
  for (const std::string& path : images) folders.insert(image::folderOf(path));
  prefer(files, [&](const LabelFile& file) {
    return file.format == LabelFormat::deepLabCut && folders.contains(image::folderOf(pathOf(file)));
  });
  // A file of all the points may lie beside those of the parts.
  const auto isFor = [&](const LabelFile& file) { return image::partOfLabels(pathOf(file)); };
  const bool hasParts =
      std::ranges::contains(files, Part::train, isFor) && std::ranges::any_of(files, image::isHeldOut, isFor);
  const auto isOwn = [&](const LabelFile& file) {
    return isFor(file) != Part::none || file.format == LabelFormat::deepLabCut || file.format == LabelFormat::labelMe;
  };
  if (hasParts) prefer(files, isOwn);

  const LabelFormat format = files[0].format;
  std::set<std::pair<std::string_view, Part>> places;
  std::vector<std::string> names;
  for (const LabelFile& file : files) {
    if (file.format == format)
      places.emplace(format == LabelFormat::labelMe ? pathOf(file) : image::folderOf(pathOf(file)), isFor(file));
    if (names.size() < 5) names.push_back(pathOf(file));
  }
  if (places.size() == files.size() && (format != LabelFormat::yoloPose || files.size() == 1)) return files;
  return fail("invalidData", "several files hold points (", join(names, ", "),
              "); choose one with the option annotations");
}

/// YOLO's labels/7.txt is for images/7.jpg, and is otherwise beside its image.
std::string imageOfYoloLabels(std::string_view path) {
  std::string name = cat('/', image::withoutExtension(path));
  if (const size_t at = name.rfind("/labels/"); at != std::string::npos) name.replace(at, 8, "/images/");
  return name.substr(1);
}

}  // namespace

Result<std::vector<FileToRead>> SetReader::start(Listing listing) {
  listing_ = std::move(listing);
  for (int file = 0; file < sizeOf(listing_.paths); ++file) {
    if (!image::looksLikeImage(listing_.paths[file])) continue;
    images_.push_back(listing_.paths[file]);
    imageFiles_.push_back(file);
  }
  isNamed_.resize(images_.size());
  finder_.emplace(images_);

  std::vector<FileToRead> wanted;
  for (const LabelFile& file : HG_TRY(chooseFiles(listing_, images_))) {
    format_ = file.format;
    chosen_.push_back(file.file);
    chosenFolders_.emplace(image::folderOf(listing_.paths[file.file]));
    FileToRead& next = wanted.emplace_back(file.file);
    if (format_ == LabelFormat::deepLabCut) next.form = FileToRead::Form::cells;
    if (format_ == LabelFormat::pointTable) next.form = FileToRead::Form::table;
  }
  summary_.annotations = listing_.paths[chosen_[0]];
  for (int file = 0; format_ == LabelFormat::yoloPose && file < sizeOf(listing_.paths); ++file) {
    const std::string& path = listing_.paths[file];
    if (path.ends_with(".txt") && !finder_->find(imageOfYoloLabels(path), "", Part::none).empty())
      wanted.push_back({file});
  }
  return wanted;
}

Result<Annotations> SetReader::parse(const FileContents& contents) {
  if (contents.cells) return readDeepLabCut(*contents.cells);
  if (const std::optional<Json>& table = contents.table) {
    for (const Json& warning : (*table)["warnings"].items()) {
      const std::string& code = warning["code"].string();
      // A table of points always looks like that.
      if (image::isOneOf(code, "constantColumn emptyColumn idColumn")) continue;
      summary_.warnings.push_back({code, warning["message"].string()});
      if (warning["column"].isString()) summary_.warnings.back().subject = warning["column"].string();
    }
    return readPointTable((*table)["header"], (*table)["rows"], (*table)["lines"]);
  }

  const std::string& path = listing_.paths[contents.file];
  const std::span<const char> bytes = orEmpty(contents.text);
  const std::string_view text(bytes.data(), bytes.size());
  if (format_ == LabelFormat::yoloPose) {
    if (!yolo_) return Annotations{(yolo_ = HG_TRY(readYoloShape(text)))->joints, {}, {}};
    Annotations read{yolo_->joints, {}, {HG_TRY(readYoloPose(text, *yolo_))}};
    read.pictures[0].file = imageOfYoloLabels(path);
    return read;
  }
  const Json file = HG_TRY(Json::parse(text, kMaxJsonValues));
  // A part to predict for lists its images alone.
  if (format_ == LabelFormat::coco && chosen_.size() > 1 && file["annotations"].items().empty()) return Annotations{};
  if (format_ == LabelFormat::coco) return readCoco(file, listing_.category);
  Annotations read = HG_TRY(readLabelMe(file));
  // Files are often renamed in pairs, which leaves the old name inside.
  const std::string beside(image::withoutExtension(path));
  for (Annotation& picture : read.pictures) {
    if (picture.file.empty() || !finder_->find(beside, "", Part::none).empty()) picture.file = beside;
  }
  return read;
}

std::vector<int> SetReader::imagesNamed(const std::string& name, const std::string& path, Part part) const {
  const std::string_view folder = image::folderOf(path);
  std::vector<int> found = finder_->find(name, folder, part);
  // CVAT's person_keypoints_default.json is for the images in default/.
  const auto isInNamesake = [&](int i) {
    const std::string_view home = image::folderOf(images_[i]);
    return !home.empty() && image::stemOf(path).ends_with(cat('_', image::baseNameOf(home.substr(0, home.size() - 1))));
  };
  prefer(found, isInNamesake);
  // Where a file's own image is gone, the namesake in another file's folder or part must not take its points.
  if (chosen_.size() == 1 || format_ == LabelFormat::labelMe) return found;
  std::erase_if(found, [&](int i) {
    const std::string_view home = image::folderOf(images_[i]);
    if (!home.starts_with(folder) && chosenFolders_.contains(home)) return true;
    const Part actual = finder_->partOf(i);
    const bool isInOtherPart = part != Part::none && actual != Part::none && actual != part && finder_->hasPart(part);
    return isInOtherPart && !name.contains('/');
  });
  return found;
}

SetReader::Picture SetReader::locate(Annotation annotation, const std::string& path) {
  const Part part = chosen_.size() > 1 && format_ != LabelFormat::labelMe ? image::partOfLabels(path) : Part::none;
  const std::vector<int> found = imagesNamed(annotation.file, path, part);
  Picture picture{std::move(annotation)};
  for (const int image : found) isNamed_[image] = true;
  if (found.size() != 1) {
    picture.problem =
        found.empty() ? "there is no such image" : cat("it could be ", images_[found[0]], " or ", images_[found[1]]);
    return picture;
  }
  picture.source = imageFiles_[found[0]];
  picture.problem = image::whyUnreadable(images_[found[0]]);
  picture.part = format_ == LabelFormat::deepLabCut || part == Part::none ? finder_->partOf(found[0]) : part;
  if (const Part stated = image::partNamed(picture.annotation.part).part; stated != Part::none) picture.part = stated;
  // Where several files name images, only their paths tell them apart.
  const bool isNamedOnce = chosen_.size() == 1 && (format_ == LabelFormat::coco || format_ == LabelFormat::pointTable);
  if (!isNamedOnce) picture.annotation.file = images_[found[0]];
  return picture;
}

Result<> SetReader::merge(Annotations read, const std::string& path) {
  std::vector<std::string>& joints = summary_.joints;
  std::vector<int> positions;
  const data::Finder earlier = data::labelFinder(joints);
  for (const std::string& joint : read.joints) {
    positions.push_back(earlier(joint).value_or(sizeOf(joints)));
    if (positions.back() == sizeOf(joints)) joints.push_back(joint);
  }
  if (summary_.skeleton.empty()) {
    for (const std::vector<int>& bone : read.skeleton)
      summary_.skeleton.push_back({positions[bone[0]], positions[bone[1]]});
  }
  for (Annotation& annotation : read.pictures) {
    std::vector<Point> points(joints.size());
    for (size_t i = 0; i < annotation.points.size(); ++i) points[positions[i]] = annotation.points[i];
    annotation.points = std::move(points);
    pictures_.push_back(finder_ ? locate(std::move(annotation), path)
                                : Picture{std::move(annotation), sizeOf(pictures_)});
  }
  return checkCounts(sizeOf(joints), sizeOf(pictures_));
}

Result<> SetReader::addFile(const FileContents& contents) {
  return merge(HG_TRY(parse(contents)), listing_.paths[contents.file]);
}

Result<> SetReader::addFrames(const Json& frames) { return merge(HG_TRY(readFrames(frames)), ""); }

Result<std::vector<PictureToRead>> SetReader::pictures(std::optional<Units> units) {
  shown_.resize(summary_.joints.size());
  units_ = yolo_ ? Units::fractions : units.value_or(Units::upright);
  std::optional<float> farthest;
  std::set<bool> sides;
  std::set<std::string_view> videos;
  const bool hasTwos = std::ranges::any_of(pictures_, [](const Picture& one) { return !one.annotation.mayBeHidden; });
  for (Picture& picture : pictures_) {
    if (hasTwos && picture.annotation.mayBeHidden) picture.annotation.points.clear();
    if (format_ == LabelFormat::deepLabCut && picture.problem.empty())
      videos.insert(image::folderOf(picture.annotation.file));
    picture.annotation.points.resize(shown_.size());
    for (const Point point : picture.annotation.points) {
      if (point.isKnown()) farthest = std::max({farthest.value_or(0), point.x, point.y});
    }
    if (picture.problem.empty()) sides.insert(image::isHeldOut(picture.part));
  }
  // Shares of the image that were read as pixels would put every joint in the first pixel.
  if (!units && !yolo_ && farthest && *farthest < 2) {
    return fail("invalidData", "every point lies within 2 pixels of the corner; ",
                "if they are shares of the width and height, set the option coordinates to \"fractions\"");
  }
  std::vector<PictureToRead> wanted;
  for (int position = 0; position < sizeOf(pictures_); ++position) {
    const auto& [annotation, source, part, problem] = pictures_[position];
    if (!problem.empty()) continue;
    wanted.push_back({.name = annotation.file, .source = source, .position = position});
    if (sides.size() > 1) wanted.back().heldOut = image::isHeldOut(part);
    if (videos.size() > 1) wanted.back().group = image::folderOf(annotation.file);
  }
  return wanted;
}

Result<TypedArray<Point, float>> SetReader::place(const DecodedPicture& decoded) {
  const Annotation& annotation = pictures_[decoded.position].annotation;
  std::vector<Point> points = HG_TRY(placePoints(annotation, units_, decoded.upright, decoded.orientation));
  for (size_t joint = 0; joint < points.size(); ++joint) {
    if (points[joint].isInside()) {
      ++shown_[joint];
    } else if (std::exchange(points[joint], {}).isKnown()) {
      outside_.push_back(cat(summary_.joints[joint], " in ", annotation.file));
    }
  }
  if (std::ranges::any_of(points, &Point::isKnown)) {
    ++placed_;
    return points;
  }
  bare_.push_back(annotation.file);
  return {};
}

void SetReader::skip(int position, std::string reason) { pictures_[position].problem = std::move(reason); }

void SetReader::warnOfJoints(std::vector<DataWarning>& warnings) const {
  std::vector<std::string> unseen;
  std::vector<std::string> rare;
  for (size_t joint = 0; joint < shown_.size(); ++joint) {
    if (shown_[joint] == 0) unseen.push_back(summary_.joints[joint]);
    if (shown_[joint] == 1 && placed_ > 2) rare.push_back(summary_.joints[joint]);
  }
  warnOf(warnings, "unseenJoint", unseen, "no image shows these joints");
  warnOf(warnings, "rareJoint", rare, "only one image shows each of these joints, so check their spelling");
}

Result<SetSummary> SetReader::finish() {
  std::vector<DataWarning> warnings;
  std::vector<std::string> crowded;
  for (const Picture& picture : pictures_) {
    const std::string& name = picture.annotation.file;
    if (!picture.problem.empty())
      warnings.push_back({"skippedFile", cat(name, " was skipped: ", picture.problem), name});
    if (picture.annotation.isCrowded) crowded.push_back(name);
  }
  std::vector<std::string> spare;
  for (size_t image = 0; image < images_.size(); ++image) {
    if (!isNamed_[image]) spare.push_back(images_[image]);
  }
  warnOf(warnings, "pointOutside", outside_, "masked for lying outside the image");
  warnOf(warnings, "unlabelledImage", bare_, "left out for having no visible joint");
  warnOf(warnings, "severalSubjects", crowded,
         "of several subjects, only the one with the most visible joints is used in");
  warnings.append_range(summary_.warnings);
  warnOf(warnings, "unlabelledImage", spare, "left out for having no points");
  if (placed_ == 0)
    return fail("invalidData", "no image has a visible joint", warnings.empty() ? "" : "; " + warnings[0].message);
  warnOfJoints(warnings);
  summary_.warnings = std::move(warnings);
  return std::move(summary_);
}

}  // namespace hg::keypoints
