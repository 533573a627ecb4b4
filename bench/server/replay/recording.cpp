// Parses and checks a recording.

#include "recording.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>

#include "base/json.h"

namespace hg {
namespace {

constexpr int kVersion = 2;
constexpr int64_t kMaxSide = 1 << 16;
constexpr int64_t kMaxTime = 1 << 24;
constexpr int64_t kMaxInt = std::numeric_limits<int>::max();

auto damaged(const char* member) { return fail("invalidFile", "its \"", member, "\" is missing or out of range"); }

Result<int> inRange(const Json& value, const char* name, int64_t least, int64_t most) {
  const int whole = value.integer();
  if (!value.isNumber() || whole != value.number() || whole < least || whole > most) return damaged(name);
  return whole;
}

Result<int> integer(const Json& object, const char* name, int64_t least, int64_t most) {
  return inRange(object[name], name, least, most);
}

Result<std::string> text(const Json& object, const char* name) {
  const Json& value = object[name];
  if (!value.isString()) return damaged(name);
  return value.string();
}

template <class Item, class Parse>
Result<std::vector<Item>> list(const Json& object, const char* name, size_t least, const Parse& parse) {
  const Json& values = object[name];
  if (!values.isArray() || values.items().size() < least) return damaged(name);
  std::vector<Item> items;
  for (const Json& value : values.items()) items.push_back(HG_TRY(parse(value)));
  return items;
}

Result<Recording::Buffer> parseBuffer(const Json& json) {
  const std::string type = HG_TRY(text(json, "type"));
  if (type != "uint8" && type != "float32") return damaged("type");
  const int width = HG_TRY(integer(json, "width", 1, kMaxSide));
  return Recording::Buffer{type == "uint8", width, HG_TRY(integer(json, "height", 1, kMaxSide))};
}

Result<Recording::Kernel> parseKernel(const Json& json) {
  const std::string name = HG_TRY(text(json, "name"));
  Recording::Kernel kernel{name, HG_TRY(text(json, "source"))};
  if (const Json& region = json["region"]; !region.isNull()) {
    const int width = HG_TRY(integer(region, "width", 1, kMaxSide));
    const int height = HG_TRY(integer(region, "height", 1, kMaxSide));
    kernel.region = {width, height, HG_TRY(integer(region, "period", 1, kMaxTime))};
  }
  return kernel;
}

Result<Recording::Loop> parseLoop(const Json& json, const Recording& recording) {
  Recording::Loop loop{.firstCall = HG_TRY(integer(json, "firstCall", 0, std::ssize(recording.calls) - 1))};
  loop.endCall = HG_TRY(integer(json, "endCall", loop.firstCall + 1, std::ssize(recording.calls)));
  loop.firstTime = HG_TRY(integer(json, "firstTime", 0, kMaxTime));
  loop.direction = HG_TRY(integer(json, "direction", -1, 1));
  loop.trips = HG_TRY(integer(json, "trips", 1, loop.direction < 0 ? loop.firstTime + 1 : kMaxTime));
  return loop;
}

Result<Recording::Call> parseCall(const Json& json, const Recording& recording) {
  const auto integers = [&](const char* name, size_t count, int64_t least, int64_t most) {
    return list<int>(json, name, count, [&](const Json& value) { return inRange(value, name, least, most); });
  };
  Recording::Call call{.kernel = HG_TRY(integer(json, "kernel", 0, std::ssize(recording.kernels) - 1))};
  call.inputs = HG_TRY(integers("inputs", 0, 0, std::ssize(recording.buffers) - 1));
  call.outputs = HG_TRY(integers("outputs", 1, 0, std::ssize(recording.buffers) - 1));
  call.arguments = HG_TRY(integers("arguments", 0, -kMaxInt, kMaxInt));
  return call;
}

Result<Recording::Run> parseRun(const Json& json, const Recording& recording) {
  const auto parseUpload = [&](const Json& upload) -> Result<Recording::Upload> {
    const int buffer = HG_TRY(integer(upload, "buffer", 0, std::ssize(recording.buffers) - 1));
    const int64_t last = std::ssize(recording.data) - static_cast<int64_t>(recording.buffers[buffer].size());
    return Recording::Upload{buffer,
                             static_cast<size_t>(HG_TRY(integer(upload, "offset", 0, std::min(last, kMaxInt))))};
  };
  const Recording::Buffer& log = recording.buffers[recording.log];
  const int steps = HG_TRY(integer(json, "steps", 1, std::min(int64_t{log.width} * log.height, kMaxSide)));
  return Recording::Run{HG_TRY(list<Recording::Upload>(json, "uploads", 0, parseUpload)), steps};
}

Result<double> parseLoss(const Json& json) {
  if (!json.isNumber()) return damaged("losses");
  return json.number();
}

Result<Recording> parse(std::string file) {
  const size_t lineEnd = std::min(file.find('\n'), file.size());
  const Json json = HG_TRY(Json::parse(std::string_view(file).substr(0, lineEnd)));
  if (json["version"].number() != kVersion) return fail("invalidFile", "it is not a recording of version ", kVersion);

  Recording recording{.webgl1 = HG_TRY(text(json, "backend")) == "webgl1"};
  recording.data = std::move(file.erase(0, lineEnd + 1));
  recording.buffers = HG_TRY(list<Recording::Buffer>(json, "buffers", 1, parseBuffer));
  recording.kernels = HG_TRY(list<Recording::Kernel>(json, "kernels", 1, parseKernel));
  recording.calls = HG_TRY(list<Recording::Call>(json, "calls", 1, [&](auto& it) { return parseCall(it, recording); }));
  recording.loops = HG_TRY(list<Recording::Loop>(json, "loops", 0, [&](auto& it) { return parseLoop(it, recording); }));
  recording.log = HG_TRY(integer(json, "log", 0, std::ssize(recording.buffers) - 1));
  recording.runs = HG_TRY(list<Recording::Run>(json, "runs", 2, [&](auto& it) { return parseRun(it, recording); }));
  recording.losses = HG_TRY(list<double>(json, "losses", 1, parseLoss));
  int64_t steps = 0;
  for (const Recording::Run& run : recording.runs) steps += run.steps;
  if (steps < std::ssize(recording.losses)) return damaged("losses");
  return recording;
}

}  // namespace

Result<Recording> readRecording(const char* path) {
  std::FILE* stream = std::fopen(path, "rb");
  if (!stream) return fail("invalidFile", "cannot open ", path);
  std::string file;
  std::array<char, 1 << 16> chunk;
  while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), stream)) file.append(chunk.data(), count);
  std::fclose(stream);
  Result<Recording> recording = parse(std::move(file));
  if (!recording) return fail("invalidFile", path, ": ", recording.error().message(), "; record it again");
  return recording;
}

}  // namespace hg
