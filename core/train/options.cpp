#include "train/options.h"

#include "model/limits.h"

namespace hg {

void Experimental::declare(Fields& f) {
  f.add("schedule", schedule)
      .range(0)
      .help("The schedule, from 0, that every kernel takes. A kernel that has fewer takes its first.");
  f.add("fusion", fusion).help("False gives each operation a kernel of its own.");
  f.add("packing", packing).help("False keeps one value in a vector or texel, not four.");
  f.add("tiling", tiling).help("False computes one vector of results at a time, with no unrolling.");
  f.add("tuneNow", tuneNow)
      .help("True turns `tune` back on, and has a `fit` tune after its first run whatever that costs.");
  f.add("snapshots", snapshots)
      .help("False takes no snapshots, so nothing can be rolled back. A `fit` then needs `doctor: false`.");
}

void ModelOptions::declare(Fields& f) {
  f.title("ModelOptions", "Options of `createModel` and `loadModel`.");
  f.add("backend", backend)
      .oneOf({"auto", "wasm", "webgl1", "webgl2", "webgpu"})
      .help("A named back end is used or the call rejects. `'auto'` chooses, and says why.");
  f.add("precision", precision)
      .oneOf({"float32", "float16"})
      .help("With `'float16'`, a GPU back end stores half floats and scales the loss; wasm cannot.");
  f.add("seed", seed)
      .range(0)
      .help("Fixes the first weights and the shuffling. Default: a random one, or a loaded file's own.");
  f.host("labels", "readonly string[]")
      .help("A name for each class, or else for each output. Default: none, or a loaded file's own.");
  f.host("preprocessing", "Preprocessing")
      .help("How raw data becomes the input. The model saves it and never reads it. Default: none, or the file's own.");
  f.host("privacy", "{ epsilon: number; delta: number }")
      .help("For `createModel`: what the weights that `setWeights` will give it have cost. The model saves it.");
  f.add("worker", worker).help("Whether the model runs in a worker, off the calling thread, where there are workers.");
  f.add("threads", threads)
      .range(1)
      .help("The most threads that wasm may use. A page needs cross-origin isolation for more than one.");
  f.add("tune", tune)
      .help("Whether a long `fit` times its kernels' schedules and remembers the fastest. No result changes.");
  f.add("experimental", experimental)
      .help("For tests and benchmarks, and free to change in any release. Giving it turns `tune` off.");
}

void PrivacyOptions::declare(Fields& f) {
  // Within these, the noise and its square are normal floats.
  constexpr double kMostScale = 1e6;
  f.title("PrivacyOptions", "Trains with DP-SGD. It needs at least one of `epsilon`, `budget` and `noiseMultiplier`.");
  f.placeAt("privacy");
  f.add("epsilon", epsilon)
      .range(Range::positive())
      .help("The most that the model may have spent in its whole life. Training stops there.");
  f.add("delta", delta)
      .range(Range::fraction())
      .help(
          "Above 0, below 0.01, and below one over the number of examples. Default: the model's so far, else the "
          "budget's, else 1e-5, or less from 100,000 examples on.");
  f.add("budget", budget)
      .typeScript("PrivacyBudget")
      .help("A durable limit that models can share. Each step is charged to it before it is taken.");
  f.add("noiseMultiplier", noiseMultiplier)
      .range(0, kMostScale)
      .help(
          "The noise's deviation, as a multiple of `clipNorm`. Default: the least with which this call fits what is "
          "left.");
  f.add("clipNorm", clipNorm).range(1 / kMostScale, kMostScale).help("The most L2 norm of each example's gradient.");
  f.add("examples", examples)
      .range(1, INT32_MAX)
      .help(
          "A public or noisy count, for the sample rate and the steps. Default: the true count, which is then not "
          "secret.");
  f.add("pretrained", pretrained)
      .help("Says that the model's preprocessing, and what it has learnt without privacy, came from public data.");
}

Result<> PrivacyOptions::check(const Place& place) const {
  if (delta == 0) return place.mustBe("delta", "above 0, such as 1e-5", 0);
  if (budget || epsilon || noiseMultiplier) return {};
  return place.refuse("nothing says how much noise to add; give epsilon, a budget or noiseMultiplier");
}

void FitOptions::declare(Fields& f) {
  f.title("FitOptions", "Options of `fit`.");
  f.add("optimizer", optimizer)
      .help("How gradients change the weights. Default: the optimiser of the last `fit`, and at first Adam.");
  f.add("resetOptimizer", resetOptimizer)
      .help("Starts from a new optimiser's state. A fit that is resumed keeps its own.");
  f.add("epochs", epochs).range(1).help("Passes over the examples.");
  f.add("batchSize", batchSize)
      .range(1)
      .help(
          "The examples in one step. The last batch of an epoch may be shorter. With `privacy`, it is the mean size.");
  f.add("shuffle", shuffle).help("Whether each epoch takes the rows in a new, seeded order. Default: true.");
  f.add("clipNorm", clipNorm)
      .range(Range::positive())
      .help("Scales the gradients down whenever their joint L2 norm is above this.");
  f.add("classWeights", classWeights)
      .help(
          "One weight for each class, by output if there are several. A batch's loss is then divided by its sum of "
          "weights, and so is the "
          "validation's.");
  f.add("schedule", schedule).help("How the learning rate changes. Default: a constant rate.");
  f.add("warmupSteps", warmupSteps).range(0).help("The rate rises in a line over this many first steps.");
  f.add("validation", validation)
      .typeScript("ModelData | number")
      .help(
          "What to measure after each epoch: examples, or the share of the data to hold out, shuffled and stratified.");
  f.add("earlyStopping", earlyStopping).help("Ends the fit when training stalls.");
  f.add("privacy", privacy).help("Trains with differential privacy.");
  f.add("resume", resume)
      .help("Finishes the model's latest fit, which needs the same data and options, if it has one.");
  f.host("onProgress", "(progress: Progress) => void")
      .help("Called after each run of steps: about every 50 ms or sooner, and after an epoch's last step.");
  f.host("onEpoch", "(metrics: EpochMetrics) => void")
      .help("Called with each entry of the history, once the epoch has been validated.");
  f.host("onEvent", "(event: ModelEvent) => void")
      .help("Called when the fit has been rolled back, after a lost GPU or a lack of memory there.");
  f.add("doctor", doctor)
      .help("Whether the doctor watches the loss. Weights that are not finite stop a fit either way. Default: true.");
  f.host("onFinding", "(finding: Finding) => void").help("Called with each of the doctor's findings as it is made.");
  f.host("signal", "AbortSignal")
      .help("Aborting rejects the call with the code `aborted`, and keeps the finished steps.");
}

void EvaluateOptions::declare(Fields& f) {
  f.title("EvaluateOptions", "Options of `evaluate`.");
  f.add("details", details)
      .help("Adds the confusion matrix, precision, recall, F1 and AUC, or for a regression MAE and R².");
  f.add("perExample", perExample).help("Adds each example's own loss and accuracy.");
  f.add("classWeights", classWeights)
      .help("Weighs the loss as `fit` does. Default: none, but the padding of the last `fit` is left out.");
}

Result<> LayerNames::read(const Json& json, std::string_view name, const Place& place) {
  clear();
  for (const Json& item : json.isArray() ? json.items() : std::vector{json}) {
    if (item.string().empty()) return place.mustBe(name, "a layer's name, or a list of names", json);
    push_back(item.string());
  }
  return {};
}

Json LayerNames::write() const { return empty() ? Json() : Json(static_cast<const std::vector<std::string>&>(*this)); }

void LayerRange::declare(Fields& f) {
  f.add("from", from)
      .help(
          "The name of a layer whose output `x` stands for, so that only what follows it runs. With several names, or "
          "if "
          "an input is needed too, `x` holds each by name.");
  f.add("layer", layer)
      .length(1, kMaxNameBytes)
      .help("The name of a layer whose output, after its activation, takes the place of the predictions.");
}

void PredictOptions::declare(Fields& f) {
  f.title("PredictOptions", "Options of `predict`.");
  f.host("lengths", "Lengths | ByName<Lengths>")
      .help("The real steps of each padded sequence, by input if there are several.");
  range.declare(f);
  f.host("initialState", "ByName<Tensor>")
      .help("The state that recurrences start from, as `returnState` gave it. `x` may then have any number of steps.");
  f.add("returnState", returnState)
      .help(
          "Gives `{ predictions, state }`, with each recurrence's last state. `x` may then have any number of steps.");
}

void InputGradientOptions::declare(Fields& f) {
  f.title("InputGradientOptions", "Options of `getInputGradients`.");
  f.add("output", output).length(1, kMaxNameBytes).help("Without `y`: the name of the output, if there are several.");
  f.add("index", index)
      .range(0)
      .help("Without `y`: the position of a value in one example's prediction, such as a class.");
  range.declare(f);
}

}  // namespace hg
