// What releases with Gaussian noise cost in privacy: Rényi accounting of the Poisson-sampled Gaussian mechanism
// (Mironov, Talwar and Zhang, 2019), for data sets that differ by one added or removed example.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace hg::privacy {

/// Steps that each take every example with probability `sampleRate`, and add to their sum noise whose deviation is
/// `noiseMultiplier` times the most that one example can change it.
struct Spending {
  double sampleRate = 1;
  double noiseMultiplier = 0;
  double steps = 0;
};

struct PrivacyLimit {
  double epsilon = 0;
  double delta = 0;
};

/// It remembers the cost of a step for each rate and noise that has been spent.
class Accountant {
 public:
  /// Zero if nothing was spent, and infinite after a step with no noise.
  double epsilon(std::span<const Spending> past, double delta);
  /// The least noise, to three digits, with which the steps stay within the limit. Nothing if no noise is enough.
  std::optional<double> leastNoise(std::span<const Spending> past, double sampleRate, double steps, PrivacyLimit limit);
  /// How many more such steps stay within the limit, up to 2^53 - 1.
  int64_t mostSteps(std::span<const Spending> past, double sampleRate, double noiseMultiplier, PrivacyLimit limit);

 private:
  /// A Rényi divergence for each order.
  using Curve = std::vector<double>;
  const Curve& stepCurve(double sampleRate, double noiseMultiplier);
  Curve total(std::span<const Spending> past);

  std::map<std::pair<double, double>, Curve> known_;
};

}  // namespace hg::privacy
