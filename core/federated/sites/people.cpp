#include "federated/sites/people.h"

#include <algorithm>
#include <numeric>

#include "data/split/groups.h"
#include "federated/sites/agreement.h"
#include "federated/sites/summary.h"

namespace hg::sites {

Census::Register Census::registerOf(const data::Column& identifier, std::span<const int> rows) {
  data::People people = data::peopleIn({.codes = identifier.codes, .levels = identifier.levels});
  // A row with no identifier is a person of its own.
  for (int& code : people.codes) code = code < 0 ? people.count++ : code;
  std::vector<int> starts(people.count + 1);
  for (const int row : rows) ++starts[people.codes[row] + 1];
  Register sorted{std::vector<int>(rows.size()), std::vector<int>(rows.size()),
                  sizeOf(starts) - static_cast<int>(std::ranges::count(starts, 0))};
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const int row : rows) {
    const int place = starts[people.codes[row]]++;
    sorted.rows[place] = row;
    sorted.owners[place] = people.codes[row];
  }
  return sorted;
}

Census::Census(std::span<const data::Column* const> identifiers, std::span<const int> rows) : rows_(rows) {
  for (const data::Column* identifier : identifiers) {
    Register own = registerOf(*identifier, rows);
    if (own.people == sizeOf(rows)) continue;
    const auto isSmaller = [&](const Register& other) { return other.people < own.people; };
    registers_.insert(std::ranges::find_if(registers_, isSmaller), std::move(own));
  }
  // An identifier with few values is rather of doctors or wards, and counts only if there is no better one.
  while (registers_.size() > 1 && registers_.back().people < kFewestPeople) registers_.pop_back();
}

std::vector<int> Census::holders(const data::Column& column, int fewestPeople) const {
  std::vector<int> fewest(column.levels.size());
  for (const int row : rows_) {
    if (column.codes[row] >= 0) ++fewest[column.codes[row]];
  }
  for (const auto& [rows, owners, people] : registers_) {
    if (people < fewestPeople) continue;
    std::vector<int> counts(fewest.size());
    std::vector<int> lastOwner(fewest.size(), -1);
    for (size_t i = 0; i < rows.size(); ++i) {
      const int code = column.codes[rows[i]];
      if (code >= 0 && std::exchange(lastOwner[code], owners[i]) != owners[i]) ++counts[code];
    }
    for (size_t code = 0; code < fewest.size(); ++code) fewest[code] = std::min(fewest[code], counts[code]);
  }
  return fewest;
}

std::vector<std::string> Census::commonCategories(const data::Column& column) const {
  const std::vector<int> counts = holders(column, 0);
  const int people = registers_.empty() ? sizeOf(rows_) : registers_.back().people;
  const int fewest = std::max(kFewestForCategory, ceilDiv(people * kLeastCategoryPercent, 100));
  std::vector<int> codes = data::allRows(sizeOf(counts));
  std::erase_if(codes, [&](int code) { return counts[code] < fewest; });
  std::ranges::stable_sort(codes, {}, [&](int code) { return -counts[code]; });
  codes.resize(std::min(sizeOf(codes), kMostLevels));
  return listed(data::take(column.levels, codes));
}

std::vector<int> Census::classHolders(const data::Column& target) const { return holders(target, kFewestPeople); }

}  // namespace hg::sites
