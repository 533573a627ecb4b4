#include "data/keypoints/report.h"

#include <algorithm>
#include <cmath>

#include "base/shape.h"
#include "data/keypoints/warnings.h"
#include "data/pipeline/names.h"
#include "data/ranked.h"

namespace hg::keypoints {

Report reportOn(const Answers& answers) {
  const auto measure = [&](std::span<const Point> poses) { return scorePoses(answers.actual, poses, answers.aspects); };
  std::vector<Point> means;
  for (size_t i = 0; i < answers.aspects.size(); ++i) means.append_range(answers.trivial);
  const PoseScore own = measure(answers.model);
  const Accuracy trivial = measure(means).all;
  Report report{
      {{own.all.meanError, trivial.meanError, {}}, {own.all.within, trivial.within, {}}}, {}, own.pictures, {}};
  if (answers.linear) {
    const Accuracy linear = measure(*answers.linear).all;
    report.metrics.meanError.linear = linear.meanError;
    report.metrics.within.linear = linear.within;
  }
  for (size_t i = 0; i < own.joints.size(); ++i) report.joints.push_back({answers.joints[i], own.joints[i]});
  std::vector<Ranked> order;
  for (const double error : own.pictures) order.push_back({std::isnan(error) ? 0 : error, sizeOf(order)});
  sortFalling(order);
  for (const Ranked& picture : order) report.mistakes.push_back(picture.example);
  return report;
}

JointMatch matchJoints(std::span<const std::string> known, std::span<const std::string> given) {
  JointMatch match;
  const data::Finder find = data::labelFinder(given);
  for (const std::string& joint : known) match.positions.push_back(find(joint).value_or(-1));
  std::vector<std::string> strangers;
  for (int i = 0; i < sizeOf(given); ++i) {
    if (!std::ranges::contains(match.positions, i)) strangers.push_back(given[i]);
  }
  warnOf(match.warnings, "unknownJoint", strangers, "the model does not know these joints");
  return match;
}

}  // namespace hg::keypoints
