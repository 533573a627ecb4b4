#include "train/train_state.h"

namespace hg {

void StreamIdentity::declare(Fields& f) {
  f.title("StreamIdentity");
  f.requireAll();
  f.add("chunks", chunks).range(0, INT32_MAX - 1);
  f.add("fingerprint", fingerprint).range(0);
}

void JobProgress::declareStored(Fields& f) {
  f.add("epochs", epochs).range(0).required();
  f.add("bestEpoch", bestEpoch).range(0).required();
  f.add("steps", steps).range(0).required();
  f.add("epochSteps", epochSteps).range(0).required();
  f.add("modelEpoch", modelEpoch).range(0).required();
  f.add("chunks", chunks).range(0, INT32_MAX - 1).required();
  training.declare(f);
  f.add("scale", schedule.scale).range(0, 1).required();
  f.add("plateau", schedule.plateau).required();
  f.add("stopping", stopping).required();
}

void JobProgress::declare(Fields& f) {
  f.title("JobProgress");
  declareStored(f);
  f.add("next", next).oneOf(kNextNames).required();
  f.add("stream", stream);
  f.add("isCutShort", isCutShort);
  f.add("validation", validation);
  f.add("monitor", monitor);
}

void FitIdentity::declare(Fields& f) {
  f.add("options", options).required();
  f.add("fingerprint", fingerprint).range(0);
}

void FitRecord::declare(Fields& f) {
  f.title("FitRecord");
  identity.declare(f);
  f.add("before", epochsBefore).required();
  f.add("privacy", privacy).typeScript("PrivacyReport");
  f.add("progress", progress).required();
  f.add("damage", damage);
}

void FitConfig::declare(Fields& f) {
  f.add("batchSize", batchSize).range(1).required();
  f.add("clipNorm", clipNorm).range(0).required();
  f.add("classWeights", classWeights);
}

void LearnConfig::declare(Fields& f) {
  f.add("gentle", gentle);
  f.add("batchSize", batchSize).range(1);
}

void TrainState::declare(Fields& f) {
  f.title("TrainState", "How far a model's training has come: see core/train/train_state.h.");
  f.add("seed", seed).required();
  f.add("step", step).range(0).required();
  f.add("epochs", epochs).range(0).required();
  f.add("onlineBatch", onlineBatch).range(1);
  f.add("optimizer", optimizer);
  f.add("recipe", config);
  f.add("learn", learn);
  f.add("fit", fit);
}

bool TrainState::continuesWith(const Optimizer& next) const {
  return optimizer && optimizer->type == next.type && (optimizer->proximal > 0) == (next.proximal > 0);
}

void TrainState::adopt(const Optimizer& next) {
  if (!continuesWith(next)) step = 0;
  optimizer = next;
}

}  // namespace hg
