#include "train/tensors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>

#include "base/range.h"
#include "base/suggest.h"

namespace hg {
namespace {

constexpr std::array<std::string_view, 3> kArrayNames{"Float32Array", "Int32Array", "Uint8Array"};
constexpr size_t kMaxRank = 8;
/// Room for probabilities that were rounded, as in a file.
constexpr double kSoftLabelTolerance = 0.02;

template <class T>
T load(std::span<const uint8_t> bytes, size_t index) {
  T value{};
  std::memcpy(&value, bytes.data() + (index * sizeof(T)), sizeof(T));
  return value;
}

double valueAt(const TensorPiece& piece, size_t index) {
  if (piece.type == ArrayType::float32) return load<float>(piece.bytes, index);
  return piece.type == ArrayType::int32 ? load<int32_t>(piece.bytes, index) : piece.bytes[index];
}

bool isIndex(double value, int bound) { return value >= 0 && value < bound && value == std::floor(value); }

Shape withoutLastOne(Shape shape) {
  if (!shape.empty() && shape.back() == 1) shape.pop_back();
  return shape;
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

/// Such as "y: row 3, column 1".
std::string describePlace(const TensorPiece& piece, size_t index) {
  return cat(piece.place, ": ", describePosition(piece.first + static_cast<int64_t>(index), piece.columns));
}

Result<> checkSoftLabels(const TensorPiece& piece, int classes, std::span<const float> chances) {
  for (size_t first = 0; first < chances.size(); first += classes) {
    double sum = 0;
    for (const float chance : chances.subspan(first, classes)) sum += chance;
    if (std::abs(sum - 1) <= kSoftLabelTolerance) continue;
    return fail(
        "invalidData", describePlace(piece, first), " begins a soft label that sums to ", static_cast<float>(sum),
        "; give probabilities that sum to 1, or use binaryCrossEntropy for labels that do not exclude each other");
  }
  return {};
}

}  // namespace

Result<TensorInfo> parseTensorInfo(const Json& json, std::string_view place, std::string_view code) {
  if (!json.isObject()) {
    return fail(code, place, ": expects a tensor, { shape, data }, but got ",
                json.isNull() ? "undefined" : json.string());
  }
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

bool holdsRowsOf(const Shape& shape, const Shape& example) {
  return !shape.empty() && withoutLastOne({shape.begin() + 1, shape.end()}) == withoutLastOne(example);
}

Result<> checkInputs(const ModelInput& input, const TensorInfo& x, std::string_view place) {
  if (!holdsRowsOf(x.shape, input.shape)) {
    const bool isSequence = input.vocabulary > 0 || input.shape.size() == 2;
    const bool isShort = isSequence && x.shape.size() == input.shape.size() + 1 && x.shape[1] < input.shape[0] &&
                         std::equal(input.shape.begin() + 1, input.shape.end(), x.shape.begin() + 2);
    return fail("invalidData", place, ": expects shape ", describeRows("n", input.shape), " for n examples, but got ",
                x.shape, "; ",
                isShort ? "pad each sequence at its end and give lengths" : "put the examples first, even a single one",
                ", or change the spec's input");
  }
  if (input.vocabulary > 0 && x.type == ArrayType::uint8) {
    return fail("invalidData", place, ": the model takes token ids, but a Uint8Array holds pixels; use an Int32Array");
  }
  if (x.rows() <= kMaxRows) return {};
  return fail("tooLarge", place, ": ", x.rows(), " examples are past the limit of ", kMaxRows, "; pass them in parts");
}

Result<> checkTargets(const Loss& loss, const TensorInfo& y, int rows, std::string_view place) {
  const bool suits = holdsRowsOf(y.shape, loss.target) || (loss.takesSoftLabels && holdsRowsOf(y.shape, loss.output));
  if (suits && y.rows() == rows) return {};
  const char* labels = loss.target.empty() ? "one class index" : "a class index for each position";
  const bool lacksFlatten =
      loss.output.size() > 1 && !y.shape.empty() && y.rows() == rows && sizeOf(y.shape) <= sizeOf(loss.target);
  return fail("invalidData", place, ": expects shape ", withLeading(rows, loss.target), " but got ", y.shape,
              "; give each of the ", rows, " examples in x ",
              loss.targets == TargetKind::label ? labels : "one target for each output",
              lacksFlatten           ? ", or add a flatten layer before the dense ones"
              : loss.takesSoftLabels ? cat(", or give probabilities of shape ", withLeading(rows, loss.output))
                                     : "");
}

Result<> checkSampleWeights(const Loss& loss, const TensorInfo& weights, int rows, std::string_view place) {
  const Shape& shape = weights.shape;
  if (!shape.empty() && shape[0] == rows && loss.takesWeights({shape.begin() + 1, shape.end()})) return {};
  const bool weighsTargets = elementCount(loss.target) > 1 && loss.takesWeights(loss.target);
  return fail("invalidData", place, ": expects shape [", rows, "] but got ", shape,
              "; give each example in x one weight",
              weighsTargets ? cat(", or weights for the first axes of ", withLeading(rows, loss.target)) : "");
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

Result<> checkIds(const TensorPiece& piece, int vocabulary) {
  for (size_t i = 0; i < piece.bytes.size() / bytesOf(piece.type); ++i) {
    const double id = valueAt(piece, i);
    if (isIndex(id, vocabulary)) continue;
    return fail("invalidData", describePlace(piece, i), " has the id ", id, ", but the vocabulary has ", vocabulary,
                " tokens; use whole numbers from 0 to ", vocabulary - 1, ", or give the embedding a larger vocabulary");
  }
  return {};
}

Result<> readLengths(const TensorPiece& piece, int steps, std::span<float> floats) {
  for (size_t i = 0; i < floats.size(); ++i) {
    floats[i] = static_cast<float>(valueAt(piece, i));
    if (isIndex(floats[i] - 1.0, steps)) continue;
    return fail("invalidData", describePlace(piece, i), " is ", floats[i],
                "; use a whole number from 1 to the input's ", steps, " steps",
                floats[i] == 0 ? ", and give an empty sequence one step of a placeholder" : "");
  }
  return {};
}

Result<> readTargets(const TensorPiece& piece, const Loss& loss, std::span<float> floats) {
  if (piece.type == ArrayType::float32)
    HG_TRY(checkFinite(piece.bytes, piece.first, piece.columns, piece.place, "invalidData"));
  const bool isSoft = piece.columns > elementCount(loss.target);
  for (size_t i = 0; i < floats.size(); ++i) {
    const float value = floats[i] = static_cast<float>(valueAt(piece, i));
    if (!isSoft && value == loss.ignore) continue;
    if (!isSoft && loss.targets == TargetKind::label && !isIndex(value, loss.classes)) {
      return fail("invalidData", describePlace(piece, i), " has the label ", value, ", but the model has ",
                  loss.classes, " classes; use whole numbers from 0 to ", loss.classes - 1,
                  value < 0 ? cat(", or give the loss ignore: ", value) : ", or give the last layer more units");
    }
    if ((isSoft || loss.targets == TargetKind::probability) && (value < 0 || value > 1)) {
      return fail("invalidData", describePlace(piece, i), " is ", value, ", but ", loss.name,
                  " takes labels from 0 to 1; ",
                  isSoft ? "give probabilities, not logits" : "recode them, or use crossEntropy for more classes");
    }
  }
  return isSoft ? checkSoftLabels(piece, loss.classes, floats) : Result<>{};
}

Result<> readSampleWeights(const TensorPiece& piece, bool isSigned, std::span<float> floats) {
  for (size_t i = 0; i < floats.size(); ++i) {
    const float weight = floats[i] = static_cast<float>(valueAt(piece, i));
    if (std::isfinite(weight) && (isSigned || weight >= 0)) continue;
    return fail("invalidData", describePlace(piece, i), " is ", weight, "; use a finite number",
                isSigned ? "" : " of at least 0, or for negative weights give the loss normalize: false");
  }
  return {};
}

}  // namespace hg
