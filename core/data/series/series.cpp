#include "data/series/series.h"

#include <algorithm>
#include <utility>

#include "base/shape.h"

namespace hg::series {
namespace {

constexpr int kMaxWindow = 4096;
constexpr int kMaxHorizon = 1024;
constexpr int kMaxGap = 1024;

}  // namespace

void StampedRows::declare(Fields& f) {
  f.place = {"series", "invalidOption"};
  f.add("times", times);
  f.add("groups", groups);
  f.add("sourceRows", sourceRows);
  f.add("dated", dated);
  f.add("step", step).nullable().typeScript("object | string | number");
  f.add("maxGap", maxGap).range(0, kMaxGap);
}

void Steps::declare(Fields& f) {
  f.add("times", times);
  f.add("groups", groups);
  f.add("rows", rows);
  f.add("clock", clock);
  f.add("step", step);
  f.add("warnings", warnings);
}

void ColumnByRow::declare(Fields& f) {
  f.add("values", values);
  f.add("coded", coded);
}

void HeldOutShares::declare(Fields& f) {
  f.add("validation", validation);
  f.add("test", test);
}

void FrameOptions::declare(Fields& f) {
  f.place = {"series", "invalidOption"};
  f.add("window", window).range(1, kMaxWindow);
  f.add("horizon", horizon).range(1, kMaxHorizon);
  f.add("parts", parts);
}

void FittedChannels::declare(Fields& f) {
  f.add("channels", channels);
  f.add("scale", scale);
  f.add("warnings", warnings);
}

void WindowChoice::declare(Fields& f) {
  f.add("answered", answered);
  f.add("part", part).oneOf({"train", "validation", "test"}).byDefault("train");
  f.add("most", most).nonFinite();
  f.add("seed", seed).byDefault(0);
}

void ChosenWindows::declare(Fields& f) {
  f.add("ends", ends);
  f.add("count", count);
}

void BlockOptions::declare(Fields& f) {
  f.add("ends", ends);
  f.add("byGroup", byGroup);
}

Result<Steps> Series::start(const StampedRows& rows) {
  const auto& [times, groups, sourceRows, dated, step, maxGap] = rows;
  require(times.size() == groups.size() && times.size() == sourceRows.size(), "each row has its stamps");
  line_ = HG_TRY(layOut({times, groups, sourceRows, dated}, step, maxGap));
  parts_.assign(line_.size(), Part::train);
  return Steps{line_.times, line_.groups, line_.rows, line_.clock, line_.clock.describe(), line_.warnings};
}

Result<TypedArray<double>> Series::addColumn(const ColumnByRow& column) {
  if (int64_t{line_.size()} * (sizeOf(columns_) + 1) > kMaxCells) {
    return fail("tooLarge", "the series has more than ", kMaxCells, " values; set a longer step, or ignore columns");
  }
  columns_.push_back(line_.gather(column.values, column.coded));
  return columns_.back().values;
}

TypedArray<Part, uint8_t> Series::splitByRuns(const HeldOutShares& shares) const {
  return splitRuns(line_, columns_[0], shares.validation, shares.test);
}

int Series::setFrame(const FrameOptions& options) {
  if (options.parts) {
    parts_ = options.parts->copy();
    require(sizeOf(parts_) == line_.size(), "each step has a part");
    separate(line_, parts_);
  }
  frame_.horizon = options.horizon.value_or(0);
  frame_.window = options.window ? *options.window : defaultWindow(line_, parts_, columns_[0], frame_.horizon);
  return frame_.window;
}

Result<FittedChannels> Series::fit(const std::vector<std::string>& names) {
  const Training training{line_, columns_, parts_, frame_};
  std::vector<DataWarning> warnings;
  channels_.clear();
  for (int i = frame_.horizon > 0 ? 0 : 1; i < sizeOf(columns_); ++i) {
    const std::vector<Channel> added = fitChannels(training, i, names.at(i), warnings);
    if (i == 0 && added.empty()) {
      return fail("invalidData", "the target ", quote(names[i]), " never changes in the training part; choose another");
    }
    channels_.insert(channels_.end(), added.begin(), added.end());
  }
  if (channels_.empty()) return fail("invalidData", "no column but the target changes in the training part; add one");
  if (frame_.horizon > 0) {
    for (const Channel& cycle : fitCycles(training)) channels_.push_back(cycle);
  }
  std::vector<int32_t> ends = findWindows(line_, columns_.data(), frame_);
  std::erase_if(ends, [&](int end) { return parts_[end] != Part::train; });
  return FittedChannels{channels_, changeScale(columns_[0], ends, frame_.horizon), std::move(warnings)};
}

Result<> Series::setChannels(std::vector<Channel> channels) {
  for (const Channel& channel : channels) {
    if (channel.column < sizeOf(columns_)) continue;
    return fail("invalidFile", "a channel of the model reads column ", channel.column, " of ", columns_.size(),
                "; train the model again");
  }
  channels_ = std::move(channels);
  return {};
}

ChosenWindows Series::windows(const WindowChoice& choice) const {
  const Column* target = choice.answered || frame_.horizon > 0 ? columns_.data() : nullptr;
  std::vector<int32_t> ends = findWindows(line_, target, {frame_.window, choice.answered ? frame_.horizon : 0});
  std::erase_if(ends, [&](int end) { return parts_[end] != choice.part; });
  const auto most = static_cast<int>(std::min<double>(choice.most.value_or(INT32_MAX), INT32_MAX));
  // Seeds from 2^31 on share one draw.
  return {thin(ends, most, std::min<uint64_t>(choice.seed, INT32_MAX)), sizeOf(ends)};
}

TypedArray<float> Series::cut(ArrayView<int32_t> ends) const {
  return cutWindows(line_, columns_, channels_, ends, frame_.window);
}

TypedArray<double> Series::timesAhead(ArrayView<int32_t> ends) const {
  TypedArray<double> times;
  for (const int end : ends) {
    for (int ahead = 1; ahead <= frame_.horizon; ++ahead) times.push_back(line_.clock.after(line_.times[end], ahead));
  }
  return times;
}

TypedArray<int32_t> Series::blocks(const BlockOptions& options) const {
  return blocksOf(line_, options.ends, frame_, options.byGroup);
}

}  // namespace hg::series
