// Measures and scales arrays channel by channel, a slice of examples at a time. A slice is [examples, channels, plane],
// and a plane of 1 means that the channels come last.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/schema.h"
#include "data/pipeline/transform.h"
#include "data/warning.h"

namespace hg::arrays {

/// A transform for each channel of the inputs, or for each output of a regression.
///
/// A wild input is clipped like any other that is far out, and does not count as missing: arrays have no input to flag
/// a missing value, and in a signal a rare spike may be just what is to be learnt.
struct Scaling {
  static constexpr const char* kTypeScript =
      "{ means: number[]; scales: number[]; plane: number; ranges?: [number, number][]; "
      "fences?: ([number, number] | null)[]; nonNegative?: boolean[] }";

  std::vector<data::TargetTransform> channels;
  int plane = 1;

  /// Version 1 has no ranges, and its transforms then give the answers that it gave. Fails with `invalidFile`.
  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const;

  /// A regression's outputs as answers.
  std::vector<double> invert(std::span<const float> outputs) const;
};

/// An input's transform, as a channel keeps it.
data::TargetTransform asChannel(const data::NumberTransform& input);

class ChannelMeasurer {
 public:
  ChannelMeasurer() = default;
  /// The sample of examples decides which values are wild.
  ChannelMeasurer(std::span<const float> sample, int channels, int plane);

  void add(std::span<const float> slice);

  std::span<const data::NumberStatistics> statistics() const { return statistics_; }
  /// A channel's values in the sample.
  std::vector<double> sampleOf(int channel) const { return valuesOf(sample_, channel); }
  Scaling fitted(bool isTarget) const;

 private:
  std::vector<double> valuesOf(std::span<const float> slice, int channel) const;

  size_t plane_ = 1;
  std::vector<float> sample_;
  std::vector<std::optional<data::Interval>> fences_;
  std::vector<data::NumberStatistics> statistics_;
};

/// How far an example's farthest value is from what was learnt.
enum class Distance : uint8_t { inside, outside, wild };

/// `outsideTraining` for the examples whose inputs are not inside, or `wildCells` for those whose answers are wild and
/// which are left out. `rows` has the position of each example.
std::vector<DataWarning> farWarnings(std::span<const Distance> distances, std::span<const int> rows, bool isTarget);

class ChannelScaler {
 public:
  struct Scaled {
    /// [examples, plane, channels]. A value that is not finite has become the mean.
    std::vector<float> values;
    std::vector<Distance> distances;
  };

  ChannelScaler() = default;
  explicit ChannelScaler(Scaling scaling);

  /// Fails with `invalidFile` if the examples do not suit the scaling.
  Result<Scaled> scale(std::span<const float> slice, int examples) const;

 private:
  Scaling scaling_;
  std::vector<data::Clip> clips_;
};

}  // namespace hg::arrays
