// A value with a letter for each axis, as a contraction names its operands. Rewrites of products are written on these,
// so that they hold wherever each axis lies.
#pragma once

#include <string>
#include <vector>

#include "graph/graph.h"

namespace hg {

struct Labelled {
  Value value;
  std::string labels;

  bool has(char label) const { return labels.contains(label); }
  int axis(char label) const { return static_cast<int>(labels.find(label)); }
  int size(char label) const { return value.size(axis(label)); }

  /// With its axes in another order.
  Labelled as(const std::string& order) const;
  /// Every position of an axis, without that axis.
  std::vector<Labelled> along(char label) const;
  /// `count` positions of an axis. Those outside it are zeros.
  Labelled range(char label, Stride from, int count) const;
  /// Cuts an axis into runs of `length`, the last filled with zeros. The runs keep the label.
  Labelled split(char label, char inner, int length) const;
  /// Joins `count` axes, from `label` on, under that label.
  Labelled merged(char label, int count) const;
  /// The window's axis is that of `label`, and its taps become the last axis.
  Labelled unfolded(char label, char tap, Window window) const;
  Labelled stored() const;
};

/// Operand 0 or 1 of a contraction.
Labelled operandOf(Graph& graph, const Node& contraction, int side);

Labelled contract(const Labelled& a, const Labelled& b, const std::string& result);
Labelled concat(const std::vector<Labelled>& parts, char label);
/// The new axis comes after that of `after`.
Labelled stack(const std::vector<Labelled>& parts, char label, char after);

}  // namespace hg
