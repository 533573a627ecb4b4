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

size_t countOf(ArrayType type, std::span<const uint8_t> bytes) {
  return type == ArrayType::uint8 ? bytes.size() : bytes.size() / 4;
}

double valueAt(ArrayType type, std::span<const uint8_t> bytes, size_t index) {
  if (type == ArrayType::float32) return load<float>(bytes, index);
  return type == ArrayType::int32 ? load<int32_t>(bytes, index) : bytes[index];
}

bool isIndex(double value, int bound) { return value >= 0 && value < bound && value == std::floor(value); }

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
    // As floats, a canvas's pixels would not be scaled.
    const bool isCanvas = json["type"].string() == "Uint8ClampedArray";
    return fail(code, place, ": data must be a Float32Array, an Int32Array or a Uint8Array, but got ",
                json["type"].string(), "; ", isCanvas ? "Uint8Array" : "Float32Array", ".from(values) makes one");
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

Result<TensorInfo> checkInputs(const ModelGraph& network, const Json& x) {
  TensorInfo info = HG_TRY(parseTensorInfo(x, "x", "invalidData"));
  if (!holdsRowsOf(info.shape, network.inputs[0].shape)) {
    return fail("invalidData", "x: expects shape ", describeRows("n", network.inputs[0].shape),
                " for n examples, but got ", info.shape,
                "; put the examples first, even a single one, or change the spec's input");
  }
  if (network.inputs[0].vocabulary > 0 && info.type == ArrayType::uint8) {
    return fail("invalidData", "x: the model takes token ids, but a Uint8Array holds pixels; use an Int32Array");
  }
  if (info.rows() > kMaxRows) {
    return fail("tooLarge", "x: ", info.rows(), " examples are past the limit of ", kMaxRows, "; pass them in parts");
  }
  return info;
}

Result<TensorInfo> checkTargets(const ModelGraph& network, const Json& y, int rows) {
  TensorInfo info = HG_TRY(parseTensorInfo(y, "y", "invalidData"));
  const Loss& loss = network.outputs[0].loss;
  if (!holdsRowsOf(info.shape, loss.target) || info.rows() != rows) {
    const char* labels = loss.target.empty() ? "one class index, not a one-hot row" : "a class index for each position";
    const bool lacksFlatten =
        loss.output.size() > 1 && info.rows() == rows && sizeOf(info.shape) <= sizeOf(loss.target);
    return fail("invalidData", "y: expects shape ", describeRows(cat(rows), loss.target), " but got ", info.shape,
                "; give each of the ", rows, " examples in x ",
                loss.targets == TargetKind::label ? labels : "one target for each output",
                lacksFlatten ? ", or add a flatten layer before the dense ones" : "");
  }
  return info;
}

Result<TensorInfo> checkSampleWeights(const Json& weights, int rows) {
  TensorInfo info = HG_TRY(parseTensorInfo(weights, "sampleWeights", "invalidData"));
  if (holdsRowsOf(info.shape, {}) && info.rows() == rows) return info;
  return fail("invalidData", "sampleWeights: expects shape [", rows, "] but got ", info.shape,
              "; give each example in x one weight");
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

Result<std::vector<float>> readTargets(const ModelGraph& network, const TensorInfo& y, std::span<const uint8_t> bytes,
                                       int firstRow) {
  const int columns = y.columns();
  const int64_t first = int64_t{firstRow} * columns;
  if (y.type == ArrayType::float32) HG_TRY(checkFinite(bytes, first, columns, "y", "invalidData"));

  const TargetKind kind = network.outputs[0].loss.targets;
  const int classes = network.outputs[0].loss.classes;
  std::vector<float> targets(countOf(y.type, bytes));
  for (size_t i = 0; i < targets.size(); ++i) {
    const double value = valueAt(y.type, bytes, i);
    targets[i] = static_cast<float>(value);

    const auto position = [&] { return describePosition(first + static_cast<int64_t>(i), columns); };
    if (kind == TargetKind::label && !isIndex(value, classes)) {
      return fail("invalidData", "y: ", position(), " has the label ", targets[i], ", but the model has ", classes,
                  " classes; use whole numbers from 0 to ", classes - 1, ", or give the last layer more units");
    }
    if (kind == TargetKind::probability && (value < 0 || value > 1)) {
      return fail("invalidData", "y: ", position(), " is ", targets[i], ", but ", network.outputs[0].loss.name,
                  " takes labels from 0 to 1; recode them, or use crossEntropy for more classes");
    }
  }
  return targets;
}

Result<> checkIds(int vocabulary, const TensorInfo& x, std::span<const uint8_t> bytes, int firstRow) {
  for (size_t i = 0; i < countOf(x.type, bytes); ++i) {
    const double id = valueAt(x.type, bytes, i);
    if (isIndex(id, vocabulary)) continue;
    const int64_t element = (int64_t{firstRow} * x.columns()) + static_cast<int64_t>(i);
    return fail("invalidData", "x: ", describePosition(element, x.columns()), " has the id ", id,
                ", but the vocabulary has ", vocabulary, " tokens; use whole numbers from 0 to ", vocabulary - 1,
                ", or give the embedding a larger vocabulary");
  }
  return {};
}

Result<std::vector<float>> readSampleWeights(const TensorInfo& info, std::span<const uint8_t> bytes) {
  std::vector<float> weights(countOf(info.type, bytes));
  for (size_t i = 0; i < weights.size(); ++i) {
    weights[i] = static_cast<float>(valueAt(info.type, bytes, i));
    if (std::isfinite(weights[i]) && weights[i] >= 0) continue;
    return fail("invalidData", "sampleWeights: row ", i, " is ", weights[i], "; use a finite number of at least 0");
  }
  return weights;
}

}  // namespace hg
