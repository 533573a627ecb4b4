// Names of columns and labels of categories, which match whatever their case and spacing, and how messages cite them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/result.h"

namespace hg::data {

/// The text with its full-width letters, digits and signs in ASCII.
std::string halfWidth(std::string_view text);

/// A label with its spacing and accents in one form, and 1.0 as 1.
std::string tidyLabel(std::string_view text);
/// Equal for two spellings of one label: tidy, of half width and in lower case.
std::string foldLabel(std::string_view text);
/// Equal for two spellings of one column's name. Spaces, hyphens and underscores do not count.
std::string foldName(std::string_view name);

/// A search among texts: for the exact one, or else for the only one that is the same once folded.
class Finder {
 public:
  using Fold = std::string (*)(std::string_view);

  Finder(std::span<const std::string> texts, Fold fold);
  std::optional<int> operator()(std::string_view text) const;

 private:
  Fold fold_;
  std::unordered_map<std::string, int> exact_;
  /// -1 where several fold alike.
  std::unordered_map<std::string, int> folded_;
};

inline Finder nameFinder(std::span<const std::string> names) { return {names, foldName}; }
inline Finder labelFinder(std::span<const std::string> labels) { return {labels, foldLabel}; }

/// The positions of the labels in order: numbers by their value, then the rest by code point, so that no locale counts.
std::vector<int> labelOrder(std::span<const std::string> labels);

/// "1 row", "12,000 rows".
std::string rowsText(int64_t count);
/// The first twenty in quotes, and how many more there are.
std::string listNames(std::span<const std::string> names);
/// The error of an option that names a column which the table lacks.
std::unexpected<Error> unknownColumn(std::string_view name, std::span<const std::string> names,
                                     std::string_view option);

}  // namespace hg::data
