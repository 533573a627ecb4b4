// Translates a graph of primitives into ONNX nodes. Each value that an output needs is written by a Rule: one that the
// caller has set, else one that knows a faster operator for it and the nodes before it, else that of its primitive.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/onnx/tensor.h"
#include "graph/graph.h"

namespace hg::onnx {

class Translator;

struct Rule {
  /// The values that `write` reads: constants, and any that the rule's own value depends on.
  std::vector<Value> inputs;
  std::function<Tensor(Translator&)> write;
};

class Translator {
 public:
  Translator(Writer& out, Graph& graph) : writer(out), graph_(graph) {}

  Writer& writer;

  /// Says what one of the graph's inputs is, with its axes in our order.
  void bind(Value input, Name name, DataType type = DataType::float32);
  void setRule(Value value, Rule rule) { rules_.try_emplace(indexOf(value.id()), std::move(rule)); }
  /// Names the nodes up to `last`, back to those of the scope before.
  void setScope(Value last, const std::string& scope) { scopes_.try_emplace(indexOf(last.id()), scope); }

  /// Writes the values, and gives each whole, as floats, with its axes in our order.
  std::vector<Name> translate(const std::vector<Value>& outputs);

  // What follows is for rules.

  /// An input of the rule, as it is held.
  const Tensor& held(Value x) const { return tensors_[indexOf(x.id())]; }
  Tensor as(DataType type, Value x) const;
  /// At its full size, with its axes in `order`.
  Tensor whole(Value x, const Axes& order, DataType type = DataType::float32) const;
  /// The same, in the order that takes no transpose.
  Tensor whole(Value x) const { return whole(x, held(x).order(x.rank())); }
  /// Whole, with one axis for each group of its axes.
  Name merged(Value x, const std::vector<Axes>& groups) const;
  /// The inverse: `y`, from a value that has one axis for each group of its axes.
  Tensor split(Name name, Value y, const std::vector<Axes>& groups) const;
  /// Broadcasts to a shape, which may have the batch's axis.
  Name expand(Name name, const Shape& shape) const;
  /// A list of one int64.
  Name sizeOfAxis(int size) const;

 private:
  /// Finds the rule of each value that the outputs need, and gives those values.
  std::vector<NodeId> plan(const std::vector<Value>& outputs);
  void write(NodeId id);
  /// Writes the needed nodes of one scan.
  void writeScan(const std::vector<NodeId>& members);

  Graph& graph_;
  std::vector<Tensor> tensors_;
  std::map<int, Rule> rules_;
  std::map<int, std::string> scopes_;
  /// An input whose first axis is the batch's.
  Name batched_ = Name::none;
};

/// Of any primitive but an input and the ways into and out of a scan: primitives.cpp.
Rule primitiveRule(Value y);
/// Of a reshape, a slice and the other primitives that only rearrange, and of their adjoints: views.cpp.
Tensor translateView(Translator& translator, Value y);
/// MatMul, Gemm, Conv or ConvTranspose, for a contraction and any bias after it: products.cpp.
std::optional<Rule> productRule(Value y);
/// Softmax, for an exponential over its sum: softmax.cpp.
std::optional<Rule> softmaxRule(Value y);
/// MaxPool or AveragePool, for a reduction over windows: windows.cpp.
std::optional<Rule> poolRule(Value y);
/// Conv or ConvTranspose, for `y`: a contraction over windows, or that plus `bias`: windows.cpp.
std::optional<Rule> convolutionRule(Value product, Value y, Value bias);

}  // namespace hg::onnx
