// The draws of private training. Every bit comes from the host's cryptographic source: there is no seed, and no state
// that could be saved or replayed.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hg {

class SecretDraws {
 public:
  SecretDraws();
  /// A copy would give the same numbers again.
  SecretDraws(const SecretDraws&) = delete;
  SecretDraws& operator=(const SecretDraws&) = delete;

  /// 32 uniform bits.
  uint32_t word();
  /// The rows below `count` that are taken, in order, if each is taken by itself with probability `rate`.
  std::vector<int> poissonSample(int count, double rate);
  /// Independent normal values with mean zero. Their tails are not cut off anywhere.
  void fillNormal(std::span<float> values, double deviation);

 private:
  void refill();
  double uniform();
  double exponential();
  double finishNormal(uint32_t bits);

  std::vector<uint32_t> words_;
  size_t used_ = 0;
  /// For each layer of the ziggurat, from the base up: its half width, and the density at that distance.
  std::vector<double> widths_;
  std::vector<double> heights_;
};

}  // namespace hg
