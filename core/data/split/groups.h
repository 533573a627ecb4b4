// Joins the columns that say which examples belong together, such as a patient's number and e-mail address.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/split/examples.h"

namespace hg::data {

/// An identifier keeps its spellings, but Ann@example.org is ann@example.org, and (555) 0100 is 555-0100.
struct People {
  /// For each example, a number from 0, or -1 for none.
  std::vector<int> codes;
  int count = 0;
  /// The folded spelling of each, if the column has levels.
  std::vector<std::string> keys;
};

People peopleIn(const SplitColumn& identifier);

/// A column that may make groups: the user's own, or an identifier.
struct GroupColumn {
  const SplitColumn* column = nullptr;
  People people;
  /// The examples whose value an earlier one has.
  int repeats = 0;
  /// Whether each value's examples are in one group.
  bool isKept = false;

  bool isNamed() const { return column->role == SplitColumn::Role::group; }
};

struct Groups {
  /// In the order of the examples' columns.
  std::vector<GroupColumn> columns;
  /// The positions among them of those that are kept, in the order in which they were joined.
  std::vector<int> kept;
  /// For each example, a number from 0. It is empty where each stands alone.
  std::vector<int> numbers;
  /// The same before copies joined one group to another. It is empty where they joined none.
  std::vector<int> unjoined;
  bool keepsCopies = false;
};

/// Examples that share a value in any column are one group, and so are copies, for which `originals` may be empty. The
/// columns are taken in turn, and one is passed over if it would leave nothing to hold out, as the two sides of a table
/// of ratings do. With `Stability::independent` only one column makes groups, or one example could move others.
Groups findGroups(const Examples& examples, std::span<const int> originals, const SplitOptions& options);

}  // namespace hg::data
