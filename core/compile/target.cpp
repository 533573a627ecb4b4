// Reads a device's description.
#include "compile/target.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace hg {

Result<Target> parseTarget(const Json& json) {
  static constexpr std::array<std::string_view, 4> kNames = {"wasm", "webgl1", "webgl2", "webgpu"};
  const auto position = std::ranges::find(kNames, json["backend"].string()) - kNames.begin();
  if (position == std::ssize(kNames)) return fail("internal", "no back end is called ", json["backend"].dump());

  Target target{.backend = static_cast<Backend>(position)};
  if (target.backend != Backend::wasm) target.maxInputs = 8;
  const auto read = [&](std::string_view key, int& limit) {
    if (json[key].isNumber()) limit = json[key].integer();
  };
  read("maxInputs", target.maxInputs);
  read("maxOutputs", target.maxOutputs);
  read("maxTextureSize", target.maxTextureSize);
  if (json["maxBufferBytes"].isNumber()) {
    target.maxBufferBytes = std::min<int64_t>(target.maxBufferBytes, json["maxBufferBytes"].integer());
  }
  target.relaxedSimd = json["relaxedSimd"].boolean();
  target.software = json["software"].boolean();
  if (target.software) target.maxWork /= 4;
  if (json["maxWork"].isNumber()) target.maxWork = json["maxWork"].integer();
  target.sharedMemory = json["sharedMemory"].boolean();
  target.halfStorage = json["halfStorage"].boolean() && target.backend != Backend::wasm;
  target.exp2 = json["exp2"].boolean();
  target.log2 = json["log2"].boolean();
  const auto isOn = [&](std::string_view key) { return json[key].isNull() || json[key].boolean(); };
  target.fusion = isOn("fusion");
  target.packing = isOn("packing");
  target.tiling = isOn("tiling");
  if (target.maxInputs < 4 || target.maxOutputs < 1 || target.maxTextureSize < 1) {
    return fail("backendUnavailable", "a kernel must be able to read 4 buffers and write 1; use the wasm back end");
  }
  return target;
}

}  // namespace hg
