#include "train/metrics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace hg {
namespace {

constexpr int64_t kMaxPredictions = int64_t{1} << 26;
constexpr int kMaxClasses = 1024;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

constexpr std::array kFigureNames{"precision", "recall", "f1", "auc"};
using Figures = std::array<double, kFigureNames.size()>;

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

/// One class against the rest.
class Contest {
 public:
  void add(float score, bool isActual, bool isPredicted) {
    (isActual ? inside_ : outside_).push_back(score);
    predicted_ += isPredicted ? 1 : 0;
    hits_ += isActual && isPredicted ? 1 : 0;
    hasNan_ = hasNan_ || std::isnan(score);
  }

  int support() const { return sizeOf(inside_); }
  bool occurs() const { return support() + predicted_ > 0; }
  Figures figures() {
    return {ratio(hits_, predicted_), ratio(hits_, support()), ratio(2.0 * hits_, predicted_ + support()), auc()};
  }

 private:
  /// The chance that an example inside the class scores above one outside it, where a tie counts as half.
  double auc() {
    if (inside_.empty() || outside_.empty() || hasNan_) return kNan;
    // A heap sort is a fifth of std::sort's download.
    std::ranges::make_heap(inside_);
    std::ranges::sort_heap(inside_);
    double wins = 0;
    for (const float score : outside_) {
      const auto ties = std::ranges::equal_range(inside_, score);
      wins += static_cast<double>(inside_.end() - ties.end()) + (0.5 * sizeOf(ties));
    }
    return wins / sizeOf(inside_) / sizeOf(outside_);
  }

  std::vector<float> inside_;
  std::vector<float> outside_;
  int predicted_ = 0;
  int hits_ = 0;
  bool hasNan_ = false;
};

/// Lists each class's figures, and their means over the classes that count.
class ClassTable {
 public:
  void add(Contest& contest, bool counts) {
    const Figures figures = contest.figures();
    Json row = Json::object();
    for (size_t i = 0; i < figures.size(); ++i) {
      row.set(kFigureNames[i], figures[i]);
      if (!counts || std::isnan(figures[i])) continue;
      sums_[i] += figures[i];
      counts_[i] += 1;
    }
    row.set("support", contest.support());
    rows_.push(row);
  }

  void write(Json& metrics) const {
    for (size_t i = 0; i < sums_.size(); ++i) metrics.set(kFigureNames[i], sums_[i] / counts_[i]);
    metrics.set("classes", rows_);
  }

 private:
  Json rows_ = Json::array();
  Figures sums_{};
  Figures counts_{};
};

/// Each target names one class, or is NaN. A single binary output is the chance of class 1.
void addClasses(Json& metrics, const Loss& loss, std::span<const float> chances, std::span<const float> targets) {
  const bool isBinary = loss.targets == TargetKind::probability;
  const auto classes = static_cast<size_t>(loss.classes);
  const auto actual = [&](size_t i) { return static_cast<size_t>(isBinary ? targets[i] > 0.5 : targets[i]); };
  std::vector<int> picks(targets.size());
  std::vector<std::vector<int>> confusion(classes, std::vector<int>(classes));
  for (size_t i = 0; i < targets.size(); ++i) {
    if (std::isnan(targets[i])) continue;
    const auto row = isBinary ? chances.subspan(i, 1) : chances.subspan(i * classes, classes);
    picks[i] =
        isBinary ? static_cast<int>(row[0] > 0.5) : static_cast<int>(std::ranges::max_element(row) - row.begin());
    confusion[actual(i)][picks[i]] += 1;
  }

  ClassTable table;
  for (size_t c = 0; c < classes; ++c) {
    Contest contest;
    const float sign = c == 0 ? -1 : 1;
    for (size_t i = 0; i < targets.size(); ++i) {
      if (std::isnan(targets[i])) continue;
      const float score = isBinary ? sign * chances[i] : chances[(i * classes) + c];
      contest.add(score, actual(i) == c, picks[i] == static_cast<int>(c));
    }
    table.add(contest, isBinary ? c == 1 : contest.occurs());
  }
  table.write(metrics);
  metrics.set("confusion", confusion);
}

void addLabels(Json& metrics, size_t labels, std::span<const float> chances, std::span<const float> targets) {
  ClassTable table;
  for (size_t label = 0; label < labels; ++label) {
    Contest contest;
    for (size_t i = label; i < targets.size(); i += labels) {
      if (!std::isnan(targets[i])) contest.add(chances[i], targets[i] > 0.5, chances[i] > 0.5);
    }
    table.add(contest, true);
  }
  table.write(metrics);
}

void addErrors(Json& metrics, size_t outputs, std::span<const float> values, std::span<const float> targets) {
  double absolute = 0;
  double count = 0;
  double explained = 0;
  double judged = 0;
  for (size_t output = 0; output < outputs; ++output) {
    double sum = 0;
    double rows = 0;
    for (size_t i = output; i < targets.size(); i += outputs) {
      if (std::isnan(targets[i])) continue;
      sum += targets[i];
      rows += 1;
    }
    double residual = 0;
    double spread = 0;
    for (size_t i = output; i < targets.size(); i += outputs) {
      if (std::isnan(targets[i])) continue;
      const double error = double{values[i]} - targets[i];
      const double offset = targets[i] - (sum / rows);
      absolute += std::abs(error);
      residual += error * error;
      spread += offset * offset;
    }
    count += rows;
    if (rows < 2) continue;
    // A constant target is explained wholly or not at all.
    explained += spread > 0 ? 1 - (residual / spread) : static_cast<double>(residual == 0);
    judged += 1;
  }
  metrics.set("mae", absolute / count);
  metrics.set("r2", explained / judged);
}

/// The classes that get a row each: those of a softmax, or the binary labels along the last axis.
int listedClasses(const Loss& loss) {
  if (loss.targets == TargetKind::value) return 0;
  return loss.classes > 0 ? loss.classes : loss.output.back();
}

}  // namespace

Json withMetrics(Json json, const MetricSums& sums, const ModelGraph& network, std::span<const Json> details) {
  const bool isNamed = !network.outputs[0].name.empty();
  Json outputs = Json::object();
  json.set("loss", sums.loss());
  for (size_t i = 0; i < network.outputs.size(); ++i) {
    const ModelOutput& output = network.outputs[i];
    if (!output.hasLoss) continue;
    const LossSums& part = sums.part(i);
    Json own = Json::object({{"loss", part.loss()}});
    if (output.loss.correct != nullptr) {
      json.set("accuracy", sums.accuracy());
      own.set("accuracy", part.accuracy());
    }
    for (size_t k = 0; i < details.size() && k < details[i].keys().size(); ++k) {
      (isNamed ? own : json).set(details[i].keys()[k], details[i].items()[k]);
    }
    outputs.set(output.name, std::move(own));
  }
  if (isNamed) json.set("outputs", std::move(outputs));
  if (network.addsLoss) json.set("addedLoss", sums.last.loss());
  return json;
}

Result<> checkDetailsFit(const Loss& loss, int rows) {
  if (listedClasses(loss) > kMaxClasses) {
    return fail("tooLarge", "evaluate options: details cover at most ", kMaxClasses, " classes, but the model has ",
                listedClasses(loss), "; leave details out");
  }
  const int64_t most = kMaxPredictions / elementCount(loss.output);
  if (rows <= most) return {};
  return fail("tooLarge", "x: details cover at most ", most, " examples of this model, but got ", rows,
              "; pass fewer, or leave details out");
}

Json detailsOf(const ModelOutput& output, int index, const Examples& examples, const LossWeights& weights,
               std::span<const float> predictions) {
  Json metrics = Json::object();
  const Loss& loss = output.loss;
  const DataTensor* given = examples.find({TensorUse::targets, index});
  const auto labels = static_cast<int>(elementCount(loss.target));
  const bool isLabel = loss.targets == TargetKind::label;
  // A user's loss may take targets that do not pair off with the outputs, which leaves nothing to compare.
  if (given == nullptr || (!isLabel && labels != elementCount(output.shape))) return metrics;

  // NaN stands for a target that does not count.
  std::vector<float> targets(static_cast<size_t>(examples.rows) * labels, static_cast<float>(kNan));
  for (size_t i = 0; i < targets.size(); ++i) {
    if (!weights.counts(static_cast<int>(i / labels), static_cast<int>(i % labels))) continue;
    targets[i] = isLabel ? static_cast<float>(classOf(loss, *given, i)) : given->values[i];
  }
  if (loss.classes > 0) {
    addClasses(metrics, loss, predictions, targets);
  } else if (loss.targets == TargetKind::probability) {
    addLabels(metrics, listedClasses(loss), predictions, targets);
  } else {
    // The steps of padded sequences are judged together.
    const bool isPadded = examples.find({TensorUse::outputLengths, index}) != nullptr;
    addErrors(metrics, isPadded ? labels / output.shape[0] : labels, predictions, targets);
  }
  return metrics;
}

}  // namespace hg
