// How the host calls a wasm module. It copies a command's name, a space and its request as JSON, and each of its arrays
// into the module's memory, and is called back with the reply. src/base/core/module.ts is the other side.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "abi/command.h"

namespace hg::abi {

/// All the tables of one module.
using Module = std::vector<Commands>;

/// Takes JSON, {value} or {error}, whose arrays last only until it returns.
using Deliver = void (*)(const char* json, uint32_t size);

/// Room for a part of the next request, or null if memory is out.
void* allocate(uint32_t size);
/// Frees all that allocate() gave.
void release();
void call(const Module& module, std::string_view name, std::string_view request, Deliver deliver);

}  // namespace hg::abi

/// Each `*_module.cpp` has this once.
#define HG_EXPORT_MODULE(...)                                                                            \
  extern "C" {                                                                                           \
  [[clang::import_module("host"), clang::import_name("deliver")]] void hgDeliver(const char*, uint32_t); \
  [[clang::export_name("allocate")]] void* hgAllocate(uint32_t size) { return hg::abi::allocate(size); } \
  [[clang::export_name("release")]] void hgRelease() { hg::abi::release(); }                             \
  [[clang::export_name("call")]] void hgCall(const char* text, uint32_t size) {                          \
    static const hg::abi::Module kModule = __VA_ARGS__;                                                  \
    const std::string_view request(text, size);                                                          \
    const size_t space = request.find(' ');                                                              \
    hg::abi::call(kModule, request.substr(0, space), request.substr(space + 1), hgDeliver);              \
  }                                                                                                      \
  }
