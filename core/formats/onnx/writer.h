// Collects the nodes and constants of an ONNX graph, and encodes the file. It knows nothing about layers or primitives.
// A node that is asked for twice is written once, and whatever no output needs is left out.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema_types.h"
#include "base/shape.h"
#include "formats/onnx/protobuf.h"
#include "model/limits.h"

namespace hg::onnx {

/// The first operator set with LayerNormalization.
constexpr int kOpset = 17;

/// In a shape, the axis whose size is only known when the file runs. No axis of an example can be this long.
constexpr int kBatch = kMaxExampleSize + 1;

/// The values of TensorProto.DataType.
enum class DataType : uint8_t { float32 = 1, uint8 = 2, int32 = 6, int64 = 7, string = 8, boolean = 9, float64 = 11 };

/// The one operator that is taken from the domain ai.onnx.ml.
constexpr std::string_view kLabelEncoder = "LabelEncoder";

/// A value of the graph. Its text is chosen when the file is encoded. `none` leaves out an optional input.
enum class Name : int { none };

struct Attribute {
  Attribute(std::string_view name, int value);
  Attribute(std::string_view name, double value);
  Attribute(std::string_view name, const char* value);
  Attribute(std::string_view name, const std::vector<int>& values);
  Attribute(std::string_view name, const std::vector<std::string>& values);
  Proto encoded;
};

/// An input or an output of a graph. Those of a loop's body have no shape.
struct Port {
  Name value = Name::none;
  DataType type = DataType::float32;
  std::optional<Shape> shape = {};
};

struct Subgraph;

struct Operation {
  std::string op;
  std::vector<Name> inputs;
  Proto attributes;
  std::vector<Name> outputs = {};
  std::shared_ptr<const Subgraph> body = {};
};

struct Subgraph {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<Operation> operations;
};

struct Initializer {
  DataType type;
  Shape shape;
  std::span<const uint8_t> bytes;
};

struct ValueInfo {
  /// The name that it gets, unless a port or an earlier value has that.
  std::string label;
  std::optional<Initializer> initializer = {};
  /// For the result of a reshape: what was reshaped, and its shape.
  Name origin = Name::none;
  Shape originShape = {};
};

class Writer {
 public:
  /// What is made from now on is named `<scope>/...`.
  void setScope(std::string scope) { scope_ = std::move(scope); }

  Name input(std::string_view name, DataType type, const Shape& shape);
  void output(std::string_view name, Name value, const Shape& shape, DataType type = DataType::float32);

  Name node(std::string_view op, std::vector<Name> inputs, const std::vector<Attribute>& attributes = {});
  /// A node with several outputs.
  std::vector<Name> node(std::string_view op, std::vector<Name> inputs, const std::vector<Attribute>& attributes,
                         int outputs);
  Name cast(Name value, DataType type);
  /// These two rearrange a weight as it is stored, and otherwise write a node if one is needed.
  Name reshape(Name value, const Shape& from, const Shape& to);
  Name transpose(Name value, const std::vector<int>& order);

  /// The values must outlast the writer.
  Name weight(std::string_view name, const Shape& shape, std::span<const float> values);
  /// A weight that was made for the file, which the writer keeps.
  Name derivedWeight(std::string_view name, const Shape& shape, std::span<const float> values);
  Name scalar(float value);
  /// A scalar in double precision.
  Name wide(double value);
  /// A list of int64, as operators take for shapes and axes, or with `shape` a tensor of them.
  Name integers(const std::vector<int>& values, const std::optional<Shape>& shape = {});

  /// Starts the body of a Scan, and gives its inputs. Nodes go into the body until endScan().
  std::vector<Name> beginScan(int inputs);
  /// Writes the Scan, and gives an output for each of the body's `results`.
  std::vector<Name> endScan(const std::vector<Name>& results, std::vector<Name> inputs,
                            const std::vector<Attribute>& attributes);

  std::vector<uint8_t> finish(std::string_view producerVersion, const ByName<std::string>& metadata) const;

 private:
  /// A graph in the making, with the outputs of its nodes by what they compute.
  struct Open {
    Subgraph graph;
    std::map<std::string, std::vector<Name>> results;
  };

  const ValueInfo& infoOf(Name value) const { return values_[static_cast<size_t>(value)]; }
  Name add(ValueInfo info);
  /// Copies the bytes, unless the same are there under that label.
  Name constant(std::string label, DataType type, const Shape& shape, std::span<const uint8_t> bytes);
  /// A value that nothing else has as its port, and that a node of the open graph makes.
  Name ownValue(Name value);

  std::string scope_;
  std::vector<ValueInfo> values_{1};
  std::vector<Open> open_{1};
  std::map<std::pair<std::string, std::vector<uint8_t>>, Name> constants_;
  /// The other shapes of each weight.
  std::map<std::pair<Name, Shape>, Name> reshaped_;
};

}  // namespace hg::onnx
