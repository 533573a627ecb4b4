// The commands that give a job its data, compile its steps, and plan their batches.
#include <array>
#include <utility>

#include "abi/training/session.h"
#include "emit/emit.h"
#include "train/private_step.h"

namespace hg {
namespace {

constexpr std::array kRoleNames{"main", "validation"};

/// Names one of a job's steps, or one of its data sets.
struct RoleRequest : JobRequest {
  Role role = Role::main;

  void declare(Fields& f) {
    JobRequest::declare(f);
    f.add("role", role).oneOf(kRoleNames);
  }
};

struct ShardPlan : TensorPlan {
  int firstRow = 0;
  int rows = 0;

  void declare(Fields& f) {
    f.title("ShardPlan", "A buffer that holds some of a tensor's rows.");
    TensorPlan::declare(f);
    f.add("firstRow", firstRow);
    f.add("rows", rows);
  }
};

struct DataTensorPlan {
  std::vector<std::string> path;
  bool needsScan = false;
  int vocabulary = 0;
  std::vector<ShardPlan> shards;

  void declare(Fields& f) {
    f.title("DataTensorPlan", "Where one tensor of a data set goes on the device.");
    f.add("path", path);
    f.add("needsScan", needsScan);
    f.add("vocabulary", vocabulary).help("Above zero for token ids.");
    f.add("shards", shards);
  }
};

/// In the order in which the core checks them.
using DataPlan = std::vector<DataTensorPlan>;

Result<DataPlan> planData(const TrainingSession& session, const DataLoader& loader, Role role) {
  const ModelGraph& network = loader.running(session.model.network);
  DataPlan tensors;
  for (const DataTensor& tensor : loader.examples(role).tensors) {
    const bool isInput = tensor.key.use == TensorUse::inputs;
    tensors.push_back({tensor.path, tensor.needsScan, isInput ? network.inputs[tensor.key.index].vocabulary : 0});
    for (const Shard& shard : tensor.shards) {
      tensors.back().shards.push_back({HG_TRY(session.plan(shard.source)), shard.firstRow, shard.rows});
    }
  }
  return tensors;
}

struct SupplyRequest : RoleRequest {
  Json data;

  void declare(Fields& f) {
    RoleRequest::declare(f);
    f.add("data", data).help("All of a data set but its values.");
  }
};

Result<DataPlan> supply(TrainingSession& session, const SupplyRequest& request) {
  Job& job = session.job(request.task);
  const Role role = request.role;
  HG_TRY(
      job.locate(role, job.loader.supply(session.model.network, role, request.data, session.target, &session.derived)));
  return planData(session, job.loader, role);
}

struct ScanRequest : RoleRequest {
  int tensor = 0;
  int firstRow = 0;
  ArrayView<uint8_t> values;

  void declare(Fields& f) {
    RoleRequest::declare(f);
    f.add("tensor", tensor);
    f.add("firstRow", firstRow);
    f.add("values", values);
  }
};

Result<> scan(TrainingSession& session, const ScanRequest& request) {
  Job& job = session.job(request.task);
  const Role role = request.role;
  return job.locate(role,
                    job.loader.scan(session.model.network, role, request.tensor, request.values, request.firstRow));
}

struct StepPlan {
  Role role = Role::main;
  bool isPrivate = false;
  Role holder = Role::main;
  std::string program;
  std::vector<StepResult> results;

  void declare(Fields& f) {
    f.title("StepPlan", "One of a job's passes through data.");
    f.add("role", role).oneOf(kRoleNames);
    f.add("isPrivate", isPrivate);
    f.add("holder", holder).oneOf(kRoleNames).help("The role of the data set that it reads.");
    f.add("program", program).help("Steps that give the same text here share a program.");
    f.add("results", results).help("The buffers to read after a run: see core/train/step.h.");
  }
};

StepPlan planStep(const DataLoader& loader, const ModelGraph& network, Role role) {
  return {role, loader.step(role).isPrivate(), loader.holderOf(role), loader.programKey(network, role),
          loader.step(role).results(loader.running(network))};
}

std::vector<StepPlan> planSteps(const Job& job, const ModelGraph& network) {
  std::vector<StepPlan> steps;
  steps.push_back(planStep(job.loader, network, Role::main));
  if (job.settings().validates) steps.push_back(planStep(job.loader, network, Role::validation));
  return steps;
}

struct Relocation {
  DataPlan main;
  DataPlan validation;
  std::vector<StepPlan> steps;

  void declare(Fields& f) {
    f.add("main", main);
    f.add("validation", validation);
    f.add("steps", steps);
  }
};

/// Lays a staged job out for the device that was attached last.
Result<Relocation> relocate(TrainingSession& session, const JobRequest& request) {
  Job& job = session.job(request.task);
  HG_TRY(job.loader.relocate(session.model, session.target));
  Relocation reply{.steps = planSteps(job, session.model.network)};
  reply.main = HG_TRY(planData(session, job.loader, Role::main));
  reply.validation = HG_TRY(planData(session, job.loader, Role::validation));
  return reply;
}

struct Sampling {
  int rows = 0;
  double sampleRate = 0;
  int64_t stepsPerEpoch = 0;
  int64_t totalSteps = 0;
  bool isTrained = false;

  void declare(Fields& f) {
    f.title("Sampling", "A private fit's steps, and whether the model has taken any before.");
    f.add("rows", rows);
    f.add("sampleRate", sampleRate);
    f.add("stepsPerEpoch", stepsPerEpoch);
    f.add("totalSteps", totalSteps);
    f.add("isTrained", isTrained);
  }
};

struct JobPlan {
  Next next = Next::done;
  int rows = 0;
  std::vector<StepPlan> steps;
  std::optional<Sampling> sampling;
  std::optional<std::vector<TensorPlan>> slots;
  bool keepsSlots = false;
  bool corrects = false;

  void declare(Fields& f) {
    f.add("next", next).oneOf(kNextNames);
    f.add("rows", rows);
    f.add("steps", steps);
    f.add("sampling", sampling);
    f.add("slots", slots).help("The state of the job's optimiser, unless the model has just those tensors.");
    f.add("keepsSlots", keepsSlots).help("Whether the tensors that are already there carry over.");
    f.add("corrects", corrects)
        .help("Whether it trains the weights without the optimiser's state: see core/train/correction.h.");
  }
};

struct StageRequest : JobRequest {
  bool withSlots = false;

  void declare(Fields& f) {
    JobRequest::declare(f);
    f.add("withSlots", withSlots).byDefault(false).help("Lists the optimiser's state even if the model has it.");
  }
};

bool hasSlotsOf(const TrainState& state, const Optimizer& optimizer) {
  return state.continuesWith(optimizer) && state.optimizer->graphKey() == optimizer.graphKey();
}

Result<JobPlan> stage(TrainingSession& session, const StageRequest& request) {
  const Model& model = session.model;
  Job& job = session.job(request.task);
  HG_TRY(job.stage(model));
  JobPlan plan{job.next(), job.loader.examples(Role::main).rows, planSteps(job, model.network)};
  if (const auto& sampler = job.loader.privateSampler()) {
    plan.sampling = {plan.rows, sampler->sampleRate(), sampler->stepsPerEpoch(), job.totalSteps(),
                     model.state.epochs > 0};
  }
  if (const auto& optimizer = job.loader.step().optimizer) {
    plan.keepsSlots = model.state.continuesWith(*optimizer);
    if (request.withSlots || !hasSlotsOf(model.state, *optimizer)) {
      plan.slots = HG_TRY(session.plan(slotSources(model.network, *optimizer)));
    }
    plan.corrects = job.loader.step().corrects;
  }
  return plan;
}

struct CompileRequest : RoleRequest {
  ByName<int> schedules;
  bool listings = false;

  void declare(Fields& f) {
    RoleRequest::declare(f);
    f.add("schedules", schedules).help("The tuner's choice for each kernel, by its key.");
    f.add("listings", listings).help("Whether wasm kernels come with their source too.");
  }
};

Result<abi::HostProgram> compileStep(TrainingSession& session, const CompileRequest& request) {
  Graph graph;
  const DataLoader& loader = session.job(request.task).loader;
  const Step& step = loader.step(request.role);
  Target target = session.target;
  // Half floats need one scale for the whole batch, and would round gradients after their norms were taken.
  if (step.isPrivate()) target.halfStorage = false;
  buildStep(graph, loader.running(session.model.network), step, target.halfStorage);
  ScheduleChoices choices{.otherwise = session.experimental.schedule, .listings = request.listings};
  if (session.tunes) {
    for (const auto& [key, schedule] : request.schedules) choices.chosen[key] = schedule;
  }
  return abi::HostProgram(HG_TRY(buildProgram(graph, target, choices)));
}

struct RunPlan {
  ByName<TypedArray<float>> tables;
  int steps = 0;
  int examples = 0;
  bool hasMore = false;

  void declare(Fields& f) {
    f.title("RunPlan");
    f.add("tables", tables).help("What to write before it, by the name of each buffer.");
    f.add("steps", steps);
    f.add("examples", examples);
    f.add("hasMore", hasMore).help("Whether a private run has more passes to draw.");
  }
};

RunPlan planOf(Run run) {
  RunPlan plan{{}, run.steps, run.examples};
  for (auto& [name, values] : run.takeTables()) plan.tables.emplace_back(std::move(name), std::move(values));
  return plan;
}

struct RunRequest : JobRequest {
  double msPerStep = 0;
  bool isDryRun = false;

  void declare(Fields& f) {
    JobRequest::declare(f);
    f.add("msPerStep", msPerStep);
    f.add("isDryRun", isDryRun).byDefault(false);
  }
};

RunPlan planRun(TrainingSession& session, const RunRequest& request) {
  Job& job = session.job(request.task);
  const double pace = request.msPerStep;
  return planOf(request.isDryRun ? job.planDryRun(session.model, pace) : job.plan(session.model, pace));
}

struct LearnAgainRequest {
  Json options;
  Json data;
  std::vector<ArrayView<uint8_t>> values;
  std::string program;
  double msPerStep = 0;

  void declare(Fields& f) {
    f.add("options", options);
    f.add("data", data).help("As `supply` took it for the earlier call.");
    f.add("values", values).help("Of each tensor that needs a scan.");
    f.add("program", program);
    f.add("msPerStep", msPerStep);
  }
};

/// All the commands from beginJob to the first planRun, for a learn whose buffers and program the host has from an
/// earlier one. It gives nothing, and leaves the model as it is, if this one needs another program or other slots.
Result<std::optional<RunPlan>> learnAgain(TrainingSession& session, const LearnAgainRequest& request) {
  Model& model = session.model;
  HG_TRY(session.begin(Task::learn, request.options, false));
  Job& job = session.job(Task::learn);
  HG_TRY(job.loader.supply(model.network, Role::main, request.data, session.target));
  const std::vector<DataTensor>& tensors = job.loader.examples(Role::main).tensors;
  for (int i = 0, scanned = 0; i < sizeOf(tensors); ++i) {
    if (tensors[i].needsScan) HG_TRY(job.loader.scan(model.network, Role::main, i, request.values[scanned++], 0));
  }
  HG_TRY(job.stage(model));
  const bool isSame = job.loader.programKey(model.network, Role::main) == request.program;
  if (!isSame || !hasSlotsOf(model.state, *job.settings().optimizer)) return std::nullopt;
  job.adopt(model);
  return planOf(job.plan(model, request.msPerStep));
}

struct PrivateRunRequest : RunRequest {
  int64_t mostSteps = 0;
  double noiseMultiplier = 0;

  void declare(Fields& f) {
    RunRequest::declare(f);
    f.add("mostSteps", mostSteps);
    f.add("noiseMultiplier", noiseMultiplier);
  }
};

/// Gives the steps of a private run. The device takes them in passes, which are drawn a few at a time.
int planPrivately(TrainingSession& session, const PrivateRunRequest& request) {
  return session.job(request.task)
      .planPrivately(session.model, request.msPerStep, request.mostSteps, request.noiseMultiplier, request.isDryRun);
}

RunPlan drawPasses(TrainingSession& session, const JobRequest& request) {
  DataLoader& loader = session.job(request.task).loader;
  Passes passes = loader.draw(session.model.network);
  RunPlan plan = planOf(std::move(passes.run));
  const std::vector<Source> weights = trainableSources(session.model.network);
  for (size_t i = 0; i < passes.noise.size(); ++i) {
    plan.tables.emplace_back(kNoisySumPrefix + weights[i].name, passes.noise[i]);
  }
  if (passes.opensRun) plan.tables.emplace_back(kLog, std::vector<float>(loader.step().logColumns()));
  plan.hasMore = !passes.endsRun;
  return plan;
}

constexpr std::array kDataCommands{
    abi::command<supply>("supply"),         abi::command<scan>("scan"),
    abi::command<stage>("stage"),           abi::command<compileStep>("compile"),
    abi::command<relocate>("relocate"),     abi::command<planRun>("planRun"),
    abi::command<learnAgain>("learnAgain"), abi::command<planPrivately>("planPrivately"),
    abi::command<drawPasses>("drawPasses"),
};

}  // namespace

abi::Commands abi::dataCommands() { return kDataCommands; }

}  // namespace hg
