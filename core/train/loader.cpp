#include "train/loader.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "model/subgraph.h"
#include "train/correction.h"
#include "train/data_description.h"
#include "train/holdout.h"
#include "train/metrics.h"

namespace hg {
namespace {

/// A batch of this size is used as it is, however few the examples.
constexpr int kModestBatch = 256;
/// They are checked in one piece, and kept.
constexpr int64_t kMaxSampleWeights = int64_t{1} << 26;

int roundUpToPower(int rows) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(rows))); }

std::vector<int> firstRows(int count) {
  std::vector<int> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

StepKind kindOf(Task task) {
  switch (task) {
    case Task::evaluate:
      return StepKind::measure;
    case Task::predict:
      return StepKind::predict;
    case Task::gradients:
      return StepKind::differentiate;
    case Task::inputGradients:
      return StepKind::differentiateInputs;
    default:
      return StepKind::train;
  }
}

/// The targets by which a split is stratified: the first with one label for each example, or one that may be ignored.
const DataTensor* stratifiedBy(const ModelGraph& network, const Examples& examples) {
  for (const DataTensor& tensor : examples.tensors) {
    if (tensor.key.use != TensorUse::targets) continue;
    const Loss& loss = network.outputs[tensor.key.index].loss;
    if (elementCount(loss.target) == 1 && (loss.classes > 0 || loss.ignore)) return &tensor;
  }
  return nullptr;
}

/// Each row's class, where ignored labels are a last class of their own. Empty if there is nothing to go by.
std::vector<int> strataOf(const ModelGraph& network, const Examples& examples) {
  const DataTensor* targets = stratifiedBy(network, examples);
  std::vector<int> strata;
  for (int row = 0; targets != nullptr && row < examples.rows; ++row) {
    const Loss& loss = network.outputs[targets->key.index].loss;
    const int label = classOf(loss, *targets, row);
    strata.push_back(label < 0 ? std::max(loss.classes, 1) : label);
  }
  return strata;
}

}  // namespace

Result<> DataLoader::derive(const ModelGraph& network, const Json& data, DerivedNetwork* latest) {
  const bool isPart = !settings.from.empty() || !settings.layer.empty();
  const bool isStreamed = task == Task::predict && (settings.returnsState || !data["initialState"].isNull());
  if (!isPart && !isStreamed) return {};
  const std::string key = cat(Json(settings.from).dump(), data["x"].dump(), isStreamed ? "any" : "all",
                              settings.returnsState ? " steps and state to " : " steps to ", settings.layer);
  if (latest != nullptr && latest->key == key) {
    derived_ = latest->network;
    return {};
  }

  const std::string place = cat(kTaskNames[static_cast<size_t>(task)], " options");
  if (isPart) {
    ModelGraph part = HG_TRY(subgraph(network, settings.from, settings.layer, place));
    // A single layer needs no name in x, but may have one.
    std::string& name = part.inputs[0].name;
    if (name.empty() && settings.from.size() == 1 && data["x"]["byName"].isObject()) name = settings.from[0];
    derived_ = std::make_shared<ModelGraph>(std::move(part));
  }
  if (settings.returnsState && running(network).states.empty()) {
    return fail("invalidOption", place, ": returnState needs a gru or lstm layer that carries a state; leave it out");
  }
  const std::vector<int> steps = stepsOfInputs(running(network), data["x"]);
  if (isStreamed && steps != stepsOfInputs(running(network), {})) {
    derived_ = std::make_shared<ModelGraph>(HG_TRY(withSteps(running(network), steps, "x")));
  }
  if (latest != nullptr) *latest = {key, derived_};
  return {};
}

Result<> DataLoader::supply(const ModelGraph& network, Role role, const Json& data, const Target& target,
                            DerivedNetwork* latest) {
  HG_TRY(derive(network, data, latest));
  const ModelGraph& part = running(network);
  const bool hasTargets = task == Task::inputGradients ? !data["y"].isNull() : task != Task::predict;
  Examples& examples = examples_[static_cast<size_t>(role)] = HG_TRY(describeExamples(part, network, data, hasTargets));
  for (DataTensor& tensor : examples.tensors) {
    if (tensor.key.use == TensorUse::targets) {
      const ModelOutput& output = part.outputs[tensor.key.index];
      tensor.keepsValues = settings.details || output.loss.ignore || !settings.config.classWeights.of(output).empty() ||
                           (settings.holdOut > 0 && &tensor == stratifiedBy(part, examples));
    }
    const int64_t most = tensor.key.use == TensorUse::sampleWeights ? kMaxSampleWeights : kMaxTensorSize;
    if (tensor.keepsValues && elementCount(tensor.info.shape) > most) {
      return fail("tooLarge", tensor.place(), ": at most ", most, " values can be weighed; pass them in parts");
    }
  }
  HG_TRY(examples.spread(role == Role::main ? settings.layout : DataLayout{}, target));
  return checkRows(part, role);
}

Result<> DataLoader::scan(const ModelGraph& network, Role role, int tensor, std::span<const uint8_t> bytes,
                          int firstRow) {
  Examples& examples = examples_[static_cast<size_t>(role)];
  const std::vector<float> values = HG_TRY(examples.scan(running(network), tensor, bytes, firstRow));
  const auto [use, index] = examples.tensors[tensor].key;
  if (task == Task::fit && role == Role::main && use == TensorUse::targets) {
    targets_.add(network, index, examples, firstRow, values);
  }
  return {};
}

Result<> DataLoader::checkRows(const ModelGraph& network, Role role) const {
  const Examples& data = examples(role);
  const int rows = data.rows;
  if (task == Task::predict || task == Task::inputGradients) {
    int64_t size = 0;
    for (const StepResult& result :
         Step{.kind = kindOf(task), .returnsState = settings.returnsState}.results(network)) {
      size += elementCount(result.shape);
    }
    if (size == 0) {
      return fail("invalidOption", "getInputGradients: token ids have no gradient; give the embedding's name as from, ",
                  "and its output as x");
    }
    if (rows <= kMaxTensorSize / size) return {};
    return fail("tooLarge", "x: ", rows, " predictions do not fit; ask for ", kMaxTensorSize / size, " at a time");
  }
  if (rows == 0 && (role == Role::validation || !settings.streamed)) {
    const DataTensor& x = *data.find({TensorUse::inputs, 0});
    return fail("invalidData", x.place(), ": shape ", x.info.shape, " holds no examples; give at least one");
  }
  if (rows == 1 && settings.holdOut > 0) {
    return fail("invalidData", "x: one example cannot be split; give more, or leave validation out");
  }
  for (const ModelOutput& output : network.outputs) {
    if (settings.details) HG_TRY(checkDetailsFit(output.loss, rows));
  }
  return {};
}

Result<int> DataLoader::mainBatch(const ModelGraph& network) const {
  const int rows = sizeOf(rows_);
  const int64_t most = std::min<int64_t>(kMaxTensorSize / network.widest, kMaxRows);
  if (task == Task::gradients) {
    if (rows <= most) return static_cast<int>(std::min<int64_t>(roundUpToPower(rows), most));
    return fail("tooLarge", "x: ", rows, " examples do not fit in one batch; give at most ", most);
  }
  if (!settings.optimizer) return inferenceBatch(network, rows);

  // A short batch is masked, so that a few examples need no new program. Only a batch far beyond the data shrinks.
  int batch = settings.config.batchSize;
  if (task == Task::fit && !settings.streamed) batch = std::min(batch, std::max(kModestBatch, roundUpToPower(rows)));
  if (batch <= most) return batch;
  return fail("tooLarge", kTaskNames[static_cast<size_t>(task)], " options: a batch of ", batch, " examples with ",
              network.widest, " values each does not fit; use a batchSize of at most ", most);
}

std::vector<LossWeights> DataLoader::lossWeights(const ModelGraph& network, Role role) const {
  const bool takesLoss = task == Task::inputGradients ? examples(role).has(TensorUse::targets) : task != Task::predict;
  return takesLoss ? weighParts(network, examples(role), settings.config.classWeights) : std::vector<LossWeights>{};
}

Result<> DataLoader::stageValidation(const ModelGraph& network) {
  EpochIterator& check = iterator(Role::validation);
  const Examples& held = examples(Role::validation);
  if (settings.holdOut == 0) check.order = firstRows(held.rows);
  const std::vector<LossWeights> parts = lossWeights(network, Role::validation);
  check.step = {StepKind::measure, inferenceBatch(network, sizeOf(check.order)), held.layout(), weightsEachOf(parts)};
  for (size_t i = 0; i < network.outputs.size() + (network.addsLoss ? 1 : 0); ++i) {
    if (parts[i].total(check.order) > 0) return {};
  }
  return fail("invalidData", "validation: every example has a weight of 0, so there is nothing to measure; ",
              "give examples whose class and sample weights are above 0, and whose labels are not ignored");
}

Result<> DataLoader::chooseOutput(const ModelGraph& network, Step& step) const {
  const Place place{"getInputGradients options", "invalidOption"};
  if (!step.weightsEach.empty()) {
    if (settings.output.empty() && !settings.index) return {};
    return place.refuse("with y, the gradient is that of the loss; leave out either y, or output and index");
  }
  std::vector<std::string> names;
  for (const ModelOutput& output : network.outputs) names.push_back(output.name);
  if (names.size() > 1 || !settings.output.empty()) {
    step.chosenOutput = static_cast<int>(std::ranges::find(names, settings.output) - names.begin());
  }
  if (step.chosenOutput == sizeOf(names)) {
    return place.refuse("output must name one of the model's outputs; ",
                        names[0].empty() ? "leave it out, since they have no names" : suggest(settings.output, names));
  }
  const int64_t size = elementCount(network.outputs[step.chosenOutput].shape);
  if (settings.index.value_or(size == 1 ? 0 : size) < size) return {};
  return place.refuse("index must pick one of the output's values, from 0 to ", size - 1,
                      "; give it, or give y for the loss");
}

Result<> DataLoader::stage(const Model& model) {
  const ModelGraph& network = running(model.network);
  const Examples& data = examples(Role::main);
  if (settings.holdOut > 0) {
    Split split = splitRows(data.rows, strataOf(network, data), settings.holdOut, model.state.seed);
    rows_ = std::move(split.kept);
    iterator(Role::validation).order = std::move(split.heldOut);
  } else {
    rows_ = firstRows(data.rows);
  }
  if (settings.validates && step(Role::validation).data.empty()) HG_TRY(stageValidation(network));

  // Later chunks keep to the same program.
  FitConfig& config = settings.config;
  if (!settings.privacy) config.batchSize = HG_TRY(mainBatch(network));
  settings.layout = data.layout();
  Step& main = iterator(Role::main).step;
  main = {.kind = kindOf(task),
          .batch = config.batchSize,
          .data = settings.layout,
          .weightsEach = weightsEachOf(lossWeights(network, Role::main)),
          .optimizer = settings.optimizer,
          .clips = config.clipNorm > 0,
          .corrects = settings.isGentle && isCorrection(model, data.rows),
          .details = settings.details,
          .perExample = settings.perExample,
          .returnsState = settings.returnsState};
  if (task == Task::inputGradients) HG_TRY(chooseOutput(network, main));
  if (settings.privacy) privateSampler_ = HG_TRY(PrivateSampler::create(network, settings, data.rows, main));
  return {};
}

Result<> DataLoader::relocate(const Model& model, const Target& target) {
  HG_TRY(examples_[0].spread(model.layout, target));
  HG_TRY(examples_[1].spread({}, target));
  settings.layout = iterator(Role::main).step.data = examples(Role::main).layout();
  iterator(Role::validation).step.data = examples(Role::validation).layout();
  return {};
}

std::string DataLoader::programKey(const ModelGraph& network, Role role) const {
  const std::string key = step(role).key(running(network));
  return derived_ ? cat(key, ", from ", Json(settings.from).dump(), " to ", settings.layer) : key;
}

int64_t DataLoader::stepsPerEpoch() const {
  return privateSampler_ ? privateSampler_->stepsPerEpoch() : ceilDiv(sizeOf(rows_), step().batch);
}

void DataLoader::orderRows(uint64_t seed, uint64_t stream) {
  std::vector<int>& order = iterator(Role::main).order = rows_;
  if (settings.shuffle) Random(seed, RandomUse::shuffle, stream).shuffle(order);
}

Run DataLoader::plan(const ModelGraph& network, Role role, int position, double msPerStep) {
  require(!step(role).isPrivate(), "a private step takes no seeded batch");
  Run run = iterator(role).plan(lossWeights(running(network), role), position, msPerStep);
  if (task == Task::inputGradients) run.scalars.assign(kScalarColumns, static_cast<float>(settings.index.value_or(0)));
  return run;
}

void DataLoader::planPrivately(int steps, std::vector<float> scalars, double noiseMultiplier) {
  if (privateSampler_) privateSampler_->begin(steps, std::move(scalars), noiseMultiplier);
}

Passes DataLoader::draw(const ModelGraph& network) {
  if (!privateSampler_) return {};
  return privateSampler_->draw(network, step(), examples(Role::main).rows, lossWeights(network, Role::main));
}

MetricSums DataLoader::finish(Role role, const RunResults& results, EpochCursor& cursor) {
  const std::span<const float> log = results.empty() ? std::span<const float>() : results[0];
  if (privateSampler_ && role == Role::main) {
    const MetricSums sums = privateSampler_->finish(log);
    cursor.sums += sums;
    return sums;
  }
  const MetricSums sums = iterator(role).finish(log, cursor);
  if (settings.details) predictions_.resize(results.size() - 1);
  for (size_t i = 0; i < predictions_.size(); ++i) {
    const auto real = results[i + 1].first(results[i + 1].size() / step().batch * sums.examples);
    predictions_[i].insert(predictions_[i].end(), real.begin(), real.end());
  }
  return sums;
}

std::vector<Json> DataLoader::details(const ModelGraph& network) const {
  std::vector<Json> details;
  for (int i = 0; i < sizeOf(predictions_); ++i) {
    const LossWeights weights(network, examples(Role::main), settings.config.classWeights, i);
    details.push_back(detailsOf(network.outputs[i], i, examples(Role::main), weights, predictions_[i]));
  }
  return details;
}

}  // namespace hg
