// What can be said of data without looking at it: columns, classes and ranges. Private training and federations start
// from this. It needs no Dataset, so that a page can check a federation's task before it has fetched the pipeline.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"

namespace hg::data {

constexpr int kMostDeclaredColumns = 2000;
constexpr int kMostDeclaredLabels = 1024;
constexpr int kLongestName = 200;

/// Whether the text is not blank, and has at most kLongestName letters as JavaScript counts them.
bool isName(std::string_view text);
/// Fails if two of the names are the same once folded.
Result<> checkDistinct(std::span<const std::string> names, std::string (*fold)(std::string_view), const Place& place);

/// The least and the most that is plausible for a number.
struct DeclaredRange {
  static constexpr const char* kTypeScript = "[number, number]";

  double least = 0;
  double most = 0;

  double middle() const { return (least / 2) + (most / 2); }
  double half() const { return (most / 2) - (least / 2); }

  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const;
};

/// The same for dates, which are written as in ISO 8601. A time with no zone is in UTC, as it is in a table.
struct DeclaredDates {
  static constexpr const char* kTypeScript = "[string, string]";

  DeclaredRange milliseconds;
  Json written;

  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const { return written; }
};

/// The names of categories, tidy and distinct. People write numbered ones, and true and false, without quotes.
struct DeclaredLevels {
  static constexpr const char* kTypeScript = "string[]";

  std::vector<std::string> names;

  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const { return names; }
};

/// The names of classes, or how many there are if they are numbered from 0.
struct DeclaredLabels : DeclaredLevels {
  static constexpr const char* kTypeScript = "readonly string[] | number";

  Result<> read(const Json& json, std::string_view name, const Place& place);
};

enum class DeclaredType : uint8_t { number, date, category };
constexpr std::array kDeclaredTypes{"number", "date", "category"};
inline const char* nameOf(DeclaredType type) { return kDeclaredTypes[static_cast<int>(type)]; }

struct DeclaredColumn {
  std::string name;
  DeclaredType type = DeclaredType::number;
  /// It has at most the one of these that suits its type.
  std::optional<DeclaredRange> numbers = {};
  std::optional<DeclaredDates> dates = {};
  std::optional<DeclaredLevels> levels = {};

  bool isCategory() const { return type == DeclaredType::category; }
  /// A date's is in milliseconds.
  std::optional<DeclaredRange> range() const { return dates ? dates->milliseconds : numbers; }
  /// Whether it has its range or levels.
  bool isWhole() const { return numbers || dates || levels; }

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// Reads a list of columns with distinct names. With `isComplete`, each must have its range or levels.
Result<std::vector<DeclaredColumn>> readColumns(const Json& json, const Place& place, bool isComplete);

struct DeclaredParts {
  DeclaredColumn target;
  std::vector<DeclaredColumn> inputs;
};

/// Parts the target from the inputs, and leaves out the `unused` columns. `areClasses` is what the option task says.
Result<DeclaredParts> partColumns(std::span<const DeclaredColumn> columns, std::string_view target,
                                  std::optional<bool> areClasses, std::span<const std::string> unused,
                                  const Place& place);

/// The options of `fit` for any declared data. Noise counts for less in a large batch, and nothing stops early, since
/// that would look at the examples.
Json declaredFit(double learningRate);

}  // namespace hg::data
