// Checks the tensors that a caller gives. Their values stay with the host, which shows them a piece at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "model/model_graph.h"

namespace hg {

/// Row numbers travel as float32, which counts exactly up to here.
constexpr int kMaxRows = 1 << 24;

enum class ArrayType : uint8_t { float32, int32, uint8 };

struct TensorInfo {
  Shape shape;
  ArrayType type = ArrayType::float32;

  int rows() const { return shape[0]; }
  int columns() const { return static_cast<int>(elementCount({shape.begin() + 1, shape.end()})); }
};

/// Reads {shape, type, length}, where `type` is the name of the array's class. Errors have the given code.
Result<TensorInfo> parseTensorInfo(const Json& json, std::string_view place, std::string_view code);

/// Checks that `x` is [n, ...input].
Result<TensorInfo> checkInputs(const ModelGraph& network, const Json& x);
/// Checks that `y` holds a target for each of `rows` examples.
Result<TensorInfo> checkTargets(const ModelGraph& network, const Json& y, int rows);
Result<TensorInfo> checkSampleWeights(const Json& weights, int rows);

/// Checks that float32 values, which start at element `first` of a tensor with rows of `columns`, are finite.
Result<> checkFinite(std::span<const uint8_t> bytes, int64_t first, int columns, std::string_view place,
                     std::string_view code);
/// Rows of `y` from `firstRow` on, as floats, if they are all targets that the loss takes.
Result<std::vector<float>> readTargets(const ModelGraph& network, const TensorInfo& y, std::span<const uint8_t> bytes,
                                       int firstRow);
/// Checks that rows of `x` from `firstRow` on hold whole numbers below `vocabulary`.
Result<> checkIds(int vocabulary, const TensorInfo& x, std::span<const uint8_t> bytes, int firstRow);
/// All of the sample weights, if each is finite and not negative.
Result<std::vector<float>> readSampleWeights(const TensorInfo& info, std::span<const uint8_t> bytes);

}  // namespace hg
