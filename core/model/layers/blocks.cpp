// Layers that hold other layers.
#include <algorithm>

#include "graph/ops.h"
#include "model/layers/families.h"

namespace hg::layers {
namespace {

constexpr int kMaxBranches = 16;

Result<Value> concatenate(const Layer& layer, const std::vector<Value>& parts) {
  for (const Value part : parts) {
    Shape shape = exampleShape(part);
    shape.back() = parts[0].size(-1);
    if (shape != exampleShape(parts[0])) {
      return layer.options.refuse("cannot concatenate ", exampleShape(parts[0]), " and ", exampleShape(part),
                                  "; make the branches agree in every axis but the last");
    }
  }
  return concat(parts, -1);
}

/// The examples of x with leading axes of size 1, up to the rank of `other`.
Value raiseRank(Value x, Value other) {
  Shape shape = x.shape();
  shape.insert(shape.begin() + 1, std::max(other.rank() - x.rank(), 0), 1);
  return reshape(x, shape);
}

Result<Value> multiply(const Layer& layer, Value first, Value second) {
  const Value a = raiseRank(first, second);
  const Value b = raiseRank(second, first);
  for (int axis = 1; axis < a.rank(); ++axis) {
    if (a.size(axis) != b.size(axis) && a.size(axis) != 1 && b.size(axis) != 1) {
      return layer.options.refuse("cannot multiply ", exampleShape(first), " and ", exampleShape(second),
                                  "; counted from the last axis, make their sizes equal or 1");
    }
  }
  const Value product = a * b;
  HG_TRY(layer.reserve("output", exampleShape(product)));
  layer.countFlops(product, 1);
  return product;
}

}  // namespace

Result<Value> residual(Layer& layer, Value x) {
  Options& options = layer.options;
  const Json& body = options.raw("layers");
  const Json& shortcut = options.raw("shortcut");
  if (!body.isArray() || body.items().empty()) options.expect("layers", "a list of at least one layer");
  if (options.has("shortcut") && !shortcut.isArray()) options.expect("shortcut", "a list of layers");
  HG_TRY(options.finish());
  const Value y = HG_TRY(layer.forward->apply(body, x, &layer));
  const Value skipped = HG_TRY(layer.forward->apply(shortcut, x, &layer));
  if (y.shape() != skipped.shape()) {
    return options.refuse("its layers give ", exampleShape(y), ", which cannot be added to ", exampleShape(skipped),
                          "; keep the shape, or give a shortcut that changes it in the same way");
  }
  layer.countFlops(y, 1);
  return y + skipped;
}

Result<Value> parallel(Layer& layer, Value x) {
  Options& options = layer.options;
  const Json& branches = options.raw("branches");
  const int count = sizeOf(branches.items());
  if (!branches.isArray() || count < 2 || count > kMaxBranches ||
      !std::ranges::all_of(branches.items(), &Json::isArray)) {
    options.expect("branches", cat("a list of 2 to ", kMaxBranches, " lists of layers"));
  }
  const bool isProduct = options.has("join") && HG_TRY(options.choice("join", {"concat", "product"})) == 1;
  HG_TRY(options.finish());
  std::vector<Value> parts;
  for (const Json& branch : branches.items()) parts.push_back(HG_TRY(layer.forward->apply(branch, x, &layer)));
  if (!isProduct) return concatenate(layer, parts);
  Value product = parts[0];
  for (int i = 1; i < count; ++i) product = HG_TRY(multiply(layer, product, parts[i]));
  return product;
}

}  // namespace hg::layers
