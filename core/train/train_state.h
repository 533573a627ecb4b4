// How far a model's training has come. With the model's tensors, and for a fit the same data and options, it decides
// every later step. A snapshot, a rollback and a checkpoint all hold this one value.
//
// Nothing in it grows with the data or depends on a device: the order of an epoch's rows and the random keys of a step
// follow from the seed and the counts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "model/optimizers.h"
#include "train/class_weights.h"
#include "train/loss_monitor.h"
#include "train/metric_sums.h"
#include "train/schedule.h"

namespace hg {

/// What a job asks for: a run of its main or its validation data, a chunk of a stream, or nothing more.
enum class Next : uint8_t { run, validate, data, done };
constexpr std::array kNextNames{"run", "validate", "data", "done"};

/// The chunks of a stream's first epoch, as far as a fit has had them.
struct StreamIdentity {
  int chunks = 0;
  int64_t fingerprint = 0;

  void declare(Fields& f);
};

/// How far one call has come through its data.
struct JobProgress {
  Next next = Next::data;
  /// The epochs and steps that are done. The best epoch is zero without early stopping.
  int epochs = 0;
  int bestEpoch = 0;
  int64_t steps = 0;
  ScheduleState schedule = {};
  PlateauMonitor stopping = {};
  LossMonitor monitor = {};
  std::optional<StreamIdentity> stream = {};
  /// Whether the present epoch is the last, since a privacy budget has run out.
  bool isCutShort = false;

  /// The present epoch: its number in the model's life, which picks its order and its random keys, and what it has had.
  int64_t modelEpoch = 0;
  int64_t epochSteps = 0;
  int chunks = 0;
  EpochCursor training = {};
  EpochCursor validation = {};

  void declare(Fields& f);
  /// Those of the fields that a model file holds.
  void declareStored(Fields& f);
};

/// What tells one fit from another, so that only the same fit is resumed.
struct FitIdentity {
  /// The options that decide the result, and under `data` each tensor's shape, type and checksum.
  Json options;
  /// Of every value in the data and the validation data. Some files lack it.
  std::optional<int64_t> fingerprint = {};

  void declare(Fields& f);
};

/// A model's latest fit, which `resume` goes on from.
struct FitRecord {
  FitIdentity identity;
  /// The epochs in the model's history when the fit began.
  int64_t epochsBefore = 0;
  /// The `PrivacyReport` of a private fit.
  std::optional<Json> privacy = {};
  JobProgress progress = {};
  /// Why its progress could not be read from a file. The rest of such a model is sound.
  std::string damage = {};

  void declare(Fields& f);
};

/// What learn() takes over from the last fit.
struct FitConfig {
  int batchSize = 32;
  /// Zero for no clipping.
  double clipNorm = 0;
  ClassWeights classWeights = {};

  void declare(Fields& f);
};

/// What calls of learn() have chosen since the last fit.
struct LearnConfig {
  /// False once they have chosen an optimiser or a rate.
  bool gentle = true;
  /// Zero if none was chosen.
  int batchSize = 0;

  void declare(Fields& f);
};

struct TrainState {
  uint64_t seed = 0;
  /// The latest that fit() or learn() has used.
  std::optional<Optimizer> optimizer = {};
  /// The steps that the optimiser has taken since its state was reset.
  int64_t step = 0;
  /// The epochs begun, which picks the next order of rows and the random keys. After an abort, both are thus new.
  int64_t epochs = 0;
  /// While only learn() has trained the weights: the rows that its batches have had, and at least 1. Zero once they
  /// come from elsewhere.
  int onlineBatch = 0;
  FitConfig config = {};
  std::optional<LearnConfig> learn = {};
  std::optional<FitRecord> fit = {};

  void declare(Fields& f);

  /// Whether training with `next` goes on from the present optimiser's state.
  bool continuesWith(const Optimizer& next) const;
  /// Makes `next` the optimiser. The caller resets the slots unless continuesWith() held.
  void adopt(const Optimizer& next);
};

}  // namespace hg
