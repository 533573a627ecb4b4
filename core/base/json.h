// JSON as a plain value. Only json.cpp sees the parsing library, which keeps builds quick and the module small.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace hg {

class Json {
 public:
  enum class Kind : uint8_t { null, boolean, number, string, array, object };
  static constexpr int kMaxDepth = 64;

  Json();
  Json(bool value);
  Json(double value);
  template <std::integral T>
  Json(T value) : Json(static_cast<double>(value)) {}
  Json(const char* value);
  Json(std::string_view value);
  Json(const std::string& value);
  template <class T>
  Json(const std::vector<T>& items) : Json(array()) {
    for (const T& item : items) push(Json(item));
  }
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  static Json array();
  static Json object(std::initializer_list<std::pair<std::string_view, Json>> members = {});

  /// Fails with `invalidJson` on bad syntax, a repeated key, nesting deeper than kMaxDepth, or too many values.
  static Result<Json> parse(std::string_view text, int maxValues = INT32_MAX);
  /// Compact text. A number that is not finite becomes null.
  std::string dump() const;

  Kind kind() const { return kind_; }
  bool isNull() const { return kind_ == Kind::null; }
  bool isBoolean() const { return kind_ == Kind::boolean; }
  bool isNumber() const { return kind_ == Kind::number; }
  bool isString() const { return kind_ == Kind::string; }
  bool isArray() const { return kind_ == Kind::array; }
  bool isObject() const { return kind_ == Kind::object; }

  // A value of another kind reads as false, zero or empty.
  bool boolean() const { return isBoolean() && number_ != 0; }
  double number() const { return isNumber() ? number_ : 0; }
  /// The number, truncated and saturated.
  int integer() const;
  const std::string& string() const { return string_; }
  /// An array's items, or an object's values in the order of keys().
  const std::vector<Json>& items() const { return items_; }
  const std::vector<std::string>& keys() const { return keys_; }
  /// An object's member, or null.
  const Json& operator[](std::string_view key) const;

  void push(Json item);
  /// Adds or replaces an object's member.
  void set(std::string_view key, Json value);
  /// Adds a member whose key the object is known to lack, without searching for it.
  void append(std::string_view key, Json value);

 private:
  friend class JsonReader;

  Kind kind_ = Kind::null;
  double number_ = 0;
  std::string string_;
  std::vector<std::string> keys_;
  std::vector<Json> items_;
};

}  // namespace hg
