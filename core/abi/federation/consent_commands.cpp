// The commands about a task's data that come before any data is read, and so must not need the pipeline.
#include <array>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "federated/sites/disclosure.h"
#include "federated/sites/held_back.h"

namespace hg::abi {
namespace {

using namespace sites;

struct Terms {
  DataTask task;
  bool driven = false;
  void declare(Fields& f) {
    f.add("task", task);
    f.add("driven", driven).byDefault(false).help("Whether another program runs the coordinator's rounds.");
  }
};

/// Gives a checked copy of the task's `data`.
Json checkTaskData(const Terms& terms) { return terms.task.checkedData; }

std::vector<Disclosure> discloseTask(const Terms& terms) { return disclose(terms.task, terms.driven); }

struct HeldBackSite {
  OddUnits units;
  bool secure = false;
  void declare(Fields& f) {
    f.add("units", units);
    f.add("secure", secure);
  }
};

std::string explain(const HeldBackSite& site) { return explainHeldBack(site.units, site.secure); }

constexpr std::array kCommands{
    command<checkTaskData>("checkTaskData"),
    command<discloseTask>("disclose"),
    command<explain>("explainHeldBack"),
};

}  // namespace

Commands consentCommands() { return kCommands; }

}  // namespace hg::abi
