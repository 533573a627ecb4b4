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

}  // namespace hg::data
