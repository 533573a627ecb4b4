// A site whose numbers are in other units than the federation's: what it is told, and what the organiser is.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"

namespace hg::sites {

/// Few and short enough for the smallest frame.
constexpr int kMostOddColumns = 4;
constexpr int kMostOddLetters = 64;

struct OddUnits {
  std::vector<std::string> columns;
  bool disputed = false;

  void declare(Fields& f);
  /// Whether these may be about the measure with this key, given that the list and its names are cut short.
  bool mayName(std::string_view key) const;
};

struct HeldBack {
  /// It has the site's own figures, and stays on the device. Only `units` is sent.
  std::string message;
  OddUnits units;

  void declare(Fields& f) {
    f.add("message", message);
    f.add("units", units);
  }
};

/// A column or a channel, and what is wrong with it.
struct UnitsProblem {
  std::string name;
  std::string what;
};

/// None if there are no problems.
std::optional<HeldBack> holdBack(std::span<const UnitsProblem> problems, bool areColumns, std::string_view cure,
                                 bool isDisputed);

/// For the organiser.
std::string explainHeldBack(const OddUnits& units, bool isSecure);

}  // namespace hg::sites
