#include "data/anomaly/denoising.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/random.h"
#include "base/shape.h"

namespace hg::anomaly {
namespace {

/// A row is as lonely as its tenth neighbour among some others is far.
constexpr int kOthers = 256;
constexpr int kNeighbour = 10;
constexpr double kLonelyShare = 0.03;

constexpr int kBatchSize = 128;
constexpr int kMostPairs = 100'000;
constexpr int kMostPairValues = 1 << 23;
/// Above this width a linear map from each feature to each other would grow too large.
constexpr int kWidestLinear = 256;

float squaredDistance(const float* a, const float* b, int width) {
  float sum = 0;
  for (int i = 0; i < width; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

std::vector<const float*> typicalRows(std::span<const float> features, int width) {
  const int rows = sizeOf(features) / width;
  const std::vector<int> others = data::evenSample(data::allRows(rows), kOthers);
  const auto rowAt = [&](int row) { return &features[static_cast<size_t>(row) * width]; };
  const int neighbour = std::min(kNeighbour, sizeOf(others) / 4);
  std::vector<float> loneliness;
  for (int row = 0; row < rows; ++row) {
    std::array<float, kNeighbour + 1> nearest{};
    nearest.fill(INFINITY);
    for (const int other : others) {
      const float distance = squaredDistance(rowAt(row), rowAt(other), width);
      if (other == row || distance >= nearest[neighbour]) continue;
      int place = neighbour;
      for (; place > 0 && nearest[place - 1] > distance; --place) nearest[place] = nearest[place - 1];
      nearest[place] = distance;
    }
    loneliness.push_back(nearest[neighbour]);
  }
  std::vector<float> sorted = loneliness;
  std::ranges::sort(sorted);
  const float limit = sorted[static_cast<int>((1 - kLonelyShare) * (rows - 1))];
  std::vector<const float*> typical;
  for (int row = 0; row < rows; ++row) {
    if (loneliness[row] <= limit) typical.push_back(rowAt(row));
  }
  return typical;
}

/// The ways in which rows go wrong.
class Spoiler {
 public:
  Spoiler(std::span<const Block> blocks, std::span<const float* const> rows, uint64_t seed)
      : rows_(rows), random_(seed, RandomUse::shuffle, 0) {
    for (const Block& block : blocks) {
      if (block.isJudged()) blocks_.push_back(block);
    }
  }

  const float* anyRow() { return rows_[random_.below(sizeOf(rows_))]; }

  /// A third of the rows stay as they are.
  void spoil(float* row) {
    const int way = random_.below(3);
    if (way == 1) replaceCells(row);
    if (way == 2) blur(row);
  }

 private:
  double logUniform(double least, double most) { return least * std::pow(most / least, random_.uniform()); }

  double normal() {
    return std::sqrt(-2 * std::log(1 - random_.uniform())) * std::cos(2 * std::numbers::pi * random_.uniform());
  }

  void shift(float& value, double deviation) {
    value = std::clamp(value + static_cast<float>(deviation * normal()), -kReach, kReach);
  }

  /// Another row's cell, or one that no row need have.
  void replaceCell(const Block& block, float* row) {
    float* const cell = row + block.first;
    if (random_.below(2) == 0) {
      std::copy_n(anyRow() + block.first, block.width, cell);
    } else if (block.isNumber()) {
      shift(*cell, logUniform(0.4, 5));
    } else {
      std::fill_n(cell, block.width, 0.0F);
      if (const int level = random_.below(block.width + 1); level < block.width) cell[level] = 1;
    }
  }

  /// One cell, a few or many.
  void replaceCells(float* row) {
    replaceCell(blocks_[random_.below(sizeOf(blocks_))], row);
    const double share = std::array{0.0, 1.0 / sizeOf(blocks_), 0.3}[random_.below(3)];
    for (const Block& block : blocks_) {
      if (random_.uniform() < share) replaceCell(block, row);
    }
  }

  /// Every number at once, by a little or by much.
  void blur(float* row) {
    const double deviation = logUniform(0.08, 2);
    for (const Block& block : blocks_) {
      if (block.isNumber()) shift(row[block.first], deviation);
    }
  }

  std::vector<Block> blocks_;
  std::span<const float* const> rows_;
  Random random_;
};

Json dense(int units, const char* activation) {
  return Json::object({{"type", "dense"}, {"units", units}, {"activation", activation}});
}

}  // namespace

int mostRows(int width) { return std::clamp((1 << 20) / width, 500, 20'000); }

Pairs drawPairs(std::span<const float> features, std::span<const Block> blocks, uint64_t seed) {
  const int width = blocks.back().first + blocks.back().width;
  const std::vector<const float*> rows = typicalRows(features, width);
  const int count = std::min(std::clamp(20 * sizeOf(rows), 40'000, kMostPairs), kMostPairValues / width);
  Spoiler spoiler(blocks, rows, seed);
  Pairs pairs;
  pairs.clean.reserve(static_cast<size_t>(count) * width);
  for (int i = 0; i < count; ++i) {
    const float* row = spoiler.anyRow();
    pairs.clean.insert(pairs.clean.end(), row, row + width);
  }
  pairs.spoiled = pairs.clean;
  for (int i = 0; i < count; ++i) spoiler.spoil(&pairs.spoiled[static_cast<size_t>(i) * width]);
  return pairs;
}

Json denoiser(int width) {
  const int units = width > 32 ? 128 : 64;
  const Json last = Json::object({{"type", "dense"}, {"units", width}, {"initializer", "zeros"}});
  std::vector<Json> layers{dense(units, "relu"), dense(units, "relu"), last};
  if (width <= kWidestLinear) {
    // The row itself, plus a correction that has a linear part.
    layers.assign(1,
                  Json::object({{"type", "residual"}, {"layers", layers}, {"shortcut", std::vector<Json>(1, last)}}));
    layers.assign(1, Json::object({{"type", "residual"}, {"layers", layers}}));
  }
  return Json::object({{"input", Shape{width}}, {"layers", layers}, {"loss", "mse"}});
}

Json denoiserTraining(int rows, int pairs) {
  // A network that saw a few rows too often would know each by heart.
  const int steps = std::clamp(rows, 600, 2500);
  return Json::object({{"optimizer", Json::object({{"type", "adam"}, {"learningRate", 0.01}})},
                       {"schedule", Json::object({{"type", "cosine"}})},
                       {"batchSize", kBatchSize},
                       {"epochs", std::min(ceilDiv(steps * kBatchSize, pairs), 20)}});
}

}  // namespace hg::anomaly
