#include "train/examples.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace hg {

Result<Examples> Examples::describe(const ModelGraph& network, const Json& data, bool hasTargets,
                                    const PageCounts& fewest, const Target& target) {
  Examples examples;
  examples.x = HG_TRY(checkInputs(network, data["x"]));
  const int rows = examples.rows();
  const ElementType type = examples.x.type == ArrayType::uint8 ? ElementType::uint8 : ElementType::float32;
  examples.xPages = HG_TRY(paginate("x", rows, examples.x.columns(), type, target, fewest.x));
  if (!hasTargets) return examples;
  examples.y = HG_TRY(checkTargets(network, data["y"], rows));
  examples.yPages = HG_TRY(paginate("y", rows, examples.y.columns(), ElementType::float32, target, fewest.y));
  if (!data["sampleWeights"].isNull()) examples.sampleWeights = HG_TRY(checkSampleWeights(data["sampleWeights"], rows));
  return examples;
}

Result<> Examples::spread(const PageCounts& fewest, const Target& target) {
  xPages = HG_TRY(paginate("x", rows(), x.columns(), xPages[0].source.type, target, fewest.x));
  if (yPages.empty()) return {};
  yPages = HG_TRY(paginate("y", rows(), y.columns(), ElementType::float32, target, fewest.y));
  return {};
}

Result<> Examples::scan(const ModelGraph& network, std::string_view tensor, std::span<const uint8_t> bytes,
                        int firstRow, TargetStatistics* statistics) {
  if (tensor == "x") {
    if (network.inputs[0].vocabulary > 0) return checkIds(network.inputs[0].vocabulary, x, bytes, firstRow);
    return checkFinite(bytes, int64_t{firstRow} * x.columns(), x.columns(), "x", "invalidData");
  }
  if (tensor == "y") {
    const std::vector<float> values = HG_TRY(readTargets(network, y, bytes, firstRow));
    if (statistics != nullptr) {
      statistics->add(0, network.outputs[0].loss, values, std::span(weights).subspan(weights.empty() ? 0 : firstRow));
    }
    if (keepsTargets) targets.insert(targets.end(), values.begin(), values.end());
  } else {
    weights = HG_TRY(readSampleWeights(sampleWeights, bytes));
  }
  return {};
}

Split splitRows(int rows, std::span<const float> labels, double share, uint64_t seed) {
  // A binary label may lie between its two classes.
  const auto classOf = [&](int row) { return labels.empty() ? 0 : static_cast<size_t>(std::lround(labels[row])); };
  std::vector<int> sizes;
  for (int row = 0; row < rows; ++row) {
    sizes.resize(std::max(sizes.size(), classOf(row) + 1));
    sizes[classOf(row)] += 1;
  }

  // Rounding the running total, and not each class, gives every class its share to within one row and loses none.
  const int64_t wanted = std::clamp<int64_t>(std::llround(share * rows), 1, rows - 1);
  const auto heldAmong = [&](int64_t count) { return static_cast<int>(((count * wanted) + (rows / 2)) / rows); };
  std::vector<int> quotas;
  int before = 0;
  for (const int size : sizes) {
    quotas.push_back(heldAmong(before + size) - heldAmong(before));
    before += size;
  }
  // A class that is held out whole is never learned. Its last row stays if a class that was rounded down can spare one.
  for (size_t whole = 0, other = 0; whole < sizes.size(); ++whole) {
    if (quotas[whole] == 0 || quotas[whole] < sizes[whole]) continue;
    const auto canSpare = [&](size_t i) {
      return quotas[i] + 1 < sizes[i] && int64_t{quotas[i]} * rows <= sizes[i] * wanted;
    };
    while (other < sizes.size() && !canSpare(other)) ++other;
    if (other == sizes.size()) break;
    quotas[whole] -= 1;
    quotas[other] += 1;
  }

  // Selection sampling, within each class: every choice of that many of its rows is as likely as any other.
  Random random(seed, RandomUse::split, 0);
  Split split;
  for (int row = 0; row < rows; ++row) {
    int& quota = quotas[classOf(row)];
    const bool holds = random.below(sizes[classOf(row)]--) < quota;
    quota -= holds ? 1 : 0;
    (holds ? split.heldOut : split.kept).push_back(row);
  }
  return split;
}

}  // namespace hg
