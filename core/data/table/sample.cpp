#include "data/table/sample.h"

#include <algorithm>

#include "base/shape.h"
#include "data/table/spellings.h"

namespace hg::sheet {

Sample sampleOf(const Cells& cells, const MissingRules& rules, int rows, int columns) {
  constexpr int kMostCells = 1'000'000;
  constexpr int kMostRows = 30'000;
  // Steps of the golden ratio stay out of step with any cycle in the rows.
  constexpr uint32_t kGolden = 0x9e3779b9;
  constexpr uint64_t kPrime = 0x100000001b3;
  const uint64_t threshold = (uint64_t{1} << 32U) * std::min(kMostRows, kMostCells / columns) / rows;

  Sample sample;
  Spellings spellings;
  // Each spelling's level, or -1 if it is missing.
  std::vector<int> codes;
  uint32_t phase = 0;
  int last = -1;
  for (size_t block = 0; block < cells.blockCount(); ++block) {
    cells.forEachIn(block, [&](std::string_view marked) {
      if ((phase += kGolden) >= threshold) return;
      const std::string_view cell = withoutMark(marked);
      const int position = spellings.add(cell);
      const bool isNew = position == sizeOf(codes);
      if (isNew) codes.push_back(-1);
      if (isNew && rules.judge(cell) == Missing::no) {
        codes.back() = sizeOf(sample.levels);
        sample.levels.push_back(cell);
        sample.counts.push_back(0);
      }
      const int code = codes[position];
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
