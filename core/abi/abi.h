// The calling convention of every wasm module: a command's name and JSON go in, JSON comes out, and byte arrays
// travel beside both. src/base/core/module.ts is the other side.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace hg::abi {

using Bytes = std::vector<uint8_t>;

struct Message {
  Json json;
  std::vector<Bytes> blobs = {};
};

/// Runs a command. Each module defines this once, in its `*_module.cpp`, beside HG_EXPORT_MODULE.
using Dispatch = Result<Message> (*)(std::string_view command, Message& request);

/// Adds a blob of `size` bytes to the next request, and gives its address for the host to fill; null if memory is out.
uint8_t* addBlob(uint32_t size);
/// Runs the request, whose first two blobs are the command and its JSON. Gives the address of a table of 32-bit words:
/// a count, then an address and a size for each blob of the reply. Its first blob is JSON, {value} or {error}.
const uint32_t* call(Dispatch dispatch);
/// Frees the last reply, and any unfinished request.
void release();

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

#define HG_EXPORT_MODULE(dispatch)                                                                       \
  extern "C" {                                                                                           \
  [[clang::export_name("addBlob")]] uint8_t* hgAddBlob(uint32_t size) { return hg::abi::addBlob(size); } \
  [[clang::export_name("call")]] const uint32_t* hgCall() { return hg::abi::call(dispatch); }            \
  [[clang::export_name("release")]] void hgRelease() { hg::abi::release(); }                             \
  }
