// Reads a JSON object of options strictly: a wrong value, a missing one and an unknown name are all errors.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/range.h"
#include "base/result.h"
#include "base/suggest.h"

namespace hg {

/// Read every option, then call finish(). Until it has succeeded, a value may be a stand-in for a bad one.
/// An option with no fallback is required.
class Options {
 public:
  /// `place` opens each message, and `code` is the code of each error. `object` must outlive the reader.
  Options(const Json& object, std::string place, std::string_view code);

  /// Whether an option is given. Like every read, it makes the name a known one.
  bool has(std::string_view name);
  /// An option as it is, or null.
  const Json& raw(std::string_view name);
  double number(std::string_view name, Range range, std::optional<double> fallback = {});
  int integer(std::string_view name, int min, int max, std::optional<int> fallback = {});
  /// A required list of 1 to `maxCount` numbers.
  std::vector<double> numbers(std::string_view name, Range range, int maxCount);
  bool flag(std::string_view name, bool fallback);
  std::string text(std::string_view name, int maxBytes, std::string fallback);

  /// The position among `names` of a required option. It fails at once, since it may decide what else is read.
  Result<int> choice(std::string_view name, const std::vector<std::string>& names);
  /// The row of a table whose `name` a required option gives.
  template <class Table>
  Result<const typename Table::value_type*> row(std::string_view name, const Table& table) {
    std::vector<std::string> names;
    names.reserve(table.size());
    for (const auto& entry : table) names.emplace_back(entry.name);
    return &table[HG_TRY(choice(name, names))];
  }

  /// Notes that an option is not what it must be.
  void expect(std::string_view name, std::string_view expectation);
  /// The first problem. An unknown name comes before the rest, since a misspelling explains a missing option.
  Result<> finish() const;

  const std::string& place() const { return place_; }
  void setPlace(std::string place) { place_ = std::move(place); }
  /// An error at this reader's place.
  template <class... Parts>
  [[gnu::always_inline]] std::unexpected<Error> refuse(const Parts&... parts) const {
    return fail(code_, place_, ": ", parts...);
  }

 private:
  Result<> checkIsObject() const;

  const Json* object_;
  std::string place_;
  std::string code_;
  std::vector<std::string> known_;
  std::string problem_;
};

}  // namespace hg
