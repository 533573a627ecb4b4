#include "base/typed_array.h"

namespace hg::typed_array {

Result<std::span<const std::byte>> read(const Json& json, std::string_view name, const Place& place, const char* type,
                                        size_t itemSize) {
  const std::vector<Json>& parts = json[kMarker].items();
  if (parts.size() != 3) return place.mustBe(name, "a typed array", json);
  if (type != nullptr && parts[0].string() != type) return place.mustBe(name, cat("of type ", type), parts[0]);
  const auto bytes = static_cast<size_t>(parts[2].number());
  if (bytes % itemSize != 0) return place.refuse(name, " has ", bytes, " bytes, in items of ", itemSize);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the host has put the array at this address.
  return std::span(reinterpret_cast<const std::byte*>(static_cast<uintptr_t>(parts[1].number())), bytes);
}

Json write(const char* type, const void* data, size_t bytes) {
  Json parts = Json::array();
  parts.push(type);
  parts.push(reinterpret_cast<uintptr_t>(data));
  parts.push(bytes);
  Json marker = Json::object();
  marker.append(kMarker, std::move(parts));
  return marker;
}

}  // namespace hg::typed_array
