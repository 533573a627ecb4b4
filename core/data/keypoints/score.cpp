#include "data/keypoints/score.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/shape.h"

namespace hg::keypoints {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
constexpr int kBlock = 8;

/// One picture's part of a ratio.
struct ErrorSums {
  double sum = 0;
  double count = 0;
};

struct Ratio {
  double value, variance, count;
};

/// The ratio estimator of cluster sampling.
Ratio ratioOf(const std::vector<ErrorSums>& pictures) {
  ErrorSums total;
  for (const ErrorSums& picture : pictures) total = {total.sum + picture.sum, total.count + picture.count};
  const double value = total.sum / total.count;
  double squares = 0;
  for (const ErrorSums& picture : pictures) {
    const double residual = (picture.sum - (value * picture.count)) / total.count;
    squares += residual * residual;
  }
  return {value, squares * sizeOf(pictures) / (sizeOf(pictures) - 1), total.count};
}

/// The 97.5th percentile of Student's t, to within 2%.
double studentT(double freedom) {
  return 1.96 + ((2.37 + ((2.82 + ((2.56 + (3 / freedom)) / freedom)) / freedom)) / freedom);
}

/// Wilson's interval, for as many independent trials as the variance shows. With none to show, each picture is one.
score::Estimate shareOf(Ratio ratio, double pictures) {
  const double p = ratio.value;
  const double trials = ratio.variance > 0 ? std::clamp(p * (1 - p) / ratio.variance, pictures, ratio.count) : pictures;
  const double pull = 1.96 * 1.96 / trials;
  const double reach = std::sqrt((pull * p * (1 - p)) + (pull * pull / 4));
  return {p, std::clamp((p + (pull / 2) - reach) / (1 + pull), 0.0, p),
          std::clamp((p + (pull / 2) + reach) / (1 + pull), p, 1.0)};
}

}  // namespace

std::vector<float> measureErrors(std::span<const Point> actual, std::span<const Point> predicted,
                                 std::span<const float> aspects) {
  std::vector<float> errors(actual.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    const float across = predicted[i].x - actual[i].x;
    const float down = (predicted[i].y - actual[i].y) * aspects[i / (actual.size() / aspects.size())];
    errors[i] = std::sqrt((across * across) + (down * down));
  }
  return errors;
}

Accuracy summarize(std::span<const float> errors, int joints) {
  std::vector<ErrorSums> distances;
  std::vector<ErrorSums> hits;
  for (size_t first = 0; first < errors.size(); first += joints) {
    ErrorSums distance;
    double near = 0;
    for (const float error : errors.subspan(first, joints)) {
      if (std::isnan(error)) continue;
      distance = {distance.sum + error, distance.count + 1};
      near += error <= kNear ? 1 : 0;
    }
    if (distance.count == 0) continue;
    distances.push_back(distance);
    hits.push_back({near, distance.count});
  }
  if (distances.empty()) return {{kUnknown, kUnknown, kUnknown}, {kUnknown, kUnknown, kUnknown}, 0};
  const Ratio mean = ratioOf(distances);
  const int pictures = sizeOf(distances);
  const double reach = pictures > 1 ? studentT(pictures - 1) * std::sqrt(mean.variance) : kUnknown;
  return {{mean.value, reach > mean.value ? 0 : mean.value - reach, mean.value + reach},
          shareOf(ratioOf(hits), pictures),
          static_cast<int>(mean.count)};
}

PoseScore scorePoses(std::span<const Point> actual, std::span<const Point> predicted, std::span<const float> aspects) {
  require(!aspects.empty() && actual.size() == predicted.size(), "every point has a prediction");
  const std::vector<float> errors = measureErrors(actual, predicted, aspects);
  const int joints = sizeOf(errors) / sizeOf(aspects);
  PoseScore poses{summarize(errors, joints)};
  for (int joint = 0; joint < joints; ++joint) {
    std::vector<float> own;
    for (size_t i = joint; i < errors.size(); i += joints) own.push_back(errors[i]);
    poses.joints.push_back(summarize(own, 1));
  }
  for (size_t first = 0; first < errors.size(); first += joints) {
    poses.pictures.push_back(summarize(std::span(errors).subspan(first, joints), joints).meanError.value);
  }
  return poses;
}

std::vector<Point> fillUnknown(std::span<const Point> points, int joints) {
  std::vector<Point> filled(points.begin(), points.end());
  for (int joint = 0; joint < joints; ++joint) {
    Point sum{0, 0};
    float count = 0;
    for (size_t i = joint; i < points.size(); i += joints) {
      if (!points[i].isKnown()) continue;
      sum = {sum.x + points[i].x, sum.y + points[i].y};
      ++count;
    }
    for (size_t i = joint; i < points.size(); i += joints) {
      if (!points[i].isKnown()) filled[i] = count > 0 ? Point{sum.x / count, sum.y / count} : Point{0.5, 0.5};
    }
  }
  return filled;
}

std::vector<float> thumbnail(const Picture& picture) {
  const Extent blocks{ceilDiv(picture.extent.width, kBlock), ceilDiv(picture.extent.height, kBlock)};
  std::vector<float> means(size_t{3} * blocks.area());
  for (int i = 0; i < sizeOf(picture.pixels); ++i) {
    const int column = (i / 3) % picture.extent.width;
    const int row = (i / 3) / picture.extent.width;
    means[(3 * (((row / kBlock) * blocks.width) + (column / kBlock))) + (i % 3)] += picture.pixels[i];
  }
  for (float& mean : means) mean /= 255 * kBlock * kBlock;
  return means;
}

}  // namespace hg::keypoints
