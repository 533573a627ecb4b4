#include "data/learn/rehearsal.h"

#include <algorithm>
#include <cmath>

namespace hg::learn {
namespace {

constexpr size_t kMostAnchors = 2048;
constexpr size_t kFewestAnchors = 256;
constexpr size_t kMostAnchorValues = size_t{1} << 21U;
constexpr size_t kMostTaught = 512;

/// Mistakes are corrections, which must be learnt even against their neighbours, if they are among few examples, or are
/// most of the examples. Other examples are data, with its noise, and only count for their share.
constexpr size_t kFewExamples = 16;
constexpr double kMostly = 0.6;
constexpr size_t kMostReaches = 256;
/// The probability that an example's class should reach. A surer answer is left as it is.
constexpr float kSure = 0.9F;
/// A value is wrong by this many of the target's deviations, and learnt within a part of that.
constexpr double kWrongValue = 0.1;
constexpr double kLearnedSlack = 0.3;

/// The examples' copies, and those of earlier lessons, as a share of the anchors.
constexpr double kShare = 0.1;
constexpr int kMostAttempts = 4;
constexpr int kBatch = 128;
constexpr int kSteps = 300;
constexpr double kRate = 0.003;

/// A correction reaches as far as this share of the anchors, and at most this share of their median distance.
constexpr double kReachedShare = 0.01;
constexpr double kMostReach = 0.3;

constexpr size_t kFewestInRegion = 5;
/// The share of the examples in a region that must make the same mistake.
constexpr double kPurity = 0.75;
/// A region that holds over half of the anchors needs more evidence.
constexpr double kPurityOfLarge = 0.9;
constexpr size_t kFewestInLarge = 30;
constexpr double kThinTail = 0.35;

double squaredDistance(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

size_t argmax(std::span<const float> values) {
  return static_cast<size_t>(std::ranges::max_element(values) - values.begin());
}

/// The probabilities, with that of `label` raised to `kSure` at the others' cost.
std::vector<float> surer(std::span<const float> probabilities, size_t label) {
  std::vector<float> raised(probabilities.begin(), probabilities.end());
  if (raised[label] >= kSure) return raised;
  for (float& probability : raised) probability *= (1 - kSure) / (1 - probabilities[label]);
  raised[label] = kSure;
  return raised;
}

/// Adds about `count` rows to a lesson, and each of `rows` at least once.
void repeat(Pairs& lesson, const Pairs& rows, double count) {
  if (rows.size() == 0) return;
  const auto copies = std::max(1L, std::lround(count / static_cast<double>(rows.size())));
  for (long copy = 0; copy < copies; ++copy) lesson.add(rows.x, rows.y);
}

}  // namespace

void Pairs::add(std::span<const float> input, std::span<const float> answer) {
  x.insert(x.end(), input.begin(), input.end());
  y.insert(y.end(), answer.begin(), answer.end());
}

size_t anchorCount(size_t width) { return std::clamp(kMostAnchorValues / width, kFewestAnchors, kMostAnchors); }

std::vector<float> inventStandardised(int rows, int steps, int channels) {
  std::vector<float> inputs;
  Random random(0, RandomUse::shuffle, 0);
  for (int row = 0; row < rows; ++row) {
    const double kept = std::sqrt(random.uniform());
    for (int i = 0; i < steps * channels; ++i) {
      const double noise = bell(random);
      const double value =
          i < channels ? noise : (kept * inputs[inputs.size() - channels]) + (std::sqrt(1 - (kept * kept)) * noise);
      inputs.push_back(static_cast<float>(value));
    }
  }
  return inputs;
}

Region Region::around(const Pairs& examples, std::span<const size_t> rows, const Pairs& anchors) {
  Region region;
  const auto count = static_cast<double>(rows.size());
  for (size_t column = 0; column < examples.width; ++column) {
    Side side{column, INFINITY, -INFINITY};
    for (const size_t row : rows) {
      side.low = std::min(side.low, examples.input(row)[column]);
      side.high = std::max(side.high, examples.input(row)[column]);
    }
    const auto margin = static_cast<float>((side.high - side.low) / count);
    side = {column, side.low - margin, side.high + margin};
    const double share = Region{{side}}.shareOf(anchors);
    // About the chance that so many random rows span no more than this share.
    if (count * std::pow(share, count - 1) >= 0.05) continue;
    // A thin tail beyond the rows is more likely to be of the region than to be as it was.
    if (Region{{{column, -INFINITY, side.low}}}.shareOf(anchors) < kThinTail * share) side.low = -INFINITY;
    if (Region{{{column, side.high, INFINITY}}}.shareOf(anchors) < kThinTail * share) side.high = INFINITY;
    region.sides.push_back(side);
  }
  return region;
}

bool Region::holds(std::span<const float> input) const {
  return std::ranges::all_of(
      sides, [&](const Side& side) { return input[side.column] >= side.low && input[side.column] <= side.high; });
}

double Region::shareOf(const Pairs& pairs) const {
  double held = 0;
  for (size_t row = 0; row < pairs.size(); ++row) held += static_cast<double>(holds(pairs.input(row)));
  return held / static_cast<double>(pairs.size());
}

bool Rehearsal::isWrong(std::span<const float> answer, std::span<const float> wanted, double slack) const {
  if (!isClassifier_) return squaredDistance(answer, wanted) > std::pow(slack * kWrongValue, 2);
  // With less slack, the right class must also lead clearly.
  return argmax(answer) != argmax(wanted) || (slack < 1 && answer[argmax(wanted)] < 0.7F);
}

void Rehearsal::findRegions(const Pairs& answered) {
  // Mistakes are alike if they miss the same class, or err to the same side. Noise makes few sure or large ones.
  std::vector<std::vector<size_t>> alike(std::max<size_t>(examples_.outputs, 2));
  std::vector<double> sizes(alike.size());
  for (const size_t row : mistakes_) {
    const auto [wanted, answer] = std::pair{examples_.answer(row), answered.answer(row)};
    const size_t kind = isClassifier_ ? argmax(wanted) : static_cast<size_t>(wanted[0] > answer[0]);
    alike[kind].push_back(row);
    sizes[kind] += isClassifier_ ? 1 - answer[kind] : std::sqrt(squaredDistance(answer, wanted));
  }
  for (size_t kind = 0; kind < alike.size(); ++kind) {
    const auto count = static_cast<double>(alike[kind].size());
    if (alike[kind].size() < kFewestInRegion || sizes[kind] < (isClassifier_ ? 0.8 : 0.3) * count) continue;
    Region region = Region::around(examples_, alike[kind], anchors_);
    // Where classes have changed places, each one's box also holds mistakes of the others.
    const bool areMany = isClassifier_ && mistakes_.size() >= kFewestInLarge;
    const auto isHeld = [&](size_t row) { return region.holds(examples_.input(row)); };
    const auto wrong = static_cast<double>(std::ranges::count_if(areMany ? mistakes_ : alike[kind], isHeld));
    const double purity = wrong / (region.shareOf(examples_) * static_cast<double>(examples_.size()));
    const bool isLarge = region.shareOf(anchors_) > 0.5;
    if (isLarge ? purity >= kPurityOfLarge && wrong >= kFewestInLarge : purity >= kPurity)
      regions_.push_back(std::move(region));
  }
}

double Rehearsal::reachOf(std::span<const float> input) const {
  std::vector<double> distances(anchors_.size());
  for (size_t row = 0; row < distances.size(); ++row) distances[row] = squaredDistance(input, anchors_.input(row));
  std::ranges::sort(distances);
  const auto quantile = [&](double share) {
    return distances[static_cast<size_t>(share * static_cast<double>(distances.size()))];
  };
  return std::min(quantile(kReachedShare), kMostReach * kMostReach * quantile(0.5));
}

bool Rehearsal::isOutdated(std::span<const float> input) const {
  for (size_t i = 0; i < reaches_.size(); ++i) {
    if (squaredDistance(input, examples_.input(mistakes_[i])) <= reaches_[i]) return true;
  }
  return std::ranges::any_of(regions_, [&](const Region& region) { return region.holds(input); });
}

// Anchors are drawn column by column, so few lie where real rows do if columns go together. A mistake is a real row:
// its neighbours lie on the way from it to an anchor, or along its own direction from the middle.
void Rehearsal::makeNeighbours() {
  Random random(lessons_, RandomUse::shuffle, 0);
  std::vector<float> input(anchors_.width);
  for (size_t i = 0; i < anchors_.size() / 2 && !mistakes_.empty(); ++i) {
    const auto own = examples_.input(mistakes_[i % mistakes_.size()]);
    const auto draw = [&] {
      return anchors_.input(static_cast<size_t>(random.below(static_cast<int>(anchors_.size()))));
    };
    const auto [first, second] = std::pair{draw(), draw()};
    const double along = (1.5 * random.uniform()) - 0.25;
    const double spread = 0.15 + (0.45 * random.uniform());
    for (size_t column = 0; column < input.size(); ++column) {
      const double between = (along * own[column]) + ((1 - along) * (first[column] + second[column]) / 2);
      input[column] = static_cast<float>(between + (spread * (first[column] - second[column])));
    }
    if (!isOutdated(input)) neighbours_.add(input, {});
  }
}

void Rehearsal::displace() {
  isDisplaced_.assign(anchors_.size(), false);
  for (size_t row = 0; row < anchors_.size(); ++row) {
    isDisplaced_[row] = isOutdated(anchors_.input(row));
  }
  Pairs kept{anchors_.width, anchors_.outputs};
  for (size_t row = 0; row < taught_.size(); ++row) {
    if (!isOutdated(taught_.input(row))) kept.add(taught_.input(row), taught_.answer(row));
  }
  taught_ = std::move(kept);
}

bool Rehearsal::begin(const Pairs& answered, std::span<const float> truth, bool insists) {
  examples_ = neighbours_ = {answered.width, answered.outputs};
  mistakes_.clear();
  reaches_.clear();
  regions_.clear();
  attempts_ = 0;
  ++lessons_;
  bool isKnown = true;
  for (size_t row = 0; row < answered.size(); ++row) {
    const auto answer = answered.answer(row);
    if (isClassifier_)
      examples_.add(answered.input(row), surer(answer, static_cast<size_t>(truth[row])));
    else
      examples_.add(answered.input(row), truth.subspan(row * answer.size(), answer.size()));
    if (isWrong(answer, examples_.answer(row), 1)) mistakes_.push_back(row);
    isKnown = isKnown && !isWrong(answer, examples_.answer(row), kLearnedSlack);
  }
  if (isKnown) return false;

  findRegions(answered);
  const bool areMostlyWrong = static_cast<double>(mistakes_.size()) >= kMostly * static_cast<double>(examples_.size());
  // Any value is a little wrong, and a region of values is best learnt as a whole.
  const bool areCorrections = isClassifier_ ? examples_.size() <= kFewExamples || areMostlyWrong
                                            : regions_.empty() && examples_.size() <= 2 * kFewExamples;
  for (size_t i = 0; (areCorrections || insists) && i < std::min(mistakes_.size(), kMostReaches); ++i) {
    reaches_.push_back(reachOf(examples_.input(mistakes_[i])));
  }
  // A region is meant to reach beyond its examples.
  if (regions_.empty()) makeNeighbours();
  displace();
  return true;
}

Lesson Rehearsal::plan() {
  Pairs rehearsed = neighbours_;
  for (size_t row = 0; row < anchors_.size(); ++row) {
    if (!isDisplaced_[row]) rehearsed.add(anchors_.input(row), anchors_.answer(row));
  }
  const double share = kShare * static_cast<double>(anchors_.size());
  const double pressure = std::pow(2.0, attempts_++);
  Lesson lesson{{anchors_.width, anchors_.outputs}, 1, kBatch, kRate * std::sqrt(pressure)};
  // However many examples there are, they do not outweigh all that the model knew.
  repeat(lesson.pairs, rehearsed, static_cast<double>(examples_.size()));
  repeat(lesson.pairs, taught_, share);
  repeat(lesson.pairs, examples_, share * pressure);
  const double steps = static_cast<double>(lesson.pairs.size()) / kBatch;
  lesson.epochs = std::max(3, static_cast<int>(kSteps * std::sqrt(pressure) / steps));
  return lesson;
}

bool Rehearsal::isLearned(std::span<const float> answers) const {
  if (attempts_ == kMostAttempts) return true;
  const auto answerOf = [&](size_t row) { return answers.subspan(row * examples_.outputs, examples_.outputs); };
  const auto isStillWrong = [&](size_t row) { return isWrong(answerOf(row), examples_.answer(row), 1); };
  if (!reaches_.empty()) return std::ranges::none_of(mistakes_, isStillWrong);
  // The rows of a region keep their noise, but must not lean to one side.
  return isClassifier_ || std::ranges::all_of(regions_, [&](const Region& region) {
           double lean = 0;
           double count = 0;
           for (size_t row = 0; row < examples_.size(); ++row) {
             if (!region.holds(examples_.input(row))) continue;
             lean += answerOf(row)[0] - examples_.answer(row)[0];
             ++count;
           }
           return std::abs(lean) <= kWrongValue / 2 * count;
         });
}

std::vector<float> Rehearsal::changed() const {
  Pairs rows{anchors_.width};
  for (size_t row = 0; row < anchors_.size(); ++row) {
    if (isDisplaced_[row]) rows.add(anchors_.input(row), {});
  }
  for (size_t row = 0; row < std::min(examples_.size(), kMostTaught); ++row) rows.add(examples_.input(row), {});
  return std::move(rows.x);
}

void Rehearsal::end(std::span<const float> answers) {
  const size_t outputs = anchors_.outputs;
  for (size_t row = 0; row < anchors_.size(); ++row) {
    if (!isDisplaced_[row]) continue;
    std::ranges::copy(answers.first(outputs), std::span(anchors_.y).subspan(row * outputs).begin());
    answers = answers.subspan(outputs);
  }
  Pairs latest{anchors_.width, outputs};
  latest.add(std::span(examples_.x).first(answers.size() / outputs * latest.width), answers);
  for (size_t row = 0; row < taught_.size() && latest.size() < kMostTaught; ++row) {
    latest.add(taught_.input(row), taught_.answer(row));
  }
  taught_ = std::move(latest);
  examples_ = neighbours_ = {};
}

}  // namespace hg::learn
