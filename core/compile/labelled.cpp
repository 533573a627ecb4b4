#include "compile/labelled.h"

#include <algorithm>

#include "base/text.h"
#include "compile/prepare.h"
#include "graph/ops.h"

namespace hg {
namespace {

std::vector<Value> valuesOf(const std::vector<Labelled>& parts) {
  std::vector<Value> values;
  for (const Labelled& part : parts) values.push_back(part.value);
  return values;
}

std::string inserted(std::string labels, int axis, char label) { return labels.insert(axis, 1, label); }

}  // namespace

Labelled Labelled::as(const std::string& order) const {
  std::vector<int> axes;
  for (const char label : order) axes.push_back(axis(label));
  return {permute(value, axes), order};
}

std::vector<Labelled> Labelled::along(char label) const {
  std::string others = labels;
  others.erase(axis(label), 1);
  std::vector<Labelled> parts;
  for (int i = 0; i < size(label); i++) parts.push_back({pick(value, axis(label), i), others});
  return parts;
}

Labelled Labelled::range(char label, Stride from, int count) const {
  const int at = axis(label);
  const int last = from.start + ((count - 1) * from.step);
  const int before = -std::min(0, std::min(from.start, last));
  Shape shape = value.shape();
  std::vector<Stride> strides(shape.size());
  shape[at] = before + std::max(shape[at], std::max(from.start, last) + 1);
  strides[at].start = before;
  const Value padded = pad(value, shape, strides);
  shape[at] = count;
  strides[at] = {from.start + before, from.step};
  return {slice(padded, shape, strides), labels};
}

Labelled Labelled::split(char label, char inner, int length) const {
  const int at = axis(label);
  Shape shape = value.shape();
  const int runs = ceilDiv(shape[at], length);
  shape[at] = length;
  shape.insert(shape.begin() + at, runs);
  return {reshape(range(label, {}, runs * length).value, shape), inserted(labels, at + 1, inner)};
}

Labelled Labelled::merged(char label, int count) const {
  const int at = axis(label);
  Shape shape = value.shape();
  for (int i = 1; i < count; i++) shape[at] *= shape[at + i];
  shape.erase(shape.begin() + at + 1, shape.begin() + at + count);
  return {reshape(value, shape), std::string(labels).erase(at + 1, count - 1)};
}

Labelled Labelled::unfolded(char label, char tap, Window window) const {
  window.axis = axis(label);
  return {unfold(value, {window}), labels + tap};
}

Labelled Labelled::stored() const { return {storedCopy(value), labels}; }

Labelled operandOf(Graph& graph, const Node& contraction, int side) {
  return {{&graph, contraction.inputs[side]}, contraction.labels[side]};
}

Labelled contract(const Labelled& a, const Labelled& b, const std::string& result) {
  return {contract(cat(a.labels, ",", b.labels, "->", result), a.value, b.value), result};
}

Labelled concat(const std::vector<Labelled>& parts, char label) {
  return {concat(valuesOf(parts), parts[0].axis(label)), parts[0].labels};
}

Labelled stack(const std::vector<Labelled>& parts, char label, char after) {
  const int axis = parts[0].axis(after) + 1;
  return {stack(valuesOf(parts), axis), inserted(parts[0].labels, axis, label)};
}

}  // namespace hg
