// What an instance of the training module keeps between commands.
#pragma once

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

struct TrainingSession {
  Model model;
  Target target;
  Experimental experimental;
  bool tunes = false;
  /// The job of each task. The host runs one of each at a time.
  std::map<std::string, Job> jobs;
  /// Whether the job of "fit" is the model's latest fit. A job that is only profiled never is.
  bool followsFit = false;

  /// The model's state, with the progress of any fit that is under way.
  TrainState& state() {
    if (followsFit && model.state.fit) model.state.fit->progress = jobs.at("fit").progress();
    return model.state;
  }

  Job& jobOf(const abi::Message& request) {
    const auto found = jobs.find(request.json["task"].string());
    require(found != jobs.end(), "a job is begun before it is used");
    return found->second;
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
