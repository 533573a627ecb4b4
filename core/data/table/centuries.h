// Gives years of two digits the century that fits their column.
#pragma once

#include <algorithm>
#include <bitset>
#include <optional>

#include "data/table/vocabulary.h"

namespace hg::sheet {

struct Years {
  int first = 0;
  int last = 0;
};

/// The years in a column's cells.
struct WrittenYears {
  std::bitset<100> shortOnes;
  /// The span of those with four digits.
  std::optional<Years> full;

  void addFull(int year) {
    full = full ? Years{std::min(full->first, year), std::max(full->last, year)} : Years{year, year};
  }
};

/// The span of the years of two digits, at most a hundred. Where there are none, it is that of the full years.
/// Dates are taken to have passed, unless they run on from the present or the header says that they may be to come.
std::optional<Years> fitYears(const WrittenYears& written, Era era, int thisYear);

/// The first of the hundred years that two digits stand for. They hold `years`, and leave room for later files.
int firstYearAround(Years years, Era era, int thisYear);

/// Whether another century is plausible enough to tell the user which was chosen.
bool isInDoubt(Years years, int thisYear);

}  // namespace hg::sheet
