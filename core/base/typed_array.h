// Arrays that cross between the host and the core as bytes. In JSON each is only its type, address and length, so
// these are for the requests and replies of commands, and never for a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/schema.h"

namespace hg {
namespace typed_array {

/// The one key of an object that stands for what JSON cannot hold. src/base/core/marshal.ts is the other side.
inline constexpr std::string_view kMarker = "$wasm";

/// JavaScript's array of each element, and the type of one that has a buffer of its own.
struct Names {
  const char* array;
  const char* owned;
};

template <class Element>
inline constexpr Names kNames = {};
template <>
inline constexpr Names kNames<uint8_t> = {"Uint8Array", "Uint8Array<ArrayBuffer>"};
template <>
inline constexpr Names kNames<int32_t> = {"Int32Array", "Int32Array<ArrayBuffer>"};
template <>
inline constexpr Names kNames<uint32_t> = {"Uint32Array", "Uint32Array<ArrayBuffer>"};
template <>
inline constexpr Names kNames<uint64_t> = {"BigUint64Array", "BigUint64Array<ArrayBuffer>"};
template <>
inline constexpr Names kNames<float> = {"Float32Array", "Float32Array<ArrayBuffer>"};
template <>
inline constexpr Names kNames<double> = {"Float64Array", "Float64Array<ArrayBuffer>"};

/// Takes an array of `type`, or of any type if that is null, whose bytes are a whole number of items.
Result<std::span<const std::byte>> read(const Json& json, std::string_view name, const Place& place, const char* type,
                                        size_t itemSize);
Json write(const char* type, const void* data, size_t bytes);

}  // namespace typed_array

/// The host's array, without a copy. It lasts until the command ends. Items that are structs name the `Element` that
/// they are made of, and bytes may come from an array of any type.
template <class T, class Element = T>
struct ArrayView : std::span<const T> {
  static constexpr bool kIsBytes = std::is_same_v<Element, uint8_t>;
  static constexpr const char* kTypeScript = kIsBytes ? "ArrayBufferView" : typed_array::kNames<Element>.array;

  ArrayView(std::span<const T> items = {}) : std::span<const T>(items) {}

  std::vector<T> copy() const { return {this->data(), this->data() + this->size()}; }

  Result<> read(const Json& json, std::string_view name, const Place& place) {
    const auto bytes = HG_TRY(typed_array::read(json, name, place, kIsBytes ? nullptr : kTypeScript, sizeof(T)));
    *this = std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
    return {};
  }
  Json write() const {
    return typed_array::write(typed_array::kNames<Element>.array, this->data(), this->size_bytes());
  }
};

template <class T, class Element>
std::span<const T> orEmpty(const std::optional<ArrayView<T, Element>>& array) {
  return array ? std::span<const T>(*array) : std::span<const T>();
}

/// A vector that reaches the host as a typed array. In a request it is a copy of the host's.
template <class T, class Element = T>
struct TypedArray : std::vector<T> {
  static constexpr const char* kTypeScript = typed_array::kNames<Element>.owned;

  TypedArray() = default;
  TypedArray(std::vector<T> items) : std::vector<T>(std::move(items)) {}

  Result<> read(const Json& json, std::string_view name, const Place& place) {
    ArrayView<T, Element> view;
    HG_TRY(view.read(json, name, place));
    *this = view.copy();
    return {};
  }
  Json write() const { return ArrayView<T, Element>(std::span<const T>(*this)).write(); }
};

}  // namespace hg
