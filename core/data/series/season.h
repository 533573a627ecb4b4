// The cycle that a target repeats, and the plain forecast that a network only has to correct.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/schema.h"
#include "data/series/channels.h"
#include "data/series/fields.h"

namespace hg::series {

struct Season {
  int steps = 1;
  /// A forecast sets out from the mean at its step of this many seasons before, or with 0 from the last value.
  int repeats = 0;
  /// And from this share of how far the last value lies from its own such mean.
  double carry = 0;

  void declare(Fields& f);
};

/// The clock's shortest cycle, such as the week of daily data, if a window of the usual size could cover it.
int naturalSeason(const Clock& clock);

/// The clock's shortest cycle if the target follows it, or with no dates any that it does. `steps` have values.
std::optional<Season> findSeason(const Timeline& line, const StepColumn& target, std::span<const int> steps);

/// Sets `repeats` and `carry` to what does best on these windows.
void fitAnchor(Season& season, const Training& training, std::span<const int> ends);

/// A window's values. A missing one takes the one before it, or else the first, so a window depends on no step outside
/// it. If it has none, all are NaN.
void fillWindow(std::span<const double> values, int end, std::span<double> window);

/// What a forecast sets out from, `ahead` steps after a filled window.
double anchorOf(const std::optional<Season>& season, std::span<const double> window, int ahead);

/// Gives a missing value that of a season before, moved by as much as the last known value has moved from its own. It
/// does so for the holidays, or with an `end` for all steps since the break before it.
void fillFromSeason(const Timeline& line, const Season& season, std::vector<double>& values,
                    std::optional<int> end = {});

}  // namespace hg::series
