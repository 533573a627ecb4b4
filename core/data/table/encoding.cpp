#include "data/table/encoding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

#include "base/shape.h"
#include "base/suggest.h"

namespace hg::table::inline v1 {
namespace {

constexpr size_t kMedianSample = 5000;
constexpr double kDay = 86'400'000;
constexpr std::array kPeriods{kDay, 7 * kDay, 365.2425 * kDay};
constexpr int kMaxLevels = 256;
constexpr int kMinLevels = 8;
/// The values in an encoded table: what levels are given up for, and what is refused.
constexpr int64_t kLeanValues = 1 << 27;
constexpr int64_t kMaxValues = 1 << 28;

/// Of an even sample, if there are many.
double medianOf(std::span<const double> values, size_t present) {
  const size_t stride = 1 + ((present - 1) / kMedianSample);
  std::vector<double> sample;
  size_t wait = 0;
  for (const double value : values) {
    if (std::isnan(value) || wait-- > 0) continue;
    sample.push_back(value);
    wait = stride - 1;
  }
  std::ranges::sort(sample);
  return (sample[(sample.size() - 1) / 2] / 2) + (sample[sample.size() / 2] / 2);
}

/// The day, the week and the year, where the dates span one and fall at different points of it.
std::vector<double> periodsOf(std::span<const double> dates, double first, double last) {
  std::vector<double> periods;
  for (const double period : kPeriods) {
    const auto isOffBeat = [&](double date) { return std::fmod(date - first, period) > 0; };
    if (last - first >= period && std::ranges::any_of(dates, isOffBeat)) periods.push_back(period);
  }
  return periods;
}

std::optional<Input> readInput(const Json& json) {
  Input input{json["name"].string(), json["type"].string(), json["flagsMissing"].boolean()};
  if (input.isCategory()) {
    for (const Json& level : json["levels"].items()) input.levels.push_back(level.string());
    return input.levels.empty() ? std::nullopt : std::optional(input);
  }
  input.fill = json["fill"].number();
  input.mean = json["mean"].number();
  input.scale = json["scale"].number();
  for (const Json& period : json["periods"].items()) input.periods.push_back(period.number());
  const bool isSound = (input.type == "number" || input.type == "date") && input.scale > 0 &&
                       std::ranges::all_of(input.periods, [](double period) { return period >= 1; });
  return isSound ? std::optional(input) : std::nullopt;
}

/// These two write one column's part of each row. `out` is zeros, and starts at that part of the first row.
void encodeNumbers(const Input& input, std::span<const double> values, float* out, size_t stride) {
  const int flag = input.flagsMissing ? input.width() - 1 : 0;
  const bool isCyclic = !input.periods.empty();
  for (double value : values) {
    if (std::isnan(value)) {
      value = input.fill;
      out[flag] = 1;
    }
    const double scaled = (value - input.mean) / input.scale;
    out[0] = static_cast<float>(std::abs(scaled) < kMaxScaled ? scaled : std::copysign(double{kMaxScaled}, scaled));
    for (size_t i = 0; isCyclic && i < input.periods.size(); ++i) {
      const double turns = value / input.periods[i];
      const auto angle = static_cast<float>(2 * std::numbers::pi * (turns - std::floor(turns)));
      out[1 + (2 * i)] = std::sin(angle);
      out[2 + (2 * i)] = std::cos(angle);
    }
    out += stride;
  }
}

void encodeLevels(const Input& input, std::span<const int> positions, float* out, size_t stride) {
  const int levels = sizeOf(input.levels);
  for (const int position : positions) {
    if (position >= 0 && position < levels) out[position] = 1;
    if (position == kMissingLevel && input.flagsMissing) out[levels] = 1;
    out += stride;
  }
}

}  // namespace

int Input::width() const {
  return (isCategory() ? sizeOf(levels) : 1 + (2 * sizeOf(periods))) + (flagsMissing ? 1 : 0);
}

Result<std::vector<Input>> readInputs(const Json& preprocessing) {
  if (preprocessing["version"].number() > kEncodingVersion) {
    return fail("unsupportedVersion", "the model reads tables in a way that a later release added; update homegrad");
  }
  std::vector<Input> inputs;
  for (const Json& json : preprocessing["inputs"].items()) {
    const std::optional<Input> input = readInput(json);
    if (!input) return fail("invalidFile", "the model's rule for column ", quote(json["name"]), " is damaged");
    inputs.push_back(*input);
  }
  if (inputs.empty()) return fail("invalidFile", "the model's preprocessing names no columns; train it again");
  return inputs;
}

std::optional<Input> fitNumbers(std::span<const double> values, bool isDate) {
  size_t present = 0;
  double least = INFINITY;
  double most = -INFINITY;
  for (const double value : values) {
    present += std::isnan(value) ? 0 : 1;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  const bool flagsMissing = present < values.size();
  if (present == 0 || (least == most && !flagsMissing)) return {};

  Input input{"", isDate ? "date" : "number", flagsMissing, medianOf(values, present)};
  // Sums are taken about the median and in units of the range, where they neither cancel nor overflow.
  const double unit = least < most ? std::max((most / 2) - (least / 2), 1e-300) : 1;
  const double perUnit = 0.5 / unit;
  const double centre = input.fill * perUnit;
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double offset = (value * perUnit) - centre;
    sum += offset;
    squares += offset * offset;
  }
  const auto rows = static_cast<double>(values.size());
  input.mean = input.fill + (2 * sum / rows * unit);
  const double deviation = 2 * std::sqrt((squares / rows) - (sum / rows * sum / rows)) * unit;
  input.scale = deviation > 0 ? deviation : 1;
  if (isDate) input.periods = periodsOf(values, least, most);
  return input;
}

Input givenNumbers(double mean, double deviation, bool isDate) {
  Input input{"", isDate ? "date" : "number", true, mean, mean, deviation > 0 ? deviation : 1};
  for (const double period : kPeriods) {
    if (isDate && 4 * deviation >= period) input.periods.push_back(period);
  }
  return input;
}

std::vector<int> rankLevels(std::span<const int> codes) {
  std::vector<int> counts(std::ranges::max(codes) + 1);
  for (const int code : codes) {
    if (code >= 0) ++counts[code];
  }
  std::vector<int> ranked;
  for (int code = 0; code < sizeOf(counts); ++code) {
    if (counts[code] > 0) ranked.push_back(code);
  }
  std::ranges::sort(ranked, [&](int a, int b) { return counts[a] != counts[b] ? counts[a] > counts[b] : a < b; });
  return ranked;
}

Result<int> levelLimit(int rows, int otherWidth, std::span<const int> levelCounts) {
  const auto widthAt = [&](int limit) {
    int64_t width = otherWidth;
    for (const int count : levelCounts) width += std::min(count, limit);
    return width;
  };
  int limit = kMaxLevels;
  while (limit > kMinLevels && widthAt(limit) * rows > kLeanValues) --limit;
  if (widthAt(limit) * rows <= kMaxValues) return limit;
  return fail("tooLarge", rows, " rows of ", widthAt(limit), " inputs each are more than the ", kMaxValues,
              " values that a table may have once encoded; use fewer rows, or ignore some columns");
}

std::vector<int> Encoder::widths() const {
  std::vector<int> widths;
  widths.reserve(inputs_.size());
  for (const Input& input : inputs_) widths.push_back(input.width());
  return widths;
}

std::span<const float> Encoder::encode(size_t rows, std::span<const double> numbers, std::span<const int> positions) {
  size_t width = 0;
  for (const Input& input : inputs_) width += input.width();
  // Compiled for size, a new vector would be zeroed a byte at a time.
  slice_.resize(rows * width);
  std::memset(slice_.data(), 0, slice_.size() * sizeof(float));
  float* out = slice_.data();
  for (const Input& input : inputs_) {
    require((input.isCategory() ? positions.size() : numbers.size()) >= rows, "each input has its column");
    if (input.isCategory()) {
      encodeLevels(input, positions.first(rows), out, width);
      positions = positions.subspan(rows);
    } else {
      encodeNumbers(input, numbers.first(rows), out, width);
      numbers = numbers.subspan(rows);
    }
    out += input.width();
  }
  return slice_;
}

}  // namespace hg::table::inline v1
