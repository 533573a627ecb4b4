#include "data/keypoints/heat_maps.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/result.h"
#include "base/shape.h"

namespace hg::keypoints {
namespace {

/// A target's standard deviation, in cells.
constexpr double kSpread = 0.75;
/// About how much of a target lies in the 3 by 3 cells at its peak.
constexpr double kTargetMass = 0.9;

/// A Gaussian along one axis that sums to 1. Its far tail is zero, since denormal numbers are slow.
std::vector<float> bell(float share, int cells) {
  std::vector<float> values(cells);
  float sum = 0;
  for (int i = 0; i < cells; ++i) {
    const double distance = (i + 0.5 - (share * static_cast<double>(cells))) / kSpread;
    values[i] = std::abs(distance) < 5 ? static_cast<float>(std::exp(-0.5 * distance * distance)) : 0;
    sum += values[i];
  }
  for (float& value : values) value /= sum;
  return values;
}

/// The top of the Gaussian through three neighbouring masses, in cells from the middle one.
double summit(const std::array<double, 3>& mass) {
  const double before = std::log(mass[0] / mass[1]);
  const double after = std::log(mass[2] / mass[1]);
  const double bend = before + after;
  if (bend < 0) return 0.5 * (before - after) / bend;
  return after > before ? 1 : (before > after ? -1 : 0);
}

/// The share of an axis at which the peak lies. It stays within a cell of `best`, and inside the picture.
float refine(const std::array<double, 3>& mass, int middle, int best, int cells) {
  const double cell = std::clamp(middle + summit(mass), best - 1.0, best + 1.0);
  return static_cast<float>(std::clamp((cell + 0.5) / cells, 0.0, 1.0));
}

Peak findPeak(std::span<const float> logits, Extent map, int joint, int joints) {
  const auto at = [&](int cell) -> double { return logits[(cell * joints) + joint]; };
  int best = 0;
  for (int cell = 1; cell < map.area(); ++cell) best = at(cell) > at(best) ? cell : best;
  const auto massOf = [&](int cell) { return std::exp(std::max(at(cell) - at(best), -80.0)); };
  double total = 0;
  for (int cell = 0; cell < map.area(); ++cell) total += massOf(cell);
  if (!std::isfinite(total)) return {{0.5, 0.5}, 0};

  // At an edge the window stays inside, and the curve through it finds a peak off its middle just as well.
  const int column = std::clamp(best % map.width, 1, map.width - 2);
  const int row = std::clamp(best / map.width, 1, map.height - 2);
  std::array<double, 3> columns{};
  std::array<double, 3> rows{};
  for (int i = 0; i < 9; ++i) {
    const double mass = massOf(((row + (i / 3) - 1) * map.width) + column + (i % 3) - 1);
    columns[i % 3] += mass;
    rows[i / 3] += mass;
  }
  return {{refine(columns, column, best % map.width, map.width), refine(rows, row, best / map.width, map.height)},
          static_cast<float>(std::min((rows[0] + rows[1] + rows[2]) / total / kTargetMass, 1.0))};
}

}  // namespace

void appendHeatMaps(std::span<const Point> joints, Extent map, std::vector<float>& out) {
  const size_t start = out.size();
  out.resize(start + (joints.size() * map.area()));
  for (size_t joint = 0; joint < joints.size(); ++joint) {
    const Point point = joints[joint];
    if (!point.isKnown()) continue;
    const auto along = [&](float share, int cells) {
      return point.isInside() ? bell(share, cells) : std::vector(cells, 1 / static_cast<float>(cells));
    };
    const std::vector<float> across = along(point.x, map.width);
    size_t cell = 0;
    for (const float down : along(point.y, map.height)) {
      for (const float value : across) out[start + (cell++ * joints.size()) + joint] = down * value;
    }
  }
}

std::vector<Peak> findPeaks(std::span<const float> logits, Extent map) {
  require(map.width >= 3 && map.height >= 3, "a heat map has room for a peak");
  const int joints = sizeOf(logits) / map.area();
  std::vector<Peak> peaks(joints);
  for (int joint = 0; joint < joints; ++joint) peaks[joint] = findPeak(logits, map, joint, joints);
  return peaks;
}

}  // namespace hg::keypoints
