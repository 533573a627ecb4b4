// All that a site knows of its data that could be sent, or that it judges its own units by. The host keeps it between
// commands, and whatever leaves the device before training is made from it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/typed_array.h"
#include "data/pipeline/transform.h"
#include "federated/sites/messages.h"

namespace hg::sites {

/// Of one measure's training values.
struct Figures {
  /// Of those that are not wild.
  double count = 0;
  double mean = 0;
  double deviation = 0;
  /// 1 if some of those are negative.
  double negative = 0;
  /// It is empty for a measure that has no unit, such as a date.
  Sketch sketch = {};
  /// Only under privacy. They are of all the values, since to find the wild ones lets one row move others.
  BoundedSums bounded = {};

  bool maySend() const { return count >= kFewestForFigure; }
};

/// As data::statisticsOf. A few values show no tail to judge by, so among them a lone giant is wild too: it would spoil
/// the scaling of all the sites, or get this one held back.
data::NumberStatistics siteStatisticsOf(std::span<const double> values);

/// `sample` has some or all of the values that the statistics are of, and none for a measure that has no unit.
Figures figuresOf(const data::NumberStatistics& statistics, std::span<const double> sample);

struct MeasureName {
  std::string key;
  std::string name;
  bool isAnswer = false;
  /// As its cells write it, if the description says so.
  std::optional<std::string> unit = {};

  void declare(Fields& f) {
    f.requireAll();
    f.add("key", key);
    f.add("name", name);
    f.add("isAnswer", isAnswer);
    f.add("unit", unit);
  }
};

struct SiteSummary {
  /// How many examples there are to train on, and to score on.
  int train = 0;
  int test = 0;
  /// All that could be described. The task decides what is.
  Description description;
  std::vector<MeasureName> measures;
  TypedArray<Figures, double> figures;

  void declare(Fields& f) {
    f.title("SiteSummary", "What a site knows of its data. It stays on the device.");
    f.requireAll();
    f.add("train", train);
    f.add("test", test);
    f.add("description", description);
    f.add("measures", measures);
    f.add("figures", figures);
  }
};

/// The names of the classes that may be sent. `holders` counts the people or the examples of each.
/// Fails with `invalidData` if there are too many to be classes, since those may be ids or amounts.
Result<Labels> nameClasses(std::span<const std::string> names, std::span<const int> holders, int examples,
                           std::string_view subject, std::vector<DataWarning>& warnings);

/// Those that can be sent as names, each once, in an order that tells nothing of the rows.
std::vector<std::string> listed(std::span<const std::string> names);

}  // namespace hg::sites
