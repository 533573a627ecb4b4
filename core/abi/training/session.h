// What an instance of the training module keeps between commands.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "abi/abi.h"
#include "abi/modules.h"
#include "compile/layout.h"
#include "train/job.h"

namespace hg {

/// Names one of the session's jobs.
struct JobRequest {
  Task task = Task::fit;

  void declare(Fields& f) { f.add("task", task).oneOf(kTaskNames); }
};

struct TrainingSession {
  Model model;
  Target target;
  Experimental experimental;
  bool tunes = false;
  /// The job of each task. The host runs one of each at a time.
  std::map<Task, Job> jobs;
  /// Whether the job of Task::fit is the model's latest fit. A job that is only profiled never is.
  bool followsFit = false;

  /// The model's state, with the progress of any fit that is under way.
  TrainState& state() {
    if (followsFit && model.state.fit) model.state.fit->progress = job(Task::fit).progress();
    return model.state;
  }

  /// Leaves the latest fit where its job has got to.
  void releaseFit() {
    state();
    followsFit = false;
  }

  Job& job(Task task) {
    const auto found = jobs.find(task);
    require(found != jobs.end(), "a job is begun before it is used");
    return found->second;
  }

  Job& jobOf(const abi::Message& request) {
    return job(static_cast<Task>(std::ranges::find(kTaskNames, request.json["task"].string()) - kTaskNames.begin()));
  }

  Result<Json> describe(const Source& source) const {
    return Json::object(
        {{"name", source.name}, {"shape", source.shape}, {"layout", toJson(HG_TRY(layoutOf(source, target)))}});
  }

  Result<Json> describe(const std::vector<Source>& sources) const {
    Json list = Json::array();
    for (const Source& source : sources) list.push(HG_TRY(describe(source)));
    return list;
  }
};

}  // namespace hg
