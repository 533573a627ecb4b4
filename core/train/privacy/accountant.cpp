#include "train/privacy/accountant.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace hg::privacy {
namespace {

constexpr double kNoPrivacy = std::numeric_limits<double>::infinity();
constexpr int64_t kMostSteps = (int64_t{1} << 53) - 1;

/// 1.1 to 10.9 by tenths, then 12 to 63. They are Opacus's, so that an epsilon here can be compared with one there.
constexpr auto kOrders = [] {
  std::array<double, 151> orders{};
  for (int i = 0; i < 151; ++i) orders[i] = i < 99 ? (11 + i) / 10.0 : i - 87;
  return orders;
}();

/// Below this noise, sampling changes the divergence by under a thousandth, and the integral would take long.
constexpr double kLeastSampledNoise = 1e-3;
/// The normal density is below 1e-31 past this many deviations.
constexpr double kTail = 12;

/// The divergence of order a is log E[r(z)^a] / (a - 1), where z is normal noise and r(z) is how much likelier z is
/// with the example in the data. The integrand is a sum of bells between 0 and a, so smooth that the trapezoid rule
/// is exact to rounding with a few points for each deviation.
std::vector<double> divergences(double rate, double sigma) {
  std::vector<double> curve(kOrders.size());
  if (rate == 0) return curve;
  if (rate == 1 || sigma < kLeastSampledNoise) {
    std::ranges::transform(kOrders, curve.begin(), [&](double order) { return order / (2 * sigma * sigma); });
    return curve;
  }

  // In deviations. With little noise, r(z) bends sharply and needs closer points.
  const double spacing = std::clamp(sigma, 0.25, 1.0) / 2;
  const auto pointsFor = [&](double order) { return static_cast<size_t>(((order / sigma) + (2 * kTail)) / spacing); };
  std::vector<double> logDensities;
  std::vector<double> logRatios;
  double mass = 0;
  for (size_t i = 0; i < pointsFor(kOrders.back()); ++i) {
    const double z = (static_cast<double>(i) * spacing) - kTail;
    const double shift = (z - (0.5 / sigma)) / sigma;
    logDensities.push_back(-z * z / 2);
    logRatios.push_back(shift < 700 ? std::log1p(rate * std::expm1(shift)) : std::log(rate) + shift);
    mass += std::exp(logDensities.back());
  }

  for (size_t k = 0; k < kOrders.size(); ++k) {
    const auto logTerm = [&](size_t i) { return logDensities[i] + (kOrders[k] * logRatios[i]); };
    const size_t points = pointsFor(kOrders[k]);
    double largest = -kNoPrivacy;
    for (size_t i = 0; i < points; ++i) largest = std::max(largest, logTerm(i));
    double sum = 0;
    for (size_t i = 0; i < points; ++i) sum += std::exp(logTerm(i) - largest);
    // Rounding must not make a step free.
    curve[k] = std::max(largest + std::log(sum / mass), 1e-16) / (kOrders[k] - 1);
  }
  return curve;
}

/// Epsilon after `steps` more of `step`, by the conversion of Balle and others (2020) at its best order.
double epsilonAfter(const std::vector<double>& spent, const std::vector<double>& step, double steps, double delta) {
  double best = kNoPrivacy;
  for (size_t k = 0; k < kOrders.size(); ++k) {
    const double order = kOrders[k];
    const double divergence = spent[k] + (steps > 0 ? steps * step[k] : 0);
    if (divergence == 0) return 0;
    best = std::min(best, divergence + std::log1p(-1 / order) - (std::log(delta * order) / (order - 1)));
  }
  return std::max(best, 0.0);
}

/// The least of 0 to `last` that `holds`, or `last + 1`. Whatever follows one that holds must hold too.
template <class Predicate>
int64_t firstThat(int64_t last, Predicate holds) {
  int64_t low = 0;
  for (int64_t high = last + 1; low < high;) {
    const int64_t middle = low + ((high - low) / 2);
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// The numbers of three digits, from 0.0100 to 999,000.
constexpr int64_t kNoiseLevels = int64_t{8} * 900;
double noiseLevel(int64_t level) {
  auto tenThousandths = static_cast<double>(100 + (level % 900));
  for (int64_t decade = 0; decade < level / 900; ++decade) tenThousandths *= 10;
  return tenThousandths / 1e4;
}

}  // namespace

const Accountant::Curve& Accountant::stepCurve(double sampleRate, double noiseMultiplier) {
  Curve& curve = known_[{sampleRate, noiseMultiplier}];
  if (curve.empty()) curve = divergences(sampleRate, noiseMultiplier);
  return curve;
}

Accountant::Curve Accountant::total(std::span<const Spending> past) {
  // Steps are counted first, so that the result does not depend on how they were divided into charges.
  std::map<std::pair<double, double>, double> steps;
  for (const Spending& each : past) {
    if (each.steps > 0) steps[{each.sampleRate, each.noiseMultiplier}] += each.steps;
  }
  Curve sum(kOrders.size());
  for (const auto& [kind, count] : steps) {
    const Curve& step = stepCurve(kind.first, kind.second);
    for (size_t k = 0; k < sum.size(); ++k) sum[k] += count * step[k];
  }
  return sum;
}

double Accountant::epsilon(std::span<const Spending> past, double delta) {
  return epsilonAfter(total(past), {}, 0, delta);
}

std::optional<double> Accountant::leastNoise(std::span<const Spending> past, double sampleRate, double steps,
                                             PrivacyLimit limit) {
  const Curve spent = total(past);
  const int64_t level = firstThat(kNoiseLevels - 1, [&](int64_t each) {
    return epsilonAfter(spent, divergences(sampleRate, noiseLevel(each)), steps, limit.delta) <= limit.epsilon;
  });
  return level < kNoiseLevels ? std::optional(noiseLevel(level)) : std::nullopt;
}

int64_t Accountant::mostSteps(std::span<const Spending> past, double sampleRate, double noiseMultiplier,
                              PrivacyLimit limit) {
  const Curve spent = total(past);
  const Curve& step = stepCurve(sampleRate, noiseMultiplier);
  const int64_t tooMany = firstThat(kMostSteps, [&](int64_t steps) {
    return epsilonAfter(spent, step, static_cast<double>(steps), limit.delta) > limit.epsilon;
  });
  return std::max<int64_t>(tooMany - 1, 0);
}

}  // namespace hg::privacy
