// A small table for each C++ type that a field may have. Reading, writing and describing are ordinary functions over
// these tables, so a new struct adds little to the download beyond its declare().
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/range.h"
#include "base/result.h"

namespace hg {

class Fields;
struct Place;

/// Values by name, in the order in which they were given.
template <class T>
using ByName = std::vector<std::pair<std::string, T>>;

namespace schema {

/// True in the describing program alone. Elsewhere the linker drops what it guards, help text above all.
extern const bool kDescribing;

enum class Form : uint8_t { flag, number, text, json, host, optional, list, map, record, custom };

struct Type {
  Form form;
};

struct NumberType : Type {
  /// What the C++ type can hold.
  Range limits;
  double (*get)(const void* value);
  void (*set)(void* value, double number);
};

/// An optional, a list or a map.
struct ContainerType : Type {
  const Type* item;
  /// The size of a std::array, and zero for all others.
  int fixedSize;
  /// Makes it hold `count` new items.
  void (*reset)(void* container, size_t count);
  /// An item, or null past the end. A map also points `key` at the item's key.
  void* (*at)(void* container, size_t index, std::string** key);
};

struct RecordType : Type {
  /// The describing program may pass null for a new value.
  void (*declare)(void* value, Fields& fields);
  Result<> (*check)(void* value, const Place& place);
};

struct CustomType : Type {
  Result<> (*read)(void* value, const Json& json, std::string_view name, const Place& place);
  Json (*write)(const void* value);
  const char* (*typeScript)();
};

template <class T>
struct Traits;

template <class T>
inline constexpr auto kTypeOf = Traits<T>::type();
inline constexpr Type kHostType{Form::host};

template <>
struct Traits<bool> {
  static constexpr Type type() { return {Form::flag}; }
};

template <>
struct Traits<std::string> {
  static constexpr Type type() { return {Form::text}; }
};

template <>
struct Traits<Json> {
  static constexpr Type type() { return {Form::json}; }
};

template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
struct Traits<T> {
  using Number = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type;

  static constexpr Range limits() {
    const auto most = static_cast<double>(std::numeric_limits<Number>::max());
    if (std::is_floating_point_v<Number>) return {-most, most};
    const double safe = most < Range::kMaxSafeInteger ? most : Range::kMaxSafeInteger;
    return Range::whole(std::is_signed_v<Number> ? -safe : 0, safe);
  }
  static constexpr NumberType type() {
    return {{Form::number},
            limits(),
            [](const void* value) { return static_cast<double>(static_cast<Number>(*static_cast<const T*>(value))); },
            [](void* value, double number) { *static_cast<T*>(value) = static_cast<T>(static_cast<Number>(number)); }};
  }
};

template <class T>
struct Traits<std::optional<T>> {
  static void reset(void* container, size_t count) {
    auto& optional = *static_cast<std::optional<T>*>(container);
    optional.reset();
    if (count > 0) optional.emplace();
  }
  static void* at(void* container, size_t index, std::string** /*key*/) {
    auto& optional = *static_cast<std::optional<T>*>(container);
    return optional && index == 0 ? &*optional : nullptr;
  }
  static constexpr ContainerType type() { return {{Form::optional}, &kTypeOf<T>, 0, reset, at}; }
};

template <class T>
struct Traits<std::vector<T>> {
  static void reset(void* container, size_t count) { *static_cast<std::vector<T>*>(container) = std::vector<T>(count); }
  static void* at(void* container, size_t index, std::string** /*key*/) {
    auto& items = *static_cast<std::vector<T>*>(container);
    return index < items.size() ? &items[index] : nullptr;
  }
  static constexpr ContainerType type() { return {{Form::list}, &kTypeOf<T>, 0, reset, at}; }
};

template <class T, size_t N>
struct Traits<std::array<T, N>> {
  static void reset(void* container, size_t /*count*/) { *static_cast<std::array<T, N>*>(container) = {}; }
  static void* at(void* container, size_t index, std::string** /*key*/) {
    return index < N ? &(*static_cast<std::array<T, N>*>(container))[index] : nullptr;
  }
  static constexpr ContainerType type() { return {{Form::list}, &kTypeOf<T>, N, reset, at}; }
};

template <class T>
struct Traits<ByName<T>> {
  static void reset(void* container, size_t count) { *static_cast<ByName<T>*>(container) = ByName<T>(count); }
  static void* at(void* container, size_t index, std::string** key) {
    auto& items = *static_cast<ByName<T>*>(container);
    if (index >= items.size()) return nullptr;
    *key = &items[index].first;
    return &items[index].second;
  }
  static constexpr ContainerType type() { return {{Form::map}, &kTypeOf<T>, 0, reset, at}; }
};

template <class T>
concept DeclaresItself = requires(T& value, Fields& fields) { value.declare(fields); };

template <class T>
  requires DeclaresItself<T> || requires(T& value, Fields& fields) { declareFields(fields, value); }
struct Traits<T> {
  static void declare(void* value, Fields& fields) {
    if constexpr (std::is_default_constructible_v<T>) {
      if (kDescribing && value == nullptr) value = new T();  // It lasts as long as that program.
    }
    if constexpr (DeclaresItself<T>) {
      static_cast<T*>(value)->declare(fields);
    } else {
      declareFields(fields, *static_cast<T*>(value));
    }
  }
  static constexpr RecordType type() {
    if constexpr (requires(T value, const Place& place) { value.check(place); }) {
      return {{Form::record}, declare, [](void* value, const Place& at) { return static_cast<T*>(value)->check(at); }};
    } else {
      return {{Form::record}, declare, nullptr};
    }
  }
};

template <class T>
  requires requires { T::kTypeScript; }
struct Traits<T> {
  static constexpr CustomType type() {
    return {{Form::custom},
            [](void* value, const Json& json, std::string_view name, const Place& place) {
              return static_cast<T*>(value)->read(json, name, place);
            },
            [](const void* value) { return static_cast<const T*>(value)->write(); },
            []() -> const char* { return kDescribing ? T::kTypeScript : nullptr; }};
  }
};

}  // namespace schema
}  // namespace hg
