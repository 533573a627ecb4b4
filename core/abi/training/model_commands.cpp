// The commands that make, change and save a model.
#include <array>
#include <utility>

#include "abi/training/session.h"
#include "base/crc.h"
#include "base/fingerprint.h"
#include "formats/model_file.h"
#include "train/freeze.h"
#include "train/given_weights.h"

namespace hg {
namespace {

struct FileStart {
  ArrayView<uint8_t> header;
  int64_t size = 0;

  void declare(Fields& f) {
    f.requireAll();
    f.add("header", header).help("Its first bytes.");
    f.add("size", size);
  }
};

struct OpenRequest {
  Json options;
  std::optional<FileStart> file;
  Json spec;
  uint64_t entropy = 0;

  void declare(Fields& f) {
    f.add("options", options).help("The caller's `ModelOptions`.");
    f.add("file", file).help("A model file, in place of a spec.");
    f.add("spec", spec).nullable();
    f.add("entropy", entropy).byDefault(0).help("The seed of a new model whose options give none.");
  }
};

struct FileContents {
  std::vector<int64_t> offsets;
  std::optional<uint32_t> crc;
  Json hostMetadata = Json::object();

  void declare(Fields& f) {
    f.title("FileContents", "What a model file's header says of the rest. A new model has none of it.");
    f.add("offsets", offsets)
        .help("Where each of the tensors that `attach` lists begins, and then each of early stopping's best weights.");
    f.add("crc", crc).help("The CRC-32 of those tensors.");
    f.add("metadata", hostMetadata).typeScript("Partial<Record<string, string>>");
  }
};

FileContents contentsOf(const ModelFile& file) {
  FileContents contents{.crc = file.checksum};
  if (file.hostMetadata.isObject()) contents.hostMetadata = file.hostMetadata;
  for (const auto* list : {&file.tensors, &file.best}) {
    for (const safetensors::Entry& entry : *list) contents.offsets.push_back(entry.offset);
  }
  return contents;
}

struct OpenedModel {
  std::string backend;
  bool half = false;
  Json spec;
  int outputs = 0;
  FileContents saved;

  void declare(Fields& f) {
    f.add("backend", backend).typeScript("Backend | 'auto'");
    f.add("half", half);
    f.add("spec", spec).typeScript("ModelSpec");
    f.add("outputs", outputs).help("How many labels the model takes.");
    f.add("saved", saved);
  }
};

Result<OpenedModel> open(TrainingSession& session, const OpenRequest& request) {
  const ModelOptions options = HG_TRY(readAs<ModelOptions>(request.options, {"model options", "invalidOption"}));
  session.experimental = options.experimental.value_or(Experimental{});
  session.tunes = options.tunes();
  FileContents saved;
  if (request.file) {
    ModelFile file = HG_TRY(readModelHeader(request.file->header, request.file->size));
    saved = contentsOf(file);
    session.model = std::move(file.model);
  } else {
    session.model = {HG_TRY(parseModelGraph(request.spec)), {.seed = request.entropy, .onlineBatch = 1}};
  }
  session.model.state.seed = options.seed.value_or(session.model.state.seed);
  const ModelGraph& network = session.model.network;
  return OpenedModel{options.backend, options.precision == ModelOptions::Precision::float16, network.spec,
                     labelCount(network), std::move(saved)};
}

struct StateTensors {
  std::vector<TensorPlan> tensors;
  int weights = 0;

  void declare(Fields& f) {
    f.add("tensors", tensors);
    f.add("weights", weights).help("How many of them are weights. The rest are the optimiser's.");
  }
};

struct AttachRequest {
  abi::HostTarget target;

  void declare(Fields& f) { f.add("target", target); }
};

/// Learns the device, and lists the tensors that the model keeps on it.
Result<StateTensors> attach(TrainingSession& session, const AttachRequest& request) {
  session.target = HG_TRY(request.target.target());
  session.target.fusion = session.experimental.fusion;
  session.target.packing = session.experimental.packing;
  session.target.tiling = session.experimental.tiling;
  return StateTensors{HG_TRY(session.plan(stateSources(session.model))), sizeOf(session.model.network.weights)};
}

/// The starting values of the weight at a position.
TypedArray<float> initialize(TrainingSession& session, int position) {
  return initialValues(session.model.network.weights[position], session.model.state.seed, position);
}

struct GivenWeights {
  Json weights;
  Json options;

  void declare(Fields& f) {
    f.add("weights", weights).help("All of each tensor but its values, by name.");
    f.add("options", options).help("The caller's `SetWeightsOptions`.");
  }
};

Result<WeightsReport> matchGivenWeights(TrainingSession& session, const GivenWeights& request) {
  const auto options = HG_TRY(readAs<SetWeightsOptions>(request.options, {"setWeights options", "invalidOption"}));
  return matchWeights(session.model.network, request.weights, options);
}

/// The host has written weights that came from elsewhere.
void adoptWeights(TrainingSession& session) { session.model.state.onlineBatch = 0; }

/// See checkFinite().
struct ValuesToCheck {
  ArrayView<uint8_t> values;
  int64_t first = 0;
  int columns = 0;
  std::string place;
  std::string code;

  void declare(Fields& f) {
    f.add("values", values);
    f.add("first", first);
    f.add("columns", columns);
    f.add("place", place);
    f.add("code", code);
  }
};

Result<> checkValues(const ValuesToCheck& request) {
  return checkFinite(request.values, request.first, request.columns, request.place, request.code);
}

struct UsersOptions {
  Json options;

  void declare(Fields& f) { f.add("options", options).nullable(); }
};

Result<SaveOptions> readSaveOptions(const UsersOptions& request) {
  return readAs<SaveOptions>(request.options, {"save options", "invalidOption"});
}

struct HeaderRequest {
  std::optional<TrainState> state;
  bool resumable = false;
  bool hasOptimizer = false;
  bool hasBest = false;
  Json hostMetadata;
  uint32_t crc = 0;
  int64_t tensorBytes = 0;

  void declare(Fields& f) {
    f.add("state", state).help("A snapshot's, in place of the model's own.");
    f.add("resumable", resumable).byDefault(false);
    f.add("hasOptimizer", hasOptimizer);
    f.add("hasBest", hasBest);
    f.add("metadata", hostMetadata).typeScript("Partial<Record<string, string>>");
    f.add("crc", crc);
    f.add("tensorBytes", tensorBytes);
  }
};

Result<TypedArray<uint8_t>> fileHeader(TrainingSession& session, const HeaderRequest& request) {
  Model model{session.model.network, request.state ? *request.state : session.state()};
  if (!request.resumable) model.state.fit.reset();
  if (!request.hasOptimizer) {
    model.state.optimizer.reset();
    model.state.learn.reset();
    model.state.step = 0;
  }
  std::vector<uint8_t> header = writeModelHeader(model, request.hostMetadata, request.crc, request.hasBest);
  if (const Result<ModelFile> file = readModelHeader(header, request.tensorBytes + sizeOf(header)); !file) {
    return fail("tooLarge", "save: the file would be past a limit, and loadModel would say: ", file.error().message());
  }
  return header;
}

struct MoreBytes {
  ArrayView<uint8_t> bytes;
  uint64_t earlier = 0;

  void declare(Fields& f) {
    f.add("bytes", bytes);
    f.add("earlier", earlier).byDefault(0).help("The result for the bytes before these.");
  }
};

uint32_t checksum(const MoreBytes& request) { return crc32(request.bytes, static_cast<uint32_t>(request.earlier)); }
uint64_t fingerprintOf(const MoreBytes& request) { return fingerprint(request.bytes, request.earlier); }

struct ModelSummary {
  Json summary;

  void declare(Fields& f) { f.add("summary", summary).typeScript("Summary"); }
};

ModelSummary summary(TrainingSession& session) { return {summarize(session.model.network)}; }

struct NewRate {
  double rate = 0;

  void declare(Fields& f) {
    f.place = {"setLearningRate", "invalidOption"};
    f.add("rate", rate).range(Range::nonNegative());
  }
};

Result<> setLearningRate(TrainingSession& session, const NewRate& request) {
  if (!session.model.state.optimizer && session.jobs.empty()) {
    return fail(
        "invalidOption",
        "setLearningRate: the model has no optimiser yet; give the first rate to fit, as optimizer.learningRate");
  }
  if (session.model.state.optimizer) session.model.state.optimizer->setLearningRate(request.rate);
  for (auto& [task, job] : session.jobs) job.setLearningRate(request.rate);
  return {};
}

struct TrainableRequest {
  Json changes;
  bool commit = false;

  void declare(Fields& f) {
    f.add("changes", changes).help("What the caller gave `setTrainable`.");
    f.add("commit", commit);
  }
};

struct TrainableReply {
  Json spec;
  std::vector<TensorPlan> slots;
  bool keepsSlots = false;

  void declare(Fields& f) {
    f.add("spec", spec).typeScript("ModelSpec");
    f.add("slots", slots);
    f.add("keepsSlots", keepsSlots).help("Whether the optimiser's tensors that are already there carry over.");
  }
};

/// The host calls it twice: to learn which slots it needs, and with `commit` once it has them.
Result<TrainableReply> setTrainable(TrainingSession& session, const TrainableRequest& request) {
  Model next = HG_TRY(withTrainable(session.model, request.changes));
  TrainableReply reply{next.network.spec, HG_TRY(session.planSlots(next)), next.state.step == session.model.state.step};
  if (request.commit) session.model = std::move(next);
  return reply;
}

/// The host has zeroed the optimiser's state.
void restartOptimizer(TrainingSession& session) { session.model.state.step = 0; }

constexpr std::array kModelCommands{
    abi::command<open>("open"),
    abi::command<attach>("attach"),
    abi::command<initialize>("initialize"),
    abi::command<matchGivenWeights>("matchWeights"),
    abi::command<adoptWeights>("adoptWeights"),
    abi::command<checkValues>("checkValues"),
    abi::command<readSaveOptions>("readSaveOptions"),
    abi::command<fileHeader>("fileHeader"),
    abi::command<checksum>("checksum"),
    abi::command<fingerprintOf>("fingerprint"),
    abi::command<summary>("summary"),
    abi::command<setLearningRate>("setLearningRate"),
    abi::command<setTrainable>("setTrainable"),
    abi::command<restartOptimizer>("restartOptimizer"),
};

}  // namespace

abi::Commands abi::modelCommands() { return kModelCommands; }

}  // namespace hg
