// Takes a site's table to its summary: the columns that it offers, the rows that it holds out, and its figures.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/split/splitter.h"
#include "federated/sites/offer.h"
#include "federated/sites/summary.h"

namespace hg::sites {

/// A survey's findings, for any kind of data.
struct Surveyed {
  SiteSummary summary;
  /// The examples to train on, and those to score on.
  TypedArray<int> train;
  TypedArray<int> test;
  data::SplitChoice choice;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    f.title("Surveyed", "What a site finds in its data.");
    f.add("summary", summary);
    f.add("train", train);
    f.add("test", test);
    choice.declare(f);
    f.add("warnings", warnings);
  }
};

/// Under privacy no row may move another, as it could by making a column an identifier, or by being a near copy.
inline data::Stability stabilityFor(const DataTask& task) {
  return task.isPrivate ? data::Stability::independent : data::Stability::stable;
}

class TableSurvey {
 public:
  TableSurvey() = default;
  /// Its splitter has views of its members.
  TableSurvey(const TableSurvey&) = delete;
  TableSurvey& operator=(const TableSurvey&) = delete;

  /// The table must outlive the survey, and its target becomes a category if that holds classes. `ignore` names the
  /// site's own columns to keep out. Gives the positions of the offered columns, with the target last.
  Result<std::vector<int>> start(const DataTask& task, data::Dataset& table, std::span<const std::string> ignore);
  /// Does a slice of the search for copies, and says whether any is left.
  bool advance() { return splitter_->advance(); }
  /// Holds `share` of the rows out. Of the reader's warnings it keeps those that bear on the federation.
  Result<Surveyed> finish(double share, std::vector<DataWarning> reading);

 private:
  const data::Column& column(int position) const { return table_->columns[position]; }
  /// The inputs, and then the target.
  std::vector<int> offered() const;
  Result<> chooseRows();
  data::Examples examples() const;
  Result<Description> describe();
  void measure(std::span<const int> train, SiteSummary& summary);
  std::vector<DataWarning> toldOf(std::vector<DataWarning> reading, std::span<const DataWarning> splitting) const;

  DataTask task_;
  data::Dataset* table_ = nullptr;
  Offer offer_;
  /// Those that have an answer which the task allows.
  std::vector<int> rows_;
  std::optional<data::Splitter> splitter_;
  std::vector<DataWarning> warnings_;
};

}  // namespace hg::sites
