// What an instance of the training module keeps between commands.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "abi/program.h"
#include "compile/layout.h"
#include "train/job.h"

namespace hg {

/// Names one of the session's jobs.
struct JobRequest {
  Task task = Task::fit;

  void declare(Fields& f) { f.add("task", task).oneOf(kTaskNames); }
};

struct TensorPlan {
  std::string name;
  Shape shape;
  abi::HostLayout layout;

  void declare(Fields& f) {
    f.title("TensorPlan", "A named tensor that the host keeps on the device.");
    f.add("name", name);
    f.add("shape", shape);
    f.add("layout", layout);
  }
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
  DerivedNetwork derived;
  /// The model's state as the latest job of Task::learn found it, without the fit.
  TrainState beforeLearning;

  /// Makes a job, in place of any earlier one of its task.
  Result<> begin(Task task, const Json& options, bool streamed);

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

  /// Where some tensors lie on the device that was attached last.
  Result<std::vector<TensorPlan>> plan(const std::vector<Source>& sources) const {
    std::vector<TensorPlan> plans;
    for (const Source& source : sources) plans.push_back(HG_TRY(plan(source)));
    return plans;
  }

  Result<TensorPlan> plan(const Source& source) const {
    return TensorPlan{source.name, source.shape, abi::HostLayout(HG_TRY(layoutOf(source, target)))};
  }

  /// The tensors of a model's optimiser.
  Result<std::vector<TensorPlan>> planSlots(const Model& of) const {
    return plan(of.state.optimizer ? slotSources(of.network, *of.state.optimizer) : std::vector<Source>{});
  }
};

}  // namespace hg
