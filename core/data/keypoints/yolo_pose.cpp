#include "data/keypoints/formats.h"

#include <algorithm>
#include <set>

#include "base/shape.h"

namespace hg::keypoints {
namespace {

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    pieces.push_back(text.substr(start, end - start));
    start = end;
  }
  return pieces;
}

/// The items of the list under a key at the top of a YAML file, in brackets or on lines of their own. Of a list for
/// each class, it gives the first.
std::vector<std::string> listUnder(std::string_view yaml, std::string_view key) {
  std::vector<std::string> items;
  bool isUnder = false;
  for (std::string_view line : split(yaml, "\r\n")) {
    line = line.substr(0, line.find('#'));
    if (!line.empty() && !std::string_view(" -]").contains(line[0])) isUnder = line.starts_with(cat(key, ':'));
    if (!isUnder) continue;
    if (line.contains(':') && !items.empty()) break;
    for (std::string_view item : split(line.substr(line.rfind(':') + 1), ",[]{}")) {
      const size_t first = item.find_first_not_of(" -'\"");
      if (first != std::string_view::npos)
        items.emplace_back(item.substr(first, item.find_last_not_of(" '\"") + 1 - first));
    }
  }
  return items;
}

}  // namespace

Result<YoloShape> readYoloShape(std::string_view yaml) {
  const std::vector<std::string> sizes = listUnder(yaml, "kpt_shape");
  const int count = sizes.size() == 2 ? numberIn(sizes[0]).integer() : 0;
  if (count < 1 || (sizes[1] != "2" && sizes[1] != "3")) {
    return fail("invalidFile", "expected kpt_shape to be the number of keypoints and then 2 or 3, as in [17, 3]");
  }
  HG_TRY(checkCounts(count, 0));
  YoloShape shape{listUnder(yaml, "kpt_names"), sizes[1] == "3"};
  if (sizeOf(shape.joints) == count && sizeOf(std::set(shape.joints.begin(), shape.joints.end())) == count)
    return shape;
  shape.joints.clear();
  for (int joint = 1; joint <= count; ++joint) shape.joints.push_back(cat("point ", joint));
  return shape;
}

Result<Annotation> readYoloPose(std::string_view text, const YoloShape& shape) {
  constexpr size_t kFirst = 5;
  const size_t width = shape.hasVisibility ? 3 : 2;
  const size_t expected = kFirst + (width * shape.joints.size());
  Subjects subjects;
  Subjects labelled;
  for (const std::string_view line : split(text, "\r\n")) {
    std::vector<Json> values;
    for (const std::string_view word : split(line, " \t")) values.push_back(numberIn(word));
    // A box alone is an object with no joints.
    if (values.empty() || values.size() == kFirst) continue;
    if (values.size() != expected || !std::ranges::all_of(values, &Json::isNumber)) {
      return fail("invalidFile", "expected ", expected, " numbers on a line, for a class, a box and ",
                  shape.joints.size(), " keypoints, but one has ", values.size(), " words; check kpt_shape");
    }
    const auto pointsFrom = [&](int visibility) {
      std::vector<Point> points;
      for (size_t x = kFirst; x < values.size(); x += width) {
        const bool isVisible = shape.hasVisibility ? values[x + 2].number() >= visibility
                                                   : values[x].number() > 0 || values[x + 1].number() > 0;
        points.push_back(isVisible ? pointOf(values[x], values[x + 1]) : Point{});
      }
      return points;
    };
    subjects.add(pointsFrom(2));
    labelled.add(pointsFrom(1));
  }
  if (subjects.count > 0) return std::move(subjects).in("");
  Annotation annotation = std::move(labelled).in("");
  annotation.mayBeHidden = true;
  return annotation;
}

}  // namespace hg::keypoints
