// Changes JSON as a tree. Changing its bytes would break the syntax nearly every time, and reach little beyond it.
#pragma once

#include <array>
#include <cstring>

#include "base/json.h"
#include "base/random.h"
#include "base/shape.h"
#include "fuzz/fuzz.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

namespace hg::fuzz {

inline void collect(const Json& json, std::vector<const Json*>& nodes) {
  nodes.push_back(&json);
  for (const Json& item : json.items()) collect(item, nodes);
}

/// A new value for `node`, perhaps made from another of the document's.
inline Json changed(const Json& node, const Json& other, Random& random) {
  constexpr std::array kEdges{-3.0,  -2.0, -1.0, 0.0,   1.0,    2.0,    3.0,        4.0,    5.0,   7.0,   0.5,
                              1e-46, 1e38, 64.0, 256.0, 4096.0, 0x1p16, 0x1p31 - 1, 0x1p24, 1e300, 0x1p53};
  if (node.isNumber() && random.below(8) > 0) return kEdges[random.below(sizeOf(kEdges))];
  if (node.isBoolean()) return !node.boolean();
  if (node.items().empty() || random.below(4) == 0) return other;
  const int dropped = random.below(2) == 0 ? random.below(sizeOf(node.items())) : -1;
  Json copy = node.isArray() ? Json::array() : Json::object();
  const auto add = [&copy](const Json& from, int i) {
    if (copy.isArray()) copy.push(from.items()[i]);
    if (copy.isObject() && from.isObject()) copy.set(from.keys()[i], from.items()[i]);
  };
  for (int i = 0; i < sizeOf(node.items()); ++i) {
    if (i != dropped) add(node, i);
  }
  if (dropped < 0 && !other.items().empty()) add(other, random.below(sizeOf(other.items())));
  return copy;
}

inline Json replaced(const Json& json, const Json* node, const Json& value) {
  if (&json == node) return value;
  if (json.items().empty()) return json;
  Json copy = json.isArray() ? Json::array() : Json::object();
  for (size_t i = 0; i < json.items().size(); ++i) {
    if (json.isArray()) copy.push(replaced(json.items()[i], node, value));
    if (json.isObject()) copy.set(json.keys()[i], replaced(json.items()[i], node, value));
  }
  return copy;
}

/// One time in four it leaves the work to libFuzzer, which learns names from the comparisons that it sees.
inline size_t mutateJson(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
  Random random(seed, RandomUse::shuffle, 0);
  const Result<Json> json = Json::parse(asText({data, size}));
  if (!json || random.below(4) == 0) return LLVMFuzzerMutate(data, size, maxSize);
  std::vector<const Json*> nodes;
  collect(*json, nodes);
  const auto pick = [&] { return nodes[random.below(sizeOf(nodes))]; };
  const Json* node = pick();
  const Json* other = pick();
  for (int tries = 0; tries < 8 && other->kind() != node->kind(); ++tries) other = pick();
  const std::string text = replaced(*json, node, changed(*node, *other, random)).dump();
  if (text.size() > maxSize) return size;
  std::memcpy(data, text.data(), text.size());
  return text.size();
}

}  // namespace hg::fuzz

/// For a target whose input is JSON.
#define HG_MUTATE_AS_JSON                                                                                \
  extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) { \
    return hg::fuzz::mutateJson(data, size, maxSize, seed);                                              \
  }
