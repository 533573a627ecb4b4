// Standardises arrays channel by channel, a few examples at a time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace hg {

/// Welford's running mean and sum of squares, over the finite values.
struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;

  void add(double value) {
    if (!std::isfinite(value)) return;
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  /// The standard deviation, or 1 for a constant.
  double scale() const { return squares > 0 ? std::sqrt(squares / count) : 1; }
};

/// `values` is [examples, channels, plane]. A plane of 1 means that the channels come last.
inline void addMoments(std::span<Moments> channels, std::span<const float> values, size_t plane) {
  for (size_t i = 0; i < values.size(); ++i) channels[(i / plane) % channels.size()].add(values[i]);
}

/// Gives [examples, plane, channels]. A value that is not finite becomes the mean.
inline std::vector<float> standardize(std::span<const float> values, std::span<const double> means,
                                      std::span<const double> scales, size_t plane) {
  const size_t channels = means.size();
  std::vector<float> scaled(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) continue;
    const size_t channel = (i / plane) % channels;
    const size_t place = (i - (i % (plane * channels))) + ((i % plane) * channels) + channel;
    scaled[place] = static_cast<float>(std::clamp((values[i] - means[channel]) / scales[channel], -1e6, 1e6));
  }
  return scaled;
}

}  // namespace hg
