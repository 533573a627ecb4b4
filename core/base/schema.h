// A plain struct declares its fields once. That declaration reads JSON strictly, writes JSON, and describes itself.
//
//   struct Dense {
//     int units = 1;
//     bool bias = true;
//     void declare(Fields& f) {
//       f.add("units", units).range(1, kMaxUnits).required().help("The size of the output.");
//       f.add("bias", bias).help("Whether to add a bias.");
//     }
//   };
//   const Dense dense = HG_TRY(readAs<Dense>(json, {"layer 2", "invalidSpec"}));
//
// A member's C++ type says what it takes, and its value before reading is its default:
//
//   bool, integers, floats      true or false; a number, within range() and within 2^53 if it is whole
//   std::string, enums          text; one of the names of oneOf(), which an enum or an integer holds by position
//   Json                        anything
//   std::optional<T>            a T that may be left out
//   std::vector, std::array     a list; range() and oneOf() apply to its items
//   ByName<T>                   an object with any keys, in their order
//   a struct with declare()     an object; an optional `Result<> check(const Place&)` runs once it has been read
//                               A free `void declareFields(Fields&, T&)` in the struct's namespace does as well.
//   a struct with kTypeScript   whatever its `Result<> read(const Json&, std::string_view name, const Place&)` takes
//                               and its `Json write() const` gives
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/range.h"
#include "base/result.h"
#include "base/schema_types.h"
#include "base/suggest.h"

namespace hg {

/// Where some input stands: the words that open each message about it, and the code of each error.
struct Place {
  std::string text;
  std::string code;

  template <class... Parts>
  [[gnu::always_inline]] std::unexpected<Error> refuse(const Parts&... parts) const {
    return fail(code, text, ": ", parts...);
  }
  /// "`name` must be `expectation`, but got `value`".
  std::unexpected<Error> mustBe(std::string_view name, std::string_view expectation, const Json& value) const;
};

namespace schema {

/// The names in a table, whose rows are names or have one.
template <class Table>
std::vector<std::string> namesOf(const Table& table) {
  std::vector<std::string> names;
  for (const auto& row : table) {
    if constexpr (requires { row.name; }) {
      names.emplace_back(row.name);
    } else if constexpr (requires { row->name; }) {
      names.emplace_back(row->name);
    } else {
      names.emplace_back(row);
    }
  }
  return names;
}

/// What a declaration says of one member.
struct Member {
  const char* name = nullptr;
  void* value = nullptr;
  const Type* type = nullptr;
  std::optional<Range> range = {};
  std::vector<std::string> choices = {};
  int minLength = 0;
  int maxLength = INT32_MAX;
  std::optional<Json> fallback = {};
  bool isRequired = false;
  bool isNullable = false;
  bool mayBeNonFinite = false;
  /// Only the describing program fills these in.
  const char* help = nullptr;
  const char* typeScript = nullptr;
  const char* hint = nullptr;
};

}  // namespace schema

/// Adds rules to the field that was just declared.
class Field {
 public:
  explicit Field(schema::Member& member) : member_(&member) {}

  /// From `min` to `max`, both included.
  Field range(double min, double max = Range::kUnbounded) const;
  Field range(const Range& range) const;
  Field oneOf(std::initializer_list<const char*> names) const;
  template <class Table>
  Field oneOf(const Table& table) const {
    member_->choices = schema::namesOf(table);
    return *this;
  }
  /// The items of a list or a map, or else the bytes of a text.
  Field length(int min, int max = INT32_MAX) const;
  Field required() const;
  /// Reads this where the field is left out. It is for a default that depends on a tag.
  Field byDefault(const Json& value) const;
  /// null reads as if the field were left out, and an empty optional is written as null.
  Field nullable() const;
  /// Carries NaN and the infinities, as the texts "NaN", "Infinity" and "-Infinity".
  Field nonFinite() const;

  /// A sentence or two of Markdown, for the TypeScript type and the reference.
  [[gnu::always_inline]] Field help(const char* text) const { return note(member_->help, text); }
  /// The TypeScript type, where it is not the one that follows from the member's.
  [[gnu::always_inline]] Field typeScript(const char* type) const { return note(member_->typeScript, type); }
  /// A JSON object that is passed on to generated tables, such as the name of a flag.
  [[gnu::always_inline]] Field hint(const char* json) const { return note(member_->hint, json); }

 private:
  [[gnu::always_inline]] Field note(const char*& slot, const char* text) const {
    if (schema::kDescribing) slot = text;
    return *this;
  }

  schema::Member* member_;
};

/// How the key that picks a kind of object may be given.
enum class Tag : uint8_t {
  required,
  /// Left out, it keeps its member's value.
  optional,
  /// Required, but the name alone may stand for the object, as "mse" does for { type: "mse" }.
  shorthand
};

/// What declare() is given. A struct takes in another's fields by calling that one's declare().
class Fields {
 public:
  template <class T>
  [[gnu::always_inline]] Field add(const char* name, T& member) {
    return add(name, &member, &schema::kTypeOf<T>);
  }
  /// A field that TypeScript acts on, such as a callback. Its name is known, and its value is passed over.
  [[gnu::always_inline]] Field host(const char* name, const char* typeScript) {
    return add(name, nullptr, &schema::kHostType).typeScript(typeScript);
  }

  /// The key that picks a kind of object, such as "type". Unlike other fields it is read at once, so the rest of
  /// declare() may depend on it. `member` is a position in `table` (an integer or an enum), or a pointer to its row.
  template <class T, class Table>
  void tag(const char* name, T& member, const Table& table, Tag rule = Tag::required) {
    if constexpr (!std::is_pointer_v<T>) {
      member = static_cast<T>(pick(name, static_cast<int>(member), schema::namesOf(table), rule));
    } else if constexpr (std::is_pointer_v<typename Table::value_type>) {
      int position = 0;
      for (int row = 0; row < static_cast<int>(table.size()); ++row) position = table[row] == member ? row : position;
      member = table[pick(name, position, schema::namesOf(table), rule)];
    } else {
      const int position = member == nullptr ? 0 : static_cast<int>(member - table.data());
      member = &table[pick(name, position, schema::namesOf(table), rule)];
    }
  }
  /// The same for structs that each have a `kName` and a declare(). It goes on to declare the one that is picked.
  template <class... Kinds>
  void tag(const char* name, std::variant<Kinds...>& member, Tag rule = Tag::required) {
    const int picked = pick(name, static_cast<int>(member.index()), {std::string(Kinds::kName)...}, rule);
    int position = 0;
    ((position++ == picked ? holding<Kinds>(member).declare(*this) : void()), ...);
  }

  /// Makes every field required, but for std::optional and host fields, and those with byDefault().
  void requireAll() { requiresAll = true; }
  /// Gathers the keys that are not declared in an object, where they would be errors.
  void rest(Json& object) { others = &object; }
  /// Opens messages with these words. By default a nested object is placed as "outer: key". A tag adds " (its value)".
  void placeAt(const char* text) { place.text = text; }
  /// The name of the TypeScript type, and what it is for. After a tag it names that one kind. The first call counts.
  [[gnu::always_inline]] void title(const char* name, const char* help = nullptr, const char* hint = nullptr) {
    if (schema::kDescribing && !titles[tagName != nullptr]) titles[tagName != nullptr] = {name, help, hint};
  }

  // What follows is for the code that reads, writes and describes.

  struct Title {
    const char* name;
    const char* help;
    const char* hint;
  };

  /// What is being read, if anything.
  const Json* input = nullptr;
  Place place = {};
  std::vector<schema::Member> members = {};
  Json* others = nullptr;
  bool requiresAll = false;
  const char* tagName = nullptr;
  std::vector<std::string> tagChoices = {};
  Tag tagRule = Tag::required;
  /// The position that the tag picked. The describing program sets it beforehand.
  int picked = -1;
  Result<> tagOutcome = {};
  /// Of the whole, and of the kind that was picked.
  std::array<std::optional<Title>, 2> titles = {};

  bool isRequired(const schema::Member& member) const;

 private:
  Field add(const char* name, void* value, const schema::Type* type);
  int pick(const char* name, int current, std::vector<std::string> choices, Tag rule);
  Result<> readTag();

  template <class Kind, class Variant>
  static Kind& holding(Variant& variant) {
    Kind* held = std::get_if<Kind>(&variant);
    return held != nullptr ? *held : variant.template emplace<Kind>();
  }
};

namespace schema {

Result<> read(const Json& json, void* value, const Type& type, const Place& place);
Json write(const void* value, const Type& type);
/// Whether a value is one that a member's rules allow. Objects with declared fields are not looked into.
bool fits(const Json& json, const Type& type, const Member& member);
/// The numbers that a member takes: its own range, within what its C++ type holds.
Range rangeOf(const NumberType& type, const Member& member);
/// The rules of the items of a list or a map.
Member itemRules(Member member);
/// A member's value as JSON.
Json write(const Member& member);

}  // namespace schema

/// Reads over the defaults that `value` holds. An unknown key is reported before any other problem of its object, since
/// a misspelling explains a missing field.
template <class T>
Result<> readJson(const Json& json, T& value, const Place& place) {
  return schema::read(json, &value, schema::kTypeOf<T>, place);
}

template <class T>
Result<T> readAs(const Json& json, const Place& place) {
  T value{};
  HG_TRY(readJson(json, value, place));
  return value;
}

/// Leaves out empty optionals, and fields whose default stands for "not given" by lying outside their own rules.
template <class T>
Json writeJson(const T& value) {
  return schema::write(&value, schema::kTypeOf<T>);
}

}  // namespace hg
