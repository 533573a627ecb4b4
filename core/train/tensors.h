// Checks the tensors that a caller gives. Their values stay with the host, which shows them a piece at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/json.h"
#include "model/model_graph.h"

namespace hg {

/// Row numbers travel as float32, which counts exactly up to here.
constexpr int kMaxRows = 1 << 24;

enum class ArrayType : uint8_t { float32, int32, uint8 };

constexpr size_t bytesOf(ArrayType type) { return type == ArrayType::uint8 ? 1 : 4; }

struct TensorInfo {
  Shape shape;
  ArrayType type = ArrayType::float32;

  int rows() const { return shape[0]; }
  int columns() const { return static_cast<int>(elementCount({shape.begin() + 1, shape.end()})); }
};

/// Reads {shape, type, length}, where `type` is the name of the array's class. Errors have the given code.
Result<TensorInfo> parseTensorInfo(const Json& json, std::string_view place, std::string_view code);

/// Whether `shape` is [n, ...example]. A last axis of one makes no difference: [28, 28] is a [28, 28, 1] image.
bool holdsRowsOf(const Shape& shape, const Shape& example);

// These check shapes, and fail with `invalidData` or `tooLarge`, naming `place`.
Result<> checkInputs(const ModelInput& input, const TensorInfo& x, std::string_view place);
Result<> checkTargets(const Loss& loss, const TensorInfo& y, int rows, std::string_view place);
Result<> checkSampleWeights(const Loss& loss, const TensorInfo& weights, int rows, std::string_view place);

/// Checks that float32 values, which start at element `first` of a tensor with rows of `columns`, are finite.
Result<> checkFinite(std::span<const uint8_t> bytes, int64_t first, int columns, std::string_view place,
                     std::string_view code);

/// Some values of a tensor with rows of `columns`, from its element `first` on.
struct TensorPiece {
  std::span<const uint8_t> bytes;
  ArrayType type = ArrayType::float32;
  int64_t first = 0;
  int columns = 1;
  std::string_view place;
};

// These check values, and fail with `invalidData`. Those that read them fill `floats`.
/// Whole numbers below `vocabulary`.
Result<> checkIds(const TensorPiece& piece, int vocabulary);
/// Whole numbers from 1 to `steps`.
Result<> readLengths(const TensorPiece& piece, int steps, std::span<float> floats);
/// Targets that the loss takes or ignores.
Result<> readTargets(const TensorPiece& piece, const Loss& loss, std::span<float> floats);
/// Finite numbers, which are not negative unless `isSigned`.
Result<> readSampleWeights(const TensorPiece& piece, bool isSigned, std::span<float> floats);

}  // namespace hg
