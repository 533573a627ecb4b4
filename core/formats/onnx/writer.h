// Collects the nodes and constants of an ONNX graph, and encodes the file. It knows nothing about layers.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/shape.h"
#include "formats/onnx/protobuf.h"

namespace hg::onnx {

/// The first operator set with LayerNormalization.
constexpr int kOpset = 17;

/// The values of TensorProto.DataType.
enum class DataType : uint8_t { float32 = 1, uint8 = 2, int32 = 6, int64 = 7, string = 8, boolean = 9, float64 = 11 };

/// The one operator that is taken from the domain ai.onnx.ml.
constexpr std::string_view kLabelEncoder = "LabelEncoder";

/// A value of the graph. An empty name leaves out an optional input.
using Name = std::string;

struct Attribute {
  Attribute(std::string_view name, int value);
  Attribute(std::string_view name, double value);
  Attribute(std::string_view name, const char* value);
  Attribute(std::string_view name, const std::vector<int>& values);
  Attribute(std::string_view name, const std::vector<std::string>& values);
  Proto encoded;
};

class Writer {
 public:
  /// What is made from now on is named `<scope>/...`.
  void setScope(std::string scope) { scope_ = std::move(scope); }

  /// Declares an input [batch, ...example].
  Name input(std::string_view name, DataType type, const Shape& example);
  /// Declares an output [batch, ...example], which ends the life of the name `value`.
  void output(std::string_view name, const Name& value, const Shape& example, DataType type = DataType::float32);

  Name node(std::string_view op, std::vector<Name> inputs, const std::vector<Attribute>& attributes = {});
  /// A node with several outputs.
  std::vector<Name> node(std::string_view op, std::vector<Name> inputs, const std::vector<Attribute>& attributes,
                         int outputs);
  Name cast(const Name& value, DataType type);

  Name weight(std::string_view name, const Shape& shape, std::span<const float> values);
  Name scalar(float value);
  /// A scalar in double precision.
  Name wide(double value);
  /// A list of int64, as operators take for shapes and axes.
  Name integers(const std::vector<int>& values);

  /// The file. `metadata` is an object of strings.
  std::vector<uint8_t> finish(std::string_view producerVersion, const Json& metadata) const;

 private:
  struct Operation {
    std::string op;
    std::vector<Name> inputs;
    std::vector<Name> outputs;
    Proto attributes;
  };

  Name unique(std::string_view wanted);
  Name initializer(std::string_view name, DataType type, const Shape& shape, std::span<const uint8_t> bytes);

  std::string scope_;
  std::set<Name> names_;
  std::vector<Operation> operations_;
  /// Fields of the GraphProto. The weights are most of a file, so they stay apart until it is put together.
  std::vector<Proto> initializers_;
  Proto ports_;
};

}  // namespace hg::onnx
