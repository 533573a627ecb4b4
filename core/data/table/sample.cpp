#include "data/table/sample.h"

#include <algorithm>
#include <unordered_map>

#include "base/shape.h"

namespace hg::sheet {

Sample sampleOf(const Cells& cells, const MissingRules& rules, int rows, int columns) {
  constexpr int kMostCells = 1'000'000;
  constexpr int kMostRows = 30'000;
  // Steps of the golden ratio stay out of step with any cycle in the rows.
  constexpr uint32_t kGolden = 0x9e3779b9;
  constexpr uint64_t kPrime = 0x100000001b3;
  const uint64_t threshold = (uint64_t{1} << 32U) * std::min(kMostRows, kMostCells / columns) / rows;

  Sample sample;
  std::unordered_map<std::string_view, int32_t> codes;
  uint32_t phase = 0;
  int last = -1;
  for (size_t block = 0; block < cells.blockCount(); ++block) {
    cells.forEachIn(block, [&](std::string_view marked) {
      if ((phase += kGolden) >= threshold) return;
      const std::string_view cell = withoutMark(marked);
      const auto [entry, isNew] = codes.try_emplace(cell, -1);
      if (isNew && rules.judge(cell) == Missing::no) {
        entry->second = sizeOf(sample.levels);
        sample.levels.push_back(cell);
        sample.counts.push_back(0);
      }
      const int code = entry->second;
      sample.pattern = (sample.pattern * kPrime) + static_cast<uint64_t>(code + 2);
      if (code < 0) return;
      ++sample.counts[code];
      ++sample.present;
      sample.runs += code == last ? 0 : 1;
      last = code;
    });
  }
  return sample;
}

}  // namespace hg::sheet
