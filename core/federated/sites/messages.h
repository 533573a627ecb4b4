// What the sites and the coordinator tell each other of data, and the checks of each message as it arrives.
// docs/federation-protocol.md has their order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/warning.h"
#include "federated/sites/task_data.h"
#include "federated/sites/units.h"

namespace hg::sites {

struct ColumnName {
  std::string name;
  data::DeclaredType type = data::DeclaredType::number;
  std::optional<std::string> unit = {};

  void declare(Fields& f);
};

struct CategoryNames {
  std::string column;
  std::vector<std::string> names;

  void declare(Fields& f);
};

/// One example of arrays.
struct ExampleForm {
  Shape shape;
  bool pixels = false;
  /// The numbers in an answer.
  int outputs = 1;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// The first exchange: all the names that a site sends.
struct Description {
  std::optional<std::vector<ColumnName>> columnNames;
  std::optional<std::vector<CategoryNames>> categoryNames;
  std::optional<Labels> classNames;
  std::optional<ExampleForm> shape;

  void declare(Fields& f);
};

/// Fails with `invalidMessage`, also for a part that the task does not ask for.
Result<Description> readDescription(const DataTask& task, std::string_view json);

/// The sum of the sites' votes on the measure with this key.
struct MeasureVotes {
  static constexpr const char* kTypeScript = "[key: string, tally: object]";

  std::string key;
  VoteCounts tally;

  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const;
};
using Votes = std::vector<MeasureVotes>;

/// The unit that the sites give the measure with this key in.
struct MeasureUnit {
  std::string key;
  std::string unit;

  void declare(Fields& f);
};
using Units = std::vector<MeasureUnit>;

/// The units that the votes were cast in.
Units unitsIn(std::span<const MeasureVotes> votes);
/// That of one measure.
std::optional<std::string> unitOf(std::span<const MeasureUnit> units, std::string_view key);

/// A site refuses an outline of a later version than it knows, so each has the earliest that can say what it must.
constexpr int kOutlineWithVotes = 2;
/// It has units, and asks whether an answer is ever negative.
constexpr int kOutlineWithSigns = 3;

/// What the descriptions come to. It also serves as the request for a site's ballots or statistics.
struct Outline {
  int version = 1;
  std::optional<Labels> labels = {};
  std::optional<std::vector<data::DeclaredColumn>> columns = {};
  std::optional<ExampleForm> shape = {};
  std::optional<Units> units = {};
  std::optional<std::vector<std::string>> ballot = {};
  std::optional<Votes> votes = {};
  std::optional<std::vector<std::string>> withheld = {};
  std::vector<DataWarning> warnings = {};

  void declare(Fields& f);
};

/// Fails with `invalidMessage`, or with `unsupportedVersion`.
Result<Outline> readOutline(const DataTask& task, const Json& json);

struct TrainingPlan {
  int version = 1;
  Json spec;
  Json fit;
  std::optional<Labels> labels = {};
  std::optional<Json> preprocessing = {};
  std::optional<Votes> votes = {};
  std::vector<DataWarning> warnings = {};

  void declare(Fields& f);
};

/// Fails as `readOutline` does. The spec, the options of `fit` and the preprocessing are left to their own readers.
Result<TrainingPlan> readPlan(const DataTask& task, const Json& json);

/// A list that a message may leave out.
template <class Item>
std::span<const Item> listOf(const std::optional<std::vector<Item>>& list) {
  return list ? std::span<const Item>(*list) : std::span<const Item>();
}

}  // namespace hg::sites
