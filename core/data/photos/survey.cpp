#include "data/photos/survey.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/image/bursts.h"
#include "data/image/copies.h"
#include "data/image/paths.h"
#include "data/photos/set.h"
#include "data/pipeline/names.h"
#include "data/pipeline/task.h"
#include "data/split/hash.h"
#include "data/split/rows.h"

namespace hg::photos {
namespace {

using data::Part;

constexpr int kLookSide = 24;
constexpr int kFewPhotos = 5;
constexpr double kTestShare = 0.2;

std::vector<Part> givenParts(std::span<const Photo> photos) {
  std::vector<Part> parts;
  for (const Photo& photo : photos) {
    parts.push_back(photo.heldOut ? Part::train : Part::none);
    if (photo.heldOut == true) parts.back() = Part::test;
  }
  return std::ranges::contains(parts, Part::test) ? parts : std::vector<Part>();
}

/// What a score on these classes leaves out.
void warnOfScore(Classification& problem) {
  std::vector<DataWarning>& warnings = problem.parts.warnings;
  if (problem.parts.test.empty()) {
    warnings.push_back({"nothingHeldOut", "no photo is held out, so the score is of photos that the model has seen"});
    return;
  }
  std::vector<bool> isScored(problem.labels.size());
  for (const int row : problem.parts.test) isScored[problem.classes[row]] = true;
  for (size_t i = 0; i < isScored.size(); ++i) {
    if (isScored[i]) continue;
    warnings.push_back(
        {"unscoredClass",
         cat("no photo of ", quote(problem.labels[i]), " is held out, so the score says nothing of that class; ",
             "give it more photos, which are neither copies nor of one recording or group"),
         problem.labels[i]});
  }
}

}  // namespace

std::vector<uint8_t> Survey::addThumbnail(std::span<const uint8_t> pixels, int width, int height) {
  std::vector<uint8_t> sketch = image::shrink(pixels, width, height, kSketchSide);
  sketches_.append_range(sketch);
  looks_.append_range(image::shrink(pixels, width, height, kLookSide));
  hashes_.push_back(data::hashed(0, pixels));
  return sketch;
}

Summary Survey::summarize(Set set) {
  set_ = std::move(set);
  require(set_.photos.size() == hashes_.size(), "every photo's thumbnail has been added");
  Summary summary{.examples = sizeOf(set_.photos), .classes = {}, .warnings = warningsOf(set_.skipped)};
  for (const std::string& label : set_.labels) summary.classes.push_back({label});
  std::vector<std::string> names;
  for (const Photo& photo : set_.photos) {
    ++summary.classes[photo.label].count;
    summary.heldOut += photo.heldOut == true ? 1 : 0;
    classes_.push_back(photo.label);
    names.push_back(photo.name);
  }
  originals_ = image::findOriginals(looks_, kLookSide, classes_);
  warnOfClasses(summary);
  warnOfCopies(summary.warnings);
  originals_ = image::joinAugmented(originals_, names, classes_);
  return summary;
}

void Survey::warnOfClasses(Summary& summary) const {
  std::map<std::string, std::string> spellings;
  for (const auto& [label, count] : summary.classes) {
    if (count < kFewPhotos) {
      summary.warnings.push_back(
          {"rareClass",
           cat("the class ", quote(label), " has ", count, " of the photos; give it ", kFewPhotos, " or more"), label});
    }
    const std::string twin = std::exchange(spellings[data::foldLabel(label)], label);
    if (twin.empty()) continue;
    summary.warnings.push_back(
        {"similarClasses",
         cat(quote(twin), " and ", quote(label), " are two classes; if they are one, spell them alike"), label});
  }
}

void Survey::warnOfCopies(std::vector<DataWarning>& warnings) const {
  std::vector<int> copies;
  for (int row = 0; row < sizeOf(originals_); ++row) {
    if (originals_[row] == row) continue;
    copies.push_back(row);
    const Photo& copy = set_.photos[row];
    const Photo& original = set_.photos[originals_[row]];
    if (copy.label == original.label) continue;
    warnings.push_back({"conflictingLabels",
                        cat(copy.name, " looks just like ", original.name, ", but is ", quote(set_.labels[copy.label]),
                            " and not ", quote(set_.labels[original.label])),
                        copy.name});
  }
  if (copies.empty()) return;
  const std::string& name = set_.photos[copies[0]].name;
  warnings.push_back({"duplicatePhotos",
                      cat(copies.size(), " of the photos repeat another, as ", name, " does ",
                          set_.photos[originals_[copies[0]]].name),
                      name});
}

/// The first photo of each one's group, or -1.
std::vector<int> Survey::groupCodes() const {
  std::map<std::string_view, int> firsts;
  std::vector<int> codes;
  for (const Photo& photo : set_.photos) {
    codes.push_back(photo.group ? firsts.try_emplace(*photo.group, sizeOf(codes)).first->second : -1);
  }
  return codes;
}

Result<Parts> Survey::split(const HoldOut& options) const {
  const std::vector<Part> given = options.test ? std::vector<Part>() : givenParts(set_.photos);
  data::Examples examples{
      .count = sizeOf(classes_), .noun = "photos", .classes = classes_, .originals = originals_, .given = given};
  std::vector<int> groups = groupCodes();
  std::vector<uint64_t> hashes;
  const bool isByHash = options.stability != data::Stability::none;
  if (isByHash) {
    for (size_t row = 0; row < hashes_.size(); ++row) {
      const Photo& photo = set_.photos[row];
      const std::string key = photo.group.value_or(std::string(image::roboflowSourceOf(photo.name)));
      hashes.push_back(data::hashed(0, photo.group || !key.empty() ? data::hashOfText(key) : hashes_[row]));
    }
    data::RowSets sets(originals_);
    sets.joinBy(groups);
    groups = std::move(sets).firsts();
    examples.hashes = hashes;
    examples.originals = groups;
  } else {
    // Where the user has said what belongs together, or what is held out, that stands.
    std::vector<int> open = classes_;
    for (size_t row = 0; row < open.size(); ++row)
      open[row] = groups[row] >= 0 || set_.photos[row].heldOut == true ? -1 : open[row];
    const std::vector<int> bursts = image::findBursts(sketches_, open);
    for (int row = 0; row < sizeOf(bursts); ++row) {
      if (bursts[row] != row) groups[row] = groups[bursts[row]] = bursts[row];
    }
    examples.columns.push_back({.role = data::SplitColumn::Role::group, .codes = groups});
  }

  data::Splitter splitter(examples, {.stability = options.stability, .seed = options.seed});
  const data::Split split =
      HG_TRY(splitter.split({.test = options.test.value_or(kTestShare), .isOptional = !options.test || isByHash}));
  auto [choice, warnings] = splitter.report();
  const std::span<const int> draws = isByHash ? examples.originals : splitter.groups();
  Parts parts{split.train, split.test, {}, std::move(choice), std::move(warnings)};
  if (data::distinctKeys(draws) < sizeOf(draws)) parts.groups = std::vector(draws.begin(), draws.end());
  return parts;
}

Result<Classification> Survey::classify(const HoldOut& options, const std::vector<std::string>& declared) const {
  Classification problem{{}, declared.empty() ? set_.labels : declared, {}};
  const std::vector<std::string>& labels = problem.labels;
  if (labels.size() < 2 || sizeOf(labels) > data::kMaxClasses) {
    return fail(
        "invalidData",
        labels.size() == 1 ? "all the photos are " + quote(labels[0]) : cat("there are ", labels.size(), " classes"),
        "; give from 2 to ", data::kMaxClasses, " classes, each in a folder of its own");
  }
  const data::Finder classOf = data::labelFinder(labels);
  for (const Photo& photo : set_.photos) {
    const std::optional<int> code = classOf(set_.labels[photo.label]);
    if (!code) {
      return fail("invalidData", photo.name, " has the class ", quote(set_.labels[photo.label]),
                  ", which is not declared; add it to the labels, or remove its photos");
    }
    problem.classes.push_back(*code);
  }
  problem.parts = HG_TRY(split(options));
  if (problem.parts.train.empty()) return fail("invalidData", "every photo is held out; give some to train on");
  std::vector<bool> isTrained(labels.size(), options.stability != data::Stability::none);
  for (const int row : problem.parts.train) isTrained[problem.classes[row]] = true;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (!isTrained[i])
      return fail("invalidData", "every photo of ", quote(labels[i]), " is held out; give it some to train on");
  }
  warnOfScore(problem);
  return problem;
}

std::vector<DataWarning> warningsOf(std::span<const SkippedFile> skipped) {
  constexpr int kMostNamed = 5;
  std::map<std::pair<std::string_view, std::string_view>, int> counts;
  const auto countOf = [&](const SkippedFile& file) -> int& {
    // Such a reason names the folder, however deep the file lies in it.
    const bool namesFolder = file.name.starts_with(std::string_view(file.reason).substr(0, file.reason.find('/')));
    return counts[{namesFolder ? "" : image::folderOf(file.name), file.reason}];
  };
  for (const SkippedFile& file : skipped) ++countOf(file);
  std::vector<DataWarning> warnings;
  for (const SkippedFile& file : skipped) {
    int& count = countOf(file);
    if (count == 0) continue;
    const std::string others = count > kMostNamed ? cat(" and ", std::exchange(count, 0) - 1, " more like it") : "";
    warnings.push_back({"skippedFile", cat("skipped ", file.name, others, ": ", file.reason), file.name});
  }
  return warnings;
}

}  // namespace hg::photos
