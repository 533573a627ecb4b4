// The commands by which a site answers its coordinator. They keep nothing: each is given the site's summary.
#include <array>
#include <optional>
#include <vector>

#include "abi/modules.h"
#include "federated/sites/site.h"

namespace hg::abi {
namespace {

using namespace sites;

struct Opened {
  Description description;
  SitePreview preview;
  std::vector<DataWarning> warnings;
  std::optional<HeldBack> heldBack;
  void declare(Fields& f) {
    f.add("description", description);
    f.add("preview", preview);
    f.add("warnings", warnings);
    f.add("heldBack", heldBack).help("Set if its values are far from the ranges that the task declares.");
  }
};

Result<Opened> openSite(const Site& site) {
  HG_TRY(site.checkSuits());
  return Opened{site.description(), site.preview(), HG_TRY(site.warnings()), HG_TRY(site.judgeUnits())};
}

/// A message from the coordinator, which has not been checked.
struct Received {
  Site site;
  Json message;
  void declare(Fields& f) {
    f.add("site", site);
    f.add("message", message).nullable();
  }
};

struct Answer {
  int length = 0;
  std::optional<HeldBack> heldBack = {};
  std::optional<TypedArray<double>> sums = {};
  void declare(Fields& f) {
    f.add("length", length).help("How many numbers the coordinator expects.");
    f.add("heldBack", heldBack);
    f.add("sums", sums).help("None if the site is held back, nor under privacy.");
  }
};

Result<Answer> answerOutline(const Received& request) {
  const Site& site = request.site;
  const Outline outline = HG_TRY(readOutline(site.task, request.message));
  Answer answer{HG_TRY(sumsLength(site.task, outline))};
  if (site.task.isPrivate) return answer;
  if (!outline.ballot) answer.heldBack = HG_TRY(site.judgeUnits(listOf(outline.votes)));
  if (!answer.heldBack) answer.sums = HG_TRY(site.exactSums(outline));
  return answer;
}

Result<TypedArray<double>> sumsForNoise(const Site& site) { return site.sumsForNoise(); }

struct Verdict {
  std::optional<HeldBack> heldBack;
  std::vector<DataWarning> warnings;
  void declare(Fields& f) {
    f.add("heldBack", heldBack);
    f.add("warnings", warnings);
  }
};

Result<Verdict> judgePlan(const Received& request) {
  const Site& site = request.site;
  const TrainingPlan plan = HG_TRY(readPlan(site.task, request.message));
  return Verdict{HG_TRY(site.judgeUnits(listOf(plan.votes))), HG_TRY(site.oddScales(plan))};
}

struct Encoded {
  DataTask task;
  int train = 0;
  int test = 0;
  void declare(Fields& f) {
    f.add("task", task);
    f.add("train", train);
    f.add("test", test);
  }
};

/// Gives whether the site's scores may be sent.
Result<bool> checkExamples(const Encoded& counts) {
  HG_TRY(checkEnough(counts.task, counts.train));
  return sendsScores(counts.task, counts.test);
}

constexpr std::array kCommands{
    command<openSite>("openSite"),   command<answerOutline>("answerOutline"),     command<sumsForNoise>("sumsForNoise"),
    command<judgePlan>("judgePlan"), command<checkExamples>("checkSiteExamples"),
};

}  // namespace

Commands siteCommands() { return kCommands; }

}  // namespace hg::abi
