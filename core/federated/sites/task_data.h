// What a federation's task asks of each site's data, and what follows from that alone.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/shape.h"
#include "data/pipeline/declared.h"

namespace hg::sites {

/// The people who must have a category, or a class, for its name to be sent.
constexpr int kFewestForCategory = 5;
constexpr int kFewestForClass = 3;
/// The percentage of a site's people who must have a category too.
constexpr int kLeastCategoryPercent = 1;
/// The rows that a figure must come from.
constexpr int kFewestForFigure = 5;
/// A site with fewer people counts the examples of a class.
constexpr int kFewestPeople = 10;
/// A secure sum is over so many sites or more.
constexpr int kFewestSummed = 3;

using Labels = std::vector<std::string>;

/// Whether one example may have this shape.
bool isExampleShape(const Shape& shape);

enum class Kind : uint8_t { table, arrays, photos, tensors };
constexpr std::array kKinds{"table", "arrays", "photos", "tensors"};
inline const char* nameOf(Kind kind) { return kKinds[static_cast<int>(kind)]; }

struct TaskData {
  enum class Answers : uint8_t { classification, regression };
  enum class Scaling : uint8_t { pooled, declared };

  Kind kind = Kind::table;
  std::optional<double> test;
  // Of tables and arrays.
  std::optional<Answers> task;
  std::optional<Scaling> scaling;
  // Of tables. How complete the columns must be depends on the rest of the task, so they are read later.
  std::string target;
  std::vector<std::string> ignore;
  std::optional<std::string> group;
  std::optional<Json> columns;
  // Of arrays and photos.
  std::optional<data::DeclaredLabels> labels;
  // Of arrays.
  std::optional<data::DeclaredRange> range;
  std::optional<data::DeclaredRange> targetRange;
  std::optional<Shape> shape;
  // Of photos.
  std::optional<std::string> backbone;
  std::optional<int> size;
  std::optional<std::string> fit;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// The part of a task that bears on data. Reading one checks it, and fails with `invalidOption`.
struct DataTask {
  static constexpr const char* kTypeScript = "{ data: unknown }";

  TaskData data;
  /// Null where the task leaves them to the defaults.
  Json spec;
  Json fit;
  bool isSecure = false;
  bool isPrivate = false;
  /// A table's declared columns, less those that are not used.
  std::optional<data::DeclaredParts> columns;
  /// The task's `data` as it was given, but with each declared level as tidy text.
  Json checkedData;

  /// Whether the sites' statistics decide the scaling.
  bool isPooled() const;
  /// Under privacy no figure is exact enough for a vote on units, and declared scaling takes none. There the declared
  /// ranges are the judge.
  bool takesVote() const { return isPooled() && !isPrivate; }
  /// Whether the answers are classes, where the task settles that.
  std::optional<bool> wantsClasses() const;
  /// The classes, where the task names them.
  std::optional<Labels> labels() const;
  /// The number of outputs of the task's spec, where that is plain to see.
  std::optional<int> outputs() const;
  /// That of one example of arrays, from the task's data or else from its spec.
  std::optional<Shape> shape() const;
  /// The names of a table's columns that are no inputs: the target, the group and those that are ignored.
  std::vector<std::string> unusedNames() const;

  Result<> read(const Json& task, std::string_view name, const Place& place);
  Json write() const { return checkedData; }
};

/// It is empty for anything but a list.
Shape shapeOf(const Json& sizes);

}  // namespace hg::sites
