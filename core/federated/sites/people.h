// Counts the people who have each category, so that six visits of one patient do not make a rare job look common.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"

namespace hg::sites {

/// The people among some rows of a table. Where no identifier repeats, each row is one.
class Census {
 public:
  /// The rows must outlive it.
  Census(std::span<const data::Column* const> identifiers, std::span<const int> rows);

  /// The categories of a column that enough people have for their names to be sent.
  std::vector<std::string> commonCategories(const data::Column& column) const;
  /// For each class, the people who have it. One person's device could name no class in that way, so a site of few
  /// people counts its rows.
  std::vector<int> classHolders(const data::Column& target) const;

 private:
  /// The rows by one identifier, with those of each person together.
  struct Register {
    std::vector<int> rows;
    /// Whose each of those is.
    std::vector<int> owners;
    int people = 0;
  };

  static Register registerOf(const data::Column& identifier, std::span<const int> rows);
  /// For each level, the fewest people who have it by any identifier of so many people.
  std::vector<int> holders(const data::Column& column, int fewestPeople) const;

  std::span<const int> rows_;
  /// That of the most people is first.
  std::vector<Register> registers_;
};

}  // namespace hg::sites
