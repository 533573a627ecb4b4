// Settles the columns, categories and classes of a federation by vote. The order of the sites makes no difference.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "data/pipeline/declared.h"
#include "data/warning.h"

namespace hg::sites {

constexpr int kMostLevels = 256;
constexpr int kMostLabels = data::kMostDeclaredLabels;

/// Spellings of one name share a key.
struct SpelledName {
  std::string key;
  std::string text;
};

struct SiteColumn {
  SpelledName name;
  data::DeclaredType type = data::DeclaredType::number;
  std::vector<SpelledName> levels;
  /// That of a number, where its cells have one.
  std::optional<std::string> unit = {};
};

/// What one site says of its data. No list holds a key twice.
struct SiteAccount {
  /// What must match for two sites to be comparable at all, such as the size of an example.
  SpelledName form;
  /// None if its answers are amounts.
  std::optional<std::vector<SpelledName>> labels;
  std::vector<SiteColumn> columns;
};

struct Agreed {
  SiteAccount account;
  std::vector<DataWarning> warnings;
};

/// The commonest unit of a column, if at least half the sites write one. Those that write none are taken to use it, so
/// a few must not speak for them.
std::optional<std::string> agreeUnit(std::span<const std::optional<std::string>> written);

/// A site that is unlike most is outvoted, and a warning says so. A column is kept if at least half the sites have it.
/// Classes are pooled, and so are the categories that several sites have.
/// Fails with `invalidData` for more classes than a model may have.
/// A column of numbers or dates also needs `fewestSummed` sites, so that its statistics are a sum over that many.
Result<Agreed> agree(std::vector<SiteAccount> sites, int fewestSummed);

}  // namespace hg::sites
