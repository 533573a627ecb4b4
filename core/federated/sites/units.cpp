#include "federated/sites/units.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/shape.h"
#include "data/pipeline/names.h"

namespace hg::sites {
namespace {

constexpr size_t kMostSampled = 2048;
constexpr int kFewestValues = 5;
constexpr int kFewestSparse = 10;
constexpr int kManyMeasures = 64;
constexpr int kLowestStep = -64;
constexpr int kCountBits = 8;

// In steps. Percent against fraction is 13.3, and rounding and chance take up to 2 from it.
constexpr int kGross = 11;
constexpr double kApart = 1.5;
constexpr double kTenfold = 6;
/// An age above this is not in years.
constexpr double kOldest = 130;
/// Few things that are measured in Celsius are typically above this.
constexpr double kHottest = 50;

using Quantiles = decltype(Sketch::quantiles);
constexpr int kLow = 4;
constexpr int kMiddle = 20;
constexpr int kHigh = 36;

double stepsOf(double value) { return 2 * std::log2(value); }
double wholeSteps(double steps) { return std::clamp<double>(std::round(steps), kLowestStep, kLowestStep + kSteps - 1); }

void sortRising(std::span<double> values) {
  std::ranges::make_heap(values);
  std::ranges::sort_heap(values);
}

Quantiles absolute(Quantiles values) {
  for (double& value : values) value = std::abs(value);
  sortRising(values);
  return values;
}

/// The middle 80% of a normal distribution is 2.56 deviations wide.
Magnitude magnitudeOf(const Quantiles& values) {
  return {stepsOf(absolute(values)[kMiddle]), stepsOf((values[kHigh] - values[kLow]) / 2.56)};
}

/// A column of zeros and one other value has that value as its spread.
Magnitude magnitudeOf(const Sketch& sketch) {
  const Magnitude own = magnitudeOf(sketch.quantiles);
  return std::isfinite(own.spread) || sketch.nonzero == sketch.count ? own : Magnitude{own.size, own.size};
}

double medianOf(std::span<const int> votes) { return (votes[(votes.size() - 1) / 2] + votes[votes.size() / 2]) / 2.0; }

/// The magnitude of some of the voters, all of whom lie above this site or all below.
Magnitude magnitudeOf(std::span<const int> sizes, const VoteCounts& tally, bool areAbove) {
  const std::span spreads(tally.spreads);
  return {medianOf(sizes), medianOf(areAbove ? spreads.last(sizes.size()) : spreads.first(sizes.size()))};
}

struct Rivals {
  Magnitude usual;
  bool isTie;
};

/// Sites fall into camps with a gross gap between them. Gives the largest other camp, unless this site's is larger.
std::optional<Rivals> grossRivals(const UnitsCase& measure, Magnitude own) {
  const std::span sizes(measure.tally.sizes);
  std::span<const int> rivals;
  size_t friends = 0;
  for (size_t first = 0, end = 1; first < sizes.size(); ++end) {
    if (end < sizes.size() && sizes[end] - sizes[end - 1] < kGross) continue;
    const std::span camp = sizes.subspan(first, end - first);
    const double size = std::round(own.size);
    if (size > camp.front() - kGross && size < camp.back() + kGross) {
      friends += camp.size();
    } else if (camp.size() > rivals.size()) {
      rivals = camp;
    }
    first = end;
  }
  if (rivals.empty() || rivals.size() < friends) return std::nullopt;
  const bool areAbove = rivals[0] > own.size;
  const Magnitude usual = magnitudeOf(rivals, measure.tally, areAbove);
  // A median may jump between two humps, and a longitude near 0 is small but no narrower for that.
  const Quantiles values = absolute(measure.sketch.quantiles);
  const double gap = areAbove ? usual.size - stepsOf(values[kHigh]) : stepsOf(values[kLow]) - usual.size;
  const double widening = areAbove ? usual.spread - own.spread : own.spread - usual.spread;
  if (gap < 4 || widening < kTenfold) return std::nullopt;
  return Rivals{usual, rivals.size() == friends};
}

/// A file of which only a part is in grams spoils the scaling too, and so does one such cell. A lone giant is usual in
/// a column with a long tail, so it counts only where most sites find the column narrow.
std::optional<Rivals> narrowerRivals(const UnitsCase& measure, Magnitude own, bool countsLone) {
  const auto& [lacking, sizes, spreads, unit] = measure.tally;
  const Quantiles values = absolute(measure.sketch.quantiles);
  const size_t middle = (sizes.size() - 1) / 2;
  const Magnitude usual{static_cast<double>(sizes[middle]), static_cast<double>(spreads[middle])};
  const double limit = std::max(usual.size, usual.spread) + kGross + 2;
  const bool isMixed = stepsOf(values[kHigh] / values[kLow]) >= kGross && own.spread >= limit;
  const bool hasGiant = countsLone && sizes.size() > 1 && usual.spread < usual.size - 1 &&
                        stepsOf(values.back()) >= std::max(limit, own.size + kGross);
  return isMixed || hasGiant ? std::optional(Rivals{usual, false}) : std::nullopt;
}

/// The distance between two typical sizes, in units of both spreads together.
double separation(Magnitude a, Magnitude b) {
  return std::abs(valueOf(a.size) - valueOf(b.size)) / (valueOf(a.spread) + valueOf(b.spread));
}

/// Half the voters or more, if they are like each other and their values hardly meet this site's.
std::optional<Rivals> distantRivals(const VoteCounts& tally, Magnitude own) {
  const std::span sizes(tally.sizes);
  const auto above = std::ranges::count_if(sizes, [&](int size) { return size >= own.size + kApart; });
  const auto below = std::ranges::count_if(sizes, [&](int size) { return size <= own.size - kApart; });
  const std::span side = above > below ? sizes.last(above) : sizes.first(below);
  if (side.empty()) return std::nullopt;
  const Magnitude usual = magnitudeOf(side, tally, above > below);
  const auto alike = std::ranges::count_if(side, [&](int size) { return std::abs(size - usual.size) <= kApart; });
  if (2 * alike < sizeOf(sizes) || separation(own, usual) < 1) return std::nullopt;
  return Rivals{usual, 2 * side.size() == sizes.size()};
}

struct Conversion {
  Quantity quantity;
  double factor;
  double offset;
};

/// Those that are less than tenfold, each in both directions: Fahrenheit, kelvins, pounds, inches and feet.
constexpr std::array<Conversion, 10> kConversions{{{Quantity::temperature, 1.8, 32},
                                                   {Quantity::temperature, 1 / 1.8, -32 / 1.8},
                                                   {Quantity::temperature, 1, 273.15},
                                                   {Quantity::temperature, 1, -273.15},
                                                   {Quantity::mass, 2.2046, 0},
                                                   {Quantity::mass, 1 / 2.2046, 0},
                                                   {Quantity::length, 2.54, 0},
                                                   {Quantity::length, 1 / 2.54, 0},
                                                   {Quantity::length, 3.2808, 0},
                                                   {Quantity::length, 1 / 3.2808, 0}}};

Quantiles converted(Quantiles values, const Conversion& conversion) {
  for (double& value : values) value = (value * conversion.factor) + conversion.offset;
  return values;
}

enum class Match : unsigned char { none, likely, certain };

/// Whether a change of units would make this site's values like the usual ones.
Match matchOf(const UnitsCase& measure, Magnitude own, Magnitude usual) {
  const bool isRemote = separation(own, usual) > 6;
  const bool mayBeDegrees = measure.quantity == Quantity::unknown && valueOf(std::min(own.size, usual.size)) < kHottest;
  for (const Conversion& conversion : kConversions) {
    const bool isNamed = conversion.quantity == measure.quantity;
    const bool isOffset = conversion.offset != 0;
    // Children weigh half as much as adults, so a mere factor of 2 counts only where the name speaks for it.
    if (!isNamed && !(isOffset && mayBeDegrees)) continue;
    const bool isCertain = isOffset && (isNamed || isRemote);
    const Magnitude then = magnitudeOf(converted(measure.sketch.quantiles, conversion));
    if (std::abs(then.size - usual.size) <= (isOffset && isNamed ? 1.5 : 0.8) &&
        std::abs(then.spread - usual.spread) <= (isOffset && isRemote ? 2.5 : 1.1)) {
      return isCertain ? Match::certain : Match::likely;
    }
  }
  const double shift = own.size - usual.size;
  const bool isScaled = std::abs(shift) >= kTenfold && std::abs(own.spread - usual.spread - shift) <= kApart;
  return isScaled ? Match::likely : Match::none;
}

bool areBothYears(Quantity quantity, double own, double usual) {
  return quantity == Quantity::age && std::max(own, usual) <= kOldest;
}

/// A space at either end of a clue stands for the end of a word.
struct Clue {
  Quantity quantity;
  std::initializer_list<const char*> texts;
};

/// The first that a name has counts.
const std::array<Clue, 4> kClues{{
    {Quantity::age, {" age ", " alter ", " edad ", "âge", "年龄"}},
    {Quantity::length,
     {"height", "length", "width", "depth", "waist", " ht ", " cm ", "größe", "taille", "altura", "身高", "长度",
      "宽度", "高度", "深度"}},
    {Quantity::mass, {"weight", " mass ", " wt ", " kg ", " lb ", " lbs ", "gewicht", "poids", "peso", "重"}},
    {Quantity::temperature,
     {" temp ", " temperatur", " tmin ", " tmax ", " tavg ", "celsius", "fahrenheit", "°", "温"}},
}};

/// The name's runs of ASCII letters between spaces, with bodyMass as two.
std::string wordsOf(std::string_view name) {
  std::string words = " ";
  bool wasLower = false;
  for (const char letter : name) {
    const bool isUpper = letter >= 'A' && letter <= 'Z';
    if (isUpper && wasLower) words += ' ';
    wasLower = letter >= 'a' && letter <= 'z';
    words += isUpper ? static_cast<char>(letter - 'A' + 'a') : wasLower ? letter : ' ';
  }
  return words + ' ';
}

}  // namespace

Quantity quantityOf(std::string_view name) {
  const std::string searched = cat(wordsOf(name), "/", data::foldName(name));
  for (const auto& [quantity, texts] : kClues) {
    if (std::ranges::any_of(texts, [&](const char* text) { return searched.contains(text); })) return quantity;
  }
  return Quantity::unknown;
}

Sketch sketchOf(std::span<const double> values) {
  Sketch sketch;
  std::vector<double> sample;
  const bool isSampled = values.size() > kMostSampled;
  for (size_t i = 0; i < std::min(values.size(), kMostSampled); ++i) {
    // Multiples of the golden ratio fall in step with no period of the rows.
    const uint64_t fraction = static_cast<uint32_t>(i * 0x9E3779B9U);
    const double value = values[isSampled ? (fraction * values.size()) >> 32U : i];
    if (!std::isfinite(value)) continue;
    ++sketch.count;
    if (value != 0) sample.push_back(value);
  }
  sketch.nonzero = sizeOf(sample);
  if (sample.empty()) return sketch;
  sortRising(sample);
  const size_t last = sketch.quantiles.size() - 1;
  for (size_t i = 0; i <= last; ++i) sketch.quantiles[i] = sample[((i * (sample.size() - 1)) + (last / 2)) / last];
  for (const double value : values) {
    if (!std::isfinite(value) || value == 0) continue;
    sketch.quantiles.front() = std::min(sketch.quantiles.front(), value);
    sketch.quantiles.back() = std::max(sketch.quantiles.back(), value);
  }
  return sketch;
}

std::optional<Magnitude> voteOf(const Sketch& sketch, int measures) {
  const bool isDense = 2 * sketch.nonzero >= sketch.count;
  if (sketch.nonzero < (isDense ? kFewestValues : kFewestSparse)) return std::nullopt;
  const Magnitude own = magnitudeOf(sketch);
  if ((!isDense && measures > kManyMeasures) || !std::isfinite(own.spread)) return std::nullopt;
  return Magnitude{wholeSteps(own.size), wholeSteps(own.spread)};
}

Magnitude rescaled(Magnitude vote, double factor) {
  return {wholeSteps(vote.size + stepsOf(factor)), wholeSteps(vote.spread + stepsOf(factor))};
}

Ballot ballotOf(bool isLacking, std::optional<Magnitude> vote) {
  Ballot ballot{isLacking ? 1.0 : 0.0};
  if (!vote) return ballot;
  for (const double steps : {vote->size, vote->spread + kSteps}) {
    const int place = static_cast<int>(steps) - kLowestStep;
    ballot[1 + (place / kCountsPerNumber)] = std::ldexp(1, kCountBits * (place % kCountsPerNumber));
  }
  return ballot;
}

VoteCounts tallyOf(const Ballot& sums, int sites) {
  const auto isCounts = [](double sum) { return sum >= 0 && sum < 0x1p48 && sum == std::floor(sum); };
  if (!std::ranges::all_of(sums, isCounts) || sums[0] > sites) return {};
  VoteCounts tally{static_cast<int>(sums[0]), {}, {}};
  for (int place = 0; place < 2 * kSteps; ++place) {
    const auto counts = static_cast<uint64_t>(sums[1 + (place / kCountsPerNumber)]);
    const auto count = static_cast<uint8_t>(counts >> static_cast<unsigned>(kCountBits * (place % kCountsPerNumber)));
    std::vector<int>& votes = place < kSteps ? tally.sizes : tally.spreads;
    votes.insert(votes.end(), count, (place % kSteps) + kLowestStep);
  }
  return tally.sizes.size() == tally.spreads.size() && sizeOf(tally.sizes) <= sites ? tally : VoteCounts{};
}

bool isBallot(const Ballot& ballot) {
  const auto [lacking, sizes, spreads, unit] = tallyOf(ballot, 1);
  if (sizes.empty()) return ballot == ballotOf(lacking > 0, std::nullopt);
  return ballot == ballotOf(false, Magnitude{static_cast<double>(sizes[0]), static_cast<double>(spreads[0])});
}

std::vector<OddMeasure> findOddUnits(std::span<const UnitsCase> cases, int measures) {
  size_t fewestVoters = 1;
  for (const UnitsCase& measure : cases) {
    if (measures > kManyMeasures) fewestVoters = std::max(fewestVoters, measure.tally.sizes.size());
  }
  std::vector<OddMeasure> certain;
  std::vector<OddMeasure> all;
  bool isOtherPopulation = false;
  for (int i = 0; i < sizeOf(cases); ++i) {
    const UnitsCase& measure = cases[i];
    const VoteCounts& tally = measure.tally;
    const std::optional<Magnitude> vote = voteOf(measure.sketch, measures);
    if (!vote || tally.sizes.size() < fewestVoters || tally.sizes.size() != tally.spreads.size()) continue;
    const Magnitude own = magnitudeOf(measure.sketch);
    // Beyond the ends of the ballot, a site would differ from its own vote.
    if (std::abs(own.size - vote->size) > 1 || std::abs(own.spread - vote->spread) > 1) continue;

    std::optional<Rivals> rivals = grossRivals(measure, own);
    const bool isWhole = rivals.has_value();
    if (!rivals) rivals = narrowerRivals(measure, own, measures <= kManyMeasures);
    const bool isPart = rivals && !isWhole;
    Match match = Match::certain;
    if (!rivals) {
      rivals = distantRivals(tally, own);
      if (!rivals) continue;
      match = matchOf(measure, own, rivals->usual);
    }
    const double figure = isPart ? absolute(measure.sketch.quantiles).back() : valueOf(own.size);
    const OddMeasure odd{i, figure, valueOf(rivals->usual.size), rivals->isTie, isPart};
    if (match == Match::none || areBothYears(measure.quantity, odd.own, odd.usual)) {
      isOtherPopulation = true;
      continue;
    }
    all.push_back(odd);
    if (match == Match::certain) certain.push_back(odd);
  }
  return isOtherPopulation ? certain : all;
}

RangeFit fitToRange(const Sketch& sketch, Quantity quantity, DeclaredRange range) {
  if (sketch.nonzero < kFewestValues) return RangeFit::fits;
  const Quantiles& values = sketch.quantiles;
  const auto shareInside = [&](const Quantiles& some) {
    const auto isInside = [&](double value) { return value >= range.least && value <= range.most; };
    return static_cast<double>(std::ranges::count_if(some, isInside)) / sizeOf(some);
  };
  const double high = absolute(values)[kHigh];
  const double farthest = std::max(std::abs(range.least), std::abs(range.most));
  if (areBothYears(quantity, high, farthest)) return RangeFit::fits;

  const double inside = shareInside(values);
  const double nearest = std::abs(range.middle()) - range.half();
  const bool isFar = std::abs(values[kMiddle] - range.middle()) > 3 * range.half() || 20 * high < nearest;
  const bool converts = std::ranges::any_of(kConversions, [&](const Conversion& conversion) {
    return conversion.quantity == quantity && quantity == Quantity::temperature &&
           shareInside(converted(values, conversion)) > 0.9;
  });
  if (inside < 0.25 && (isFar || converts)) return RangeFit::outside;
  const bool areFractions = range.most == 100 && values.front() > 0 && values[kMiddle] < 1 && values.back() <= 1;
  return 500 * high < farthest || areFractions ? RangeFit::tiny : RangeFit::fits;
}

}  // namespace hg::sites
