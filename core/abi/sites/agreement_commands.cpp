// The commands by which a coordinator takes the sites from their descriptions to a plan, and reads their scores.
#include <array>
#include <optional>
#include <vector>

#include "abi/modules.h"
#include "federated/sites/held_back.h"
#include "federated/sites/outline.h"
#include "federated/sites/plan.h"
#include "federated/sites/scores.h"
#include "federated/sites/sums.h"

namespace hg::abi {
namespace {

using namespace sites;

struct OfTask {
  DataTask task;
  void declare(Fields& f) { f.add("task", task); }
};

struct OfOutline : OfTask {
  Outline outline;
  void declare(Fields& f) {
    OfTask::declare(f);
    f.add("outline", outline);
  }
};

std::optional<Outline> outlineOfTask(const OfTask& request) { return declaredOutline(request.task); }

struct SentDescription : OfTask {
  std::string description;
  void declare(Fields& f) {
    OfTask::declare(f);
    f.add("description", description).help("As JSON, which may be past what a request can hold.");
  }
};

Result<Description> checkDescription(const SentDescription& request) {
  return readDescription(request.task, request.description);
}

struct Descriptions : OfTask {
  std::vector<Description> descriptions;
  void declare(Fields& f) {
    OfTask::declare(f);
    f.add("descriptions", descriptions);
  }
};

Result<Outline> outlineOfSites(const Descriptions& request) { return agreeOutline(request.task, request.descriptions); }

struct Voted : OfOutline {
  Votes votes;
  void declare(Fields& f) {
    OfOutline::declare(f);
    f.add("votes", votes);
  }
};

Result<std::optional<Outline>> askForBallots(const Voted& request) {
  return ballotFor(request.task, request.outline, request.votes);
}
Result<Outline> addVotes(const Voted& request) { return withVotes(request.task, request.outline, request.votes); }

struct Ballots {
  Outline outline;
  ArrayView<double> sums;
  int sites = 0;
  void declare(Fields& f) {
    f.add("outline", outline);
    f.add("sums", sums);
    f.add("sites", sites);
  }
};

Votes countBallots(const Ballots& request) { return countVotes(request.outline, request.sums, request.sites); }

struct Tie {
  Votes votes;
  OddUnits units;
  void declare(Fields& f) {
    f.add("votes", votes);
    f.add("units", units);
  }
};

/// A tie can be broken only by another vote.
Votes reopenVotes(Tie tie) {
  std::erase_if(tie.votes, [&](const MeasureVotes& votes) { return tie.units.mayName(votes.key); });
  return tie.votes;
}

struct Summing : OfOutline {
  int members = 0;
  void declare(Fields& f) {
    OfOutline::declare(f);
    f.add("members", members);
  }
};

std::vector<std::string> findWithheld(const Summing& request) {
  return withheldAmong(request.task, request.outline, request.members);
}

Result<int> countSums(const OfOutline& request) { return sumsLength(request.task, request.outline); }

struct Summed : OfOutline {
  ArrayView<double> sums;
  void declare(Fields& f) {
    OfOutline::declare(f);
    f.add("sums", sums);
  }
};

Result<> checkSiteSums(const Summed& request) { return checkSums(request.task, request.outline, request.sums); }

struct Planning : Summed {
  void declare(Fields& f) { Summed::declare(f); }
};

Result<TrainingPlan> makePlan(const Planning& request) {
  return agreePlan(request.task, request.outline, request.sums);
}

struct Evaluated {
  int examples = 0;
  double loss = 0;
  std::optional<double> accuracy;
  std::optional<ArrayView<float>> actual;
  std::optional<ArrayView<float>> predicted;
  void declare(Fields& f) {
    f.add("examples", examples);
    f.add("loss", loss).nonFinite();
    f.add("accuracy", accuracy).nonFinite();
    f.add("actual", actual);
    f.add("predicted", predicted);
  }
};

TypedArray<ScoreSums, double> sumSiteScore(const Evaluated& score) {
  return std::vector{
      sumScore(score.examples, score.loss, score.accuracy, orEmpty(score.actual), orEmpty(score.predicted))};
}

struct Scored {
  ArrayView<ScoreSums, double> sums;
  Json preprocessing;
  void declare(Fields& f) {
    f.add("sums", sums);
    f.add("preprocessing", preprocessing).nullable();
  }
};

std::optional<RoundScore> readRoundScore(const Scored& request) {
  return request.sums.empty() ? std::nullopt : readScore(request.sums[0], request.preprocessing);
}

constexpr std::array kCommands{
    command<outlineOfTask>("declaredOutline"),
    command<checkDescription>("checkDescription"),
    command<outlineOfSites>("agreeOutline"),
    command<askForBallots>("ballotFor"),
    command<countBallots>("countVotes"),
    command<addVotes>("withVotes"),
    command<reopenVotes>("reopenVotes"),
    command<findWithheld>("withheldAmong"),
    command<countSums>("sumsLength"),
    command<checkSiteSums>("checkSums"),
    command<makePlan>("agreePlan"),
    command<sumSiteScore>("sumRoundScore"),
    command<readRoundScore>("readRoundScore"),
};

}  // namespace

Commands agreementCommands() { return kCommands; }

}  // namespace hg::abi
