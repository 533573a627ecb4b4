// The series module. An instance holds one series: `layOut` starts it, and `addColumn` fills it, target first.
#include <algorithm>
#include <cmath>
#include <vector>

#include "abi/abi.h"
#include "base/options.h"
#include "base/shape.h"
#include "data/series/channels.h"
#include "data/series/timeline.h"
#include "data/series/windows.h"

namespace hg::abi {
namespace {

using namespace series;

constexpr int kMaxWindow = 4096;
constexpr int kMaxHorizon = 1024;
constexpr int kMaxGap = 1024;

struct State {
  Timeline line;
  std::vector<Column> columns;
  std::vector<Part> parts;
  std::vector<Channel> channels;
  Frame frame;
};

State& state() {
  static State instance;
  return instance;
}

/// Takes {dated, step, maxGap} and each row's time, group and number. Gives each step's time, group and row.
Result<Message> layOutRows(const Message& request) {
  Options options(request.json, "series", "invalidOption");
  const bool dated = options.flag("dated", false);
  const Json& step = options.raw("step");
  const int maxGap = options.integer("maxGap", 0, kMaxGap);
  HG_TRY(options.finish());
  const auto times = fromBlob<double>(request.blobs[0]);
  const auto groups = fromBlob<int32_t>(request.blobs[1]);
  const auto sourceRows = fromBlob<int32_t>(request.blobs[2]);
  require(times.size() == groups.size() && times.size() == sourceRows.size(), "each row has its stamps");
  const Timeline& line = state().line = HG_TRY(layOut({times, groups, sourceRows, dated}, step, maxGap));
  state().parts.assign(line.size(), Part::train);
  return Message{
      Json::object({{"clock", line.clock.toJson()}, {"step", line.clock.describe()}, {"warnings", line.warnings}}),
      {toBlob(line.times), toBlob(line.groups), toBlob(line.rows)}};
}

/// Takes {coded} and a value for each row. Gives a value for each step.
Result<Message> addColumn(const Message& request) {
  auto& [line, columns, parts, channels, frame] = state();
  if (int64_t{line.size()} * (sizeOf(columns) + 1) > kMaxCells) {
    return fail("tooLarge", "the series has more than ", kMaxCells, " values; set a longer step, or ignore columns");
  }
  columns.push_back(line.gather(fromBlob<double>(request.blobs[0]), request.json["coded"].boolean()));
  return Message{{}, {toBlob(columns.back().values)}};
}

Result<Message> partsByRuns(const Json& shares) {
  const State& held = state();
  const auto parts = splitRuns(held.line, held.columns[0], shares["validation"].number(), shares["test"].number());
  return Message{{}, {toBlob(parts)}};
}

/// Takes {window, horizon} and, for training, each step's part. Gives the window's length.
Result<Message> setFrame(const Message& request) {
  auto& [line, columns, parts, channels, frame] = state();
  Options options(request.json, "series", "invalidOption");
  frame = {options.integer("window", 1, kMaxWindow, 0), options.integer("horizon", 1, kMaxHorizon, 0)};
  HG_TRY(options.finish());
  if (!request.blobs.empty()) {
    parts = fromBlob<Part>(request.blobs[0]);
    require(sizeOf(parts) == line.size(), "each step has a part");
    separate(line, parts);
  }
  if (frame.window == 0) frame.window = defaultWindow(line, parts, columns[0], frame.horizon);
  return Message{frame.window};
}

/// Takes {names}. Gives {channels, warnings}, and the {scale} of a forecast.
Result<Message> fit(const Json& request) {
  auto& [line, columns, parts, channels, frame] = state();
  const Training training{line, columns, parts, frame};
  Json warnings = Json::array();
  channels.clear();
  for (int i = frame.horizon > 0 ? 0 : 1; i < sizeOf(columns); ++i) {
    const std::string& name = request["names"].items()[i].string();
    const std::vector<Channel> added = fitChannels(training, i, name, warnings);
    if (i == 0 && added.empty()) {
      return fail("invalidData", "the target ", quote(name), " never changes in the training part; choose another");
    }
    channels.insert(channels.end(), added.begin(), added.end());
  }
  if (channels.empty()) return fail("invalidData", "no column but the target changes in the training part; add one");
  if (frame.horizon > 0) {
    for (const Channel& cycle : fitCycles(training)) channels.push_back(cycle);
  }
  std::vector<int32_t> ends = findWindows(line, columns.data(), frame);
  std::erase_if(ends, [](int end) { return state().parts[end] != Part::train; });
  const double scale = changeScale(columns[0], ends, frame.horizon);
  return Message{Json::object({{"channels", toJson(channels)}, {"scale", scale}, {"warnings", warnings}})};
}

Result<Message> setChannels(const Json& request) {
  state().channels = HG_TRY(readChannels(request, sizeOf(state().columns)));
  return Message{};
}

/// Takes {part, answered, most, seed}. Gives how many windows there are, and the last steps of `most` of them.
Result<Message> windows(const Json& request) {
  const auto& [line, columns, parts, channels, frame] = state();
  const bool answered = request["answered"].boolean();
  const Column* target = answered || frame.horizon > 0 ? columns.data() : nullptr;
  std::vector<int32_t> ends = findWindows(line, target, {frame.window, answered ? frame.horizon : 0});
  std::erase_if(ends, [&](int end) { return static_cast<int>(state().parts[end]) != request["part"].integer(); });
  return Message{ends.size(), {toBlob(thin(ends, request["most"].integer(), request["seed"].integer()))}};
}

/// Takes windows' last steps. Gives the times of the steps that each one forecasts.
Result<Message> timesAhead(const std::vector<int32_t>& ends) {
  const auto& [line, columns, parts, channels, frame] = state();
  std::vector<double> times;
  for (const int end : ends) {
    for (int ahead = 1; ahead <= frame.horizon; ++ahead) times.push_back(line.clock.after(line.times[end], ahead));
  }
  return Message{{}, {toBlob(times)}};
}

Result<Message> dispatch(std::string_view command, Message& request) {
  if (command == "layOut") return layOutRows(request);
  if (command == "addColumn") return addColumn(request);
  if (command == "splitRuns") return partsByRuns(request.json);
  if (command == "setFrame") return setFrame(request);
  if (command == "fitChannels") return fit(request.json);
  if (command == "setChannels") return setChannels(request.json);
  if (command == "windows") return windows(request.json);

  require(request.blobs.size() == 1, "the other commands take windows' last steps");
  const auto ends = fromBlob<int32_t>(request.blobs[0]);
  const auto& [line, columns, parts, channels, frame] = state();
  if (command == "timesAhead") return timesAhead(ends);
  if (command == "cut") return Message{{}, {toBlob(cutWindows(line, columns, channels, ends, frame.window))}};
  if (command == "blocks") return Message{{}, {toBlob(blocksOf(line, ends, frame, request.json["byGroup"].boolean()))}};
  return fail("internal", "the series module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
