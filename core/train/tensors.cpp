#include "train/tensors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>

#include "base/options.h"

namespace hg {
namespace {

constexpr std::array<std::string_view, 3> kArrayNames{"Float32Array", "Int32Array", "Uint8Array"};
constexpr size_t kMaxRank = 8;

template <class T>
T load(std::span<const uint8_t> bytes, size_t index) {
  T value{};
  std::memcpy(&value, bytes.data() + (index * sizeof(T)), sizeof(T));
  return value;
}

/// A last axis of one makes no difference: [28, 28] is a [28, 28, 1] image, and [] is one binary label.
Shape withoutLastOne(Shape shape) {
  if (!shape.empty() && shape.back() == 1) shape.pop_back();
  return shape;
}

bool holdsRowsOf(const Shape& shape, const Shape& example) {
  return !shape.empty() && withoutLastOne({shape.begin() + 1, shape.end()}) == withoutLastOne(example);
}

/// Such as [n, 28, 28, 1].
std::string describeRows(std::string_view rows, const Shape& example) {
  return example.empty() ? cat("[", rows, "]") : cat("[", rows, ", ", cat(example).substr(1));
}

/// How many leading floats are surely finite. It takes eight at a time: adding one to an exponent of all ones carries
/// into the sign bit. A data set has tens of millions of values, and this runs on each call.
size_t finitePrefix(std::span<const uint8_t> bytes) {
  const auto carry = [](uint64_t pair)
                         __attribute__((always_inline)) { return (pair & 0x7f8000007f800000U) + 0x0080000000800000U; };
  const uint8_t* begin = bytes.data();
  const size_t size = bytes.size();
  size_t offset = 0;
  for (; offset + 32 <= size; offset += 32) {
    uint64_t a = 0;
    uint64_t b = 0;
    uint64_t c = 0;
    uint64_t d = 0;
    std::memcpy(&a, begin + offset, 8);
    std::memcpy(&b, begin + offset + 8, 8);
    std::memcpy(&c, begin + offset + 16, 8);
    std::memcpy(&d, begin + offset + 24, 8);
    if (((carry(a) | carry(b) | carry(c) | carry(d)) & 0x8000000080000000U) != 0) break;
  }
  return offset / sizeof(float);
}

std::string describePosition(int64_t element, int columns) {
  return columns == 1 ? cat("row ", element) : cat("row ", element / columns, ", column ", element % columns);
}

}  // namespace

Result<TensorInfo> parseTensorInfo(const Json& json, std::string_view place, std::string_view code) {
  if (!json.isObject()) return fail(code, place, ": expects a tensor, { shape, data }, but got ", json.string());
  const auto type = std::ranges::find(kArrayNames, json["type"].string());
  if (type == kArrayNames.end()) {
    return fail(code, place, ": data must be a Float32Array, an Int32Array or a Uint8Array, but got ",
                json["type"].string(), "; Float32Array.from(values) makes one");
  }
  TensorInfo info{{}, static_cast<ArrayType>(type - kArrayNames.begin())};
  const Json& shape = json["shape"];
  const auto isSize = [](const Json& size) { return Range::whole(0, std::numeric_limits<int>::max()).holds(size); };
  if (!shape.isArray() || shape.items().size() > kMaxRank || !std::ranges::all_of(shape.items(), isSize)) {
    return fail(code, place, ": shape must be a list of sizes, such as [100, 4], but got ", quote(shape));
  }
  for (const Json& size : shape.items()) info.shape.push_back(size.integer());
  if (static_cast<double>(elementCount(info.shape)) != json["length"].number()) {
    return fail(code, place, ": shape ", info.shape, " has ", elementCount(info.shape), " values, but data has ",
                json["length"].number(), "; make the two agree");
  }
  return info;
}

Result<TensorInfo> checkInputs(const Network& network, const Json& x) {
  TensorInfo info = HG_TRY(parseTensorInfo(x, "x", "invalidData"));
  if (!holdsRowsOf(info.shape, network.input)) {
    return fail("invalidData", "x: expects shape ", describeRows("n", network.input), " for n examples, but got ",
                info.shape, "; put the examples first, even a single one, or change the spec's input");
  }
  if (info.rows() > kMaxRows) {
    return fail("tooLarge", "x: ", info.rows(), " examples are past the limit of ", kMaxRows, "; pass them in parts");
  }
  return info;
}

Result<TensorInfo> checkTargets(const Network& network, const Json& y, int rows) {
  TensorInfo info = HG_TRY(parseTensorInfo(y, "y", "invalidData"));
  if (!holdsRowsOf(info.shape, network.target()) || info.rows() != rows) {
    const bool takesLabels = network.loss->targets == TargetKind::label;
    return fail("invalidData", "y: expects shape ", describeRows(cat(rows), network.target()), " but got ", info.shape,
                "; give each of the ", rows, " examples in x ",
                takesLabels ? "one class index, not a one-hot row" : "one target for each output");
  }
  return info;
}

Result<> checkWeights(const Network& network, const Json& weights) {
  if (!weights.isObject()) {
    return fail("invalidWeights", "setWeights: expects an object of tensors by name, but got ", weights.string());
  }
  std::vector<std::string> names;
  names.reserve(network.weights.size());
  for (const Weight& weight : network.weights) names.push_back(weight.name);
  for (const std::string& name : weights.keys()) {
    const auto weight = std::ranges::find(network.weights, name, &Weight::name);
    if (weight == network.weights.end()) {
      return fail("invalidWeights", "setWeights: the model has no weight ", quote(name), "; ", suggest(name, names));
    }
    const TensorInfo info = HG_TRY(parseTensorInfo(weights[name], name, "invalidWeights"));
    if (info.shape != weight->shape) {
      return fail("invalidWeights", name, ": expects shape ", weight->shape, " but got ", info.shape,
                  "; getWeights() shows each shape");
    }
  }
  return {};
}

Result<> checkFinite(std::span<const uint8_t> bytes, int64_t first, int columns, std::string_view place,
                     std::string_view code) {
  for (size_t i = finitePrefix(bytes); i < bytes.size() / sizeof(float); ++i) {
    const auto value = load<float>(bytes, i);
    if (std::isfinite(value)) continue;
    return fail(code, place, ": ", describePosition(first + static_cast<int64_t>(i), columns), " is ", value,
                "; replace it with a finite number");
  }
  return {};
}

Result<std::vector<float>> readTargets(const Network& network, const TensorInfo& y, std::span<const uint8_t> bytes,
                                       int firstRow) {
  const int columns = y.columns();
  const int64_t first = int64_t{firstRow} * columns;
  if (y.type == ArrayType::float32) HG_TRY(checkFinite(bytes, first, columns, "y", "invalidData"));

  const TargetKind kind = network.loss->targets;
  const int classes = network.classes();
  std::vector<float> targets(y.type == ArrayType::uint8 ? bytes.size() : bytes.size() / 4);
  for (size_t i = 0; i < targets.size(); ++i) {
    double value = bytes[i];
    if (y.type == ArrayType::float32) value = load<float>(bytes, i);
    if (y.type == ArrayType::int32) value = load<int32_t>(bytes, i);
    targets[i] = static_cast<float>(value);

    const auto position = [&] { return describePosition(first + static_cast<int64_t>(i), columns); };
    if (kind == TargetKind::label && (value < 0 || value >= classes || value != std::floor(value))) {
      return fail("invalidData", "y: ", position(), " has the label ", targets[i], ", but the model has ", classes,
                  " classes; use whole numbers from 0 to ", classes - 1, ", or give the last layer more units");
    }
    if (kind == TargetKind::probability && (value < 0 || value > 1)) {
      return fail("invalidData", "y: ", position(), " is ", targets[i], ", but ", network.loss->name,
                  " takes labels from 0 to 1; recode them, or use crossEntropy for more classes");
    }
  }
  return targets;
}

}  // namespace hg
