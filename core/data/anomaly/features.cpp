#include "data/anomaly/features.h"

namespace hg::anomaly {

std::vector<Block> blocksOf(const table::Preprocessing& preprocessing) {
  std::vector<Block> blocks;
  int first = 0;
  for (const table::Input& input : preprocessing.inputs) {
    blocks.push_back({&input, first, input.width()});
    first += blocks.back().width;
  }
  return blocks;
}

std::vector<float> featuresOf(table::Encoder& encoder, std::span<const Block> blocks, std::span<const int> rows) {
  const std::span<const float> encoded = encoder.encode(rows);
  std::vector<float> features(encoded.data(), encoded.data() + encoded.size());
  for (const Block& block : blocks) {
    if (block.input->isCategory()) continue;
    const bool isNumber = block.isNumber();
    const size_t width = encoder.width();
    float* const values = features.data();
    for (size_t i = block.first; i < encoded.size(); i += width) values[i] = isNumber ? squash(values[i]) : 0;
  }
  return features;
}

}  // namespace hg::anomaly
