#include "train/loader.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "train/correction.h"
#include "train/metrics.h"

namespace hg {
namespace {

/// A batch of this size is used as it is, however few the examples.
constexpr int kModestBatch = 256;

int roundUpToPower(int rows) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(rows))); }

std::vector<int> firstRows(int count) {
  std::vector<int> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Step::Kind kindOf(Task task, const Settings& settings) {
  if (settings.optimizer) return Step::Kind::train;
  if (task == Task::evaluate) return settings.details ? Step::Kind::score : Step::Kind::measure;
  return task == Task::predict ? Step::Kind::predict : Step::Kind::differentiate;
}

}  // namespace

Result<> DataLoader::supply(const ModelGraph& network, Role role, const Json& data, const Target& target) {
  const PageCounts fewest = role == Role::main ? settings.pages : PageCounts{};
  Examples& examples = examples_[static_cast<size_t>(role)] =
      HG_TRY(Examples::describe(network, data, task != Task::predict, fewest, target));
  const bool stratifies = settings.holdOut > 0 && network.outputs[0].loss.classes > 0 && examples.y.columns() == 1;
  examples.keepsTargets = stratifies || settings.details || !settings.config.classWeights.empty();
  return checkRows(network, role);
}

Result<> DataLoader::scan(const ModelGraph& network, Role role, std::string_view tensor, std::span<const uint8_t> bytes,
                          int first) {
  TargetStatistics* statistics = task == Task::fit && role == Role::main ? &targets_ : nullptr;
  return examples_[static_cast<size_t>(role)].scan(network, tensor, bytes, first, statistics);
}

Result<> DataLoader::checkRows(const ModelGraph& network, Role role) const {
  const Examples& data = examples(role);
  const int rows = data.rows();
  if (task == Task::predict) {
    const int64_t most = kMaxTensorSize / elementCount(settings.layer ? network.layers[*settings.layer].output
                                                                      : network.outputs[0].shape);
    if (rows <= most) return {};
    return fail("tooLarge", "x: ", rows, " predictions do not fit; ask for ", most, " at a time");
  }
  if (rows == 0 && (role == Role::validation || !settings.streamed)) {
    return fail("invalidData", "x: shape ", data.x.shape, " holds no examples; give at least one");
  }
  if (rows == 1 && settings.holdOut > 0) {
    return fail("invalidData", "x: one example cannot be split; give more, or leave validation out");
  }
  return settings.details ? checkDetailsFit(network.outputs[0].loss, rows) : Result<>{};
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
  return fail("tooLarge", "fit options: a batch of ", batch, " examples with ", network.widest,
              " values each does not fit; use a batchSize of at most ", most);
}

Result<> DataLoader::stage(const Model& model) {
  const ModelGraph& network = model.network;
  const Examples& data = examples(Role::main);
  Sweep& check = sweep(Role::validation);
  if (settings.holdOut > 0) {
    const bool stratifies = network.outputs[0].loss.classes > 0 && data.y.columns() == 1;
    Split split = splitRows(data.rows(), stratifies ? data.targets : std::span<const float>(), settings.holdOut,
                            model.state.seed);
    rows_ = std::move(split.kept);
    check.order = std::move(split.heldOut);
  } else {
    rows_ = firstRows(data.rows());
    if (settings.validates && check.order.empty()) check.order = firstRows(examples(Role::validation).rows());
  }
  FitConfig& config = settings.config;
  const int sharesEach = config.classWeights.empty() ? 1 : network.outputs[0].loss.terms;
  if (settings.validates && check.step.x.empty()) {
    const Examples& held = examples(Role::validation);
    const int batch = inferenceBatch(network, sizeOf(check.order));
    check.step = {Step::Kind::measure, batch, held.xPages, held.yPages, sharesEach};
    check.classWeights = config.classWeights;
    if (check.totalWeight(held) == 0) {
      return fail("invalidData", "validation: every example has a weight of 0, so there is nothing to measure; ",
                  "give examples whose class and sample weights are above 0");
    }
  }

  // Later chunks keep to the same program.
  if (!settings.privacy) config.batchSize = HG_TRY(mainBatch(network));
  settings.pages.x = sizeOf(data.xPages);
  settings.pages.y = sizeOf(data.yPages);
  Sweep& main = sweep(Role::main);
  main.step = {.kind = kindOf(task, settings),
               .batch = config.batchSize,
               .x = data.xPages,
               .y = data.yPages,
               .sharesEach = sharesEach,
               .optimizer = settings.optimizer,
               .clips = config.clipNorm > 0,
               .layer = settings.layer,
               .corrects = settings.isGentle && isCorrection(model, data.rows())};
  if (settings.privacy) privateSweep_ = HG_TRY(PrivateSweep::create(network, settings, data.rows(), main.step));
  main.classWeights = config.classWeights;
  return {};
}

Result<> DataLoader::relocate(const Model& model, const Target& target) {
  HG_TRY(examples_[0].spread(model.pages, target));
  if (settings.validates && holderOf(Role::validation) != Role::main) HG_TRY(examples_[1].spread({}, target));
  for (const Role role : {Role::main, Role::validation}) {
    sweep(role).step.x = examples(role).xPages;
    sweep(role).step.y = examples(role).yPages;
  }
  settings.pages.x = sizeOf(step().x);
  settings.pages.y = sizeOf(step().y);
  return {};
}

int64_t DataLoader::stepsPerEpoch() const {
  return privateSweep_ ? privateSweep_->stepsPerEpoch() : ceilDiv(sizeOf(rows_), step().batch);
}

void DataLoader::orderRows(uint64_t seed, uint64_t stream) {
  std::vector<int>& order = sweep(Role::main).order = rows_;
  if (settings.shuffle) Random(seed, RandomUse::shuffle, stream).shuffle(order);
}

Run DataLoader::plan(Role role, int position, double msPerStep) {
  require(!step(role).isPrivate(), "a private step takes no seeded batch");
  return sweep(role).plan(examples(role), position, msPerStep);
}

void DataLoader::planPrivately(int steps, std::vector<float> scalars, double noiseMultiplier) {
  if (privateSweep_) privateSweep_->begin(steps, std::move(scalars), noiseMultiplier);
}

Passes DataLoader::draw(const ModelGraph& network) {
  return privateSweep_ ? privateSweep_->draw(network, sweep(Role::main), examples(Role::main)) : Passes{};
}

MetricSums DataLoader::finish(const ModelGraph& network, Role role, const RunResults& results, EpochCursor& cursor) {
  const std::span<const float> log = results.empty() ? std::span<const float>() : results[0];
  if (privateSweep_ && role == Role::main) {
    const MetricSums sums = privateSweep_->finish(log);
    cursor.sums += sums;
    return sums;
  }
  const MetricSums sums = sweep(role).finish(log, cursor);
  if (settings.details) {
    const auto real = results[1].first(sums.examples * elementCount(network.outputs[0].shape));
    predictions_.insert(predictions_.end(), real.begin(), real.end());
  }
  return sums;
}

void DataLoader::addDetailsTo(Json& metrics, const ModelGraph& network) const {
  const Sweep& main = sweeps_[0];
  const Examples& data = examples(Role::main);
  const size_t terms = static_cast<size_t>(data.rows()) * main.step.sharesEach;
  const auto scored = [&](const std::vector<float>& all) {
    std::vector<float> kept;
    const auto each = static_cast<ptrdiff_t>(all.size() / terms);
    for (int term = 0; term < static_cast<int>(terms); ++term) {
      if (main.weightOf(data, term / main.step.sharesEach, term % main.step.sharesEach) == 0) continue;
      kept.insert(kept.end(), all.begin() + (term * each), all.begin() + ((term + 1) * each));
    }
    return kept;
  };
  addDetails(metrics, network.outputs[0].loss, scored(predictions_), scored(data.targets));
}

}  // namespace hg
