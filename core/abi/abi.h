// Untyped messages, for the commands that do not declare their requests and replies.
#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "abi/host.h"

namespace hg::abi {

using Bytes = std::vector<uint8_t>;

struct Message {
  static constexpr const char* kTypeScript = "UntypedMessage";

  Json json;
  std::vector<Bytes> blobs = {};

  Result<> read(const Json& given, std::string_view name, const Place& place) {
    json = given;
    for (const Json& item : given["$blobs"].items()) {
      ArrayView<uint8_t> view;
      HG_TRY(view.read(item, name, place));
      blobs.push_back(view.copy());
    }
    return {};
  }
  Json write() const {
    Json list = Json::array();
    for (const Bytes& blob : blobs) list.push(ArrayView<uint8_t>(blob).write());
    Json object = Json::object();
    object.append("blobs", std::move(list));
    object.append("value", json);
    return object;
  }
};

template <class T>
Bytes toBlob(const std::vector<T>& values) {
  const auto* begin = reinterpret_cast<const uint8_t*>(values.data());
  return {begin, begin + (values.size() * sizeof(T))};
}

template <class T>
std::vector<T> fromBlob(std::span<const uint8_t> blob) {
  std::vector<T> values(blob.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), blob.data(), values.size() * sizeof(T));
  return values;
}

/// A request's blob as an array, without a copy.
template <class T>
std::span<const T> viewBlob(const Message& request, size_t blob) {
  require(blob < request.blobs.size(), "a command takes all of its arrays");
  return {reinterpret_cast<const T*>(request.blobs[blob].data()), request.blobs[blob].size() / sizeof(T)};
}

}  // namespace hg::abi
