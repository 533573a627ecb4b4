// Settles the columns, categories and classes of a federation by vote. The order of the sites makes no difference.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/warning.h"

namespace hg::agreement {

constexpr int kMostLevels = 256;
constexpr int kMostLabels = 1024;

/// Spellings of one name share a key. The host makes it, since it has Unicode's tables.
struct SpelledName {
  std::string key;
  std::string text;
  bool isNumber = false;

  void declare(Fields& f) {
    f.requireAll();
    f.add("key", key);
    f.add("text", text);
    f.add("isNumber", isNumber);
  }
};

struct SiteColumn {
  SpelledName name;
  /// "number", "date" or "category".
  std::string type;
  std::vector<SpelledName> levels;

  void declare(Fields& f) {
    f.requireAll();
    f.add("name", name);
    f.add("type", type).oneOf({"number", "date", "category"});
    f.add("levels", levels);
  }
};

/// What one site says of its data. No list holds a key twice.
struct SiteAccount {
  /// What must match for two sites to be comparable at all, such as the size of an example.
  SpelledName form;
  /// None if its answers are amounts.
  std::optional<std::vector<SpelledName>> labels;
  std::vector<SiteColumn> columns;

  void declare(Fields& f) {
    f.requireAll();
    f.add("form", form);
    f.add("labels", labels);
    f.add("columns", columns);
  }
};

struct Agreed {
  SiteAccount account;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    account.declare(f);
    f.add("warnings", warnings);
  }
};

/// A site that is unlike most is outvoted, and a warning says so. A column is kept if at least half the sites have it.
/// Classes are pooled, and so are the categories that several sites have.
/// Fails with `invalidData` for more classes than a model may have.
/// A column of numbers or dates also needs `fewestSummed` sites, so that its statistics are a sum over that many.
Result<Agreed> agree(std::vector<SiteAccount> sites, int fewestSummed);

}  // namespace hg::agreement
