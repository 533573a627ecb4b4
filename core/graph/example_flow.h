// Follows the examples of a batch through a graph: where they stay apart, and each one's part of a sum over them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/graph.h"

namespace hg {

/// What a node holds of a batch's examples.
enum class Holding : uint8_t {
  /// Nothing: its value does not depend on them.
  none,
  /// Each example has an equal run of the first axis, which depends on no other.
  apart,
  /// A sum over the examples, or a linear function of such sums.
  summed,
  /// Anything else.
  mixed,
};

class ExampleFlow {
 public:
  /// `roots` are the values by which examples enter, [batch, ...]. A batch has at least 2.
  explicit ExampleFlow(std::span<const Value> roots);

  int batch() const { return batch_; }
  Holding holding(Value value);
  /// The first node, up to `last`, in which examples meet. No value if there is none.
  Value firstMeeting(Value last);
  /// [batch, ...shape]: the terms of a value that is `summed`, one for each example.
  Value terms(Value sum);

 private:
  void judgeNewNodes();
  Holding judge(const Node& node) const;
  Holding judgeApart(const Node& node) const;
  Value splitSum(Node node);
  Value followTerms(Node node);

  Graph* graph_;
  int batch_;
  std::vector<Value> roots_;
  /// Both by node, as far as they have been needed.
  std::vector<Holding> holdings_;
  std::vector<Value> terms_;
};

}  // namespace hg
