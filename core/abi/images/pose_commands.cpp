// The commands that pose images with keypoints as a problem, and score the answers. Points travel as pairs of floats.
#include <array>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "data/keypoints/plan.h"
#include "data/keypoints/report.h"

namespace hg::abi {
namespace {

using keypoints::Planner;

struct Preview {
  keypoints::Extent extent;
  ArrayView<uint8_t> pixels;
  void declare(Fields& f) {
    extent.declare(f);
    f.add("pixels", pixels);
  }
};

void addPreview(Planner& planner, const Preview& preview) { planner.addPreview({preview.extent, preview.pixels}); }

struct Joints {
  std::vector<std::string> known;
  std::vector<std::string> given;
  void declare(Fields& f) {
    f.add("known", known);
    f.add("given", given);
  }
};

keypoints::JointMatch matchJoints(const Joints& joints) { return keypoints::matchJoints(joints.known, joints.given); }

constexpr std::array kCommands{
    command<addPreview>("addPreview"),
    command<&Planner::plan>("planKeypoints"),
    command<keypoints::reportOn>("scorePoses"),
    command<matchJoints>("matchJoints"),
};

}  // namespace

Commands poseCommands() { return kCommands; }

}  // namespace hg::abi
