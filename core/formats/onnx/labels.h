// Sorts the labels of a contraction by the part that they play in a matrix product.
#pragma once

#include <string>
#include <string_view>

#include "formats/onnx/tensor.h"

namespace hg::onnx {

/// [stacks, rows, inner] times [stacks, inner, columns].
struct ProductLabels {
  std::string stacks;
  std::string rows;
  std::string inner;
  std::string columns;

  ProductLabels(std::string_view left, std::string_view right, std::string_view result) {
    for (const char label : left) (!result.contains(label) ? inner : right.contains(label) ? stacks : rows) += label;
    for (const char label : right) {
      if (!left.contains(label)) columns += label;
    }
  }
};

/// The axes that have the labels `wanted`, in a tensor whose own are `labels`.
inline Axes axesOf(std::string_view wanted, std::string_view labels) {
  Axes axes;
  for (const char label : wanted) axes.push_back(static_cast<int>(labels.find(label)));
  return axes;
}

/// A group for each of the axes.
inline std::vector<Axes> apart(const Axes& axes) {
  std::vector<Axes> groups;
  for (const int axis : axes) groups.push_back({axis});
  return groups;
}

}  // namespace hg::onnx
