#include "formats/onnx/walk.h"

#include <algorithm>
#include <utility>

#include "formats/onnx/layers.h"

namespace hg::onnx {

Result<Batch> Walk::apply(const Json& specs, Batch x) {
  for (const Json& spec : specs.items()) {
    const LayerSummary& summary = network->layers[next++];
    const LayerExport write = findLayerExport(summary.type);
    if (write == nullptr) return fail("internal", "layer ", next, " (", summary.type, ") has no ONNX export");
    writer->setScope(summary.name);
    x = HG_TRY(write({this, writer, &spec, &summary}, x));

    const std::string& activation = spec["activation"].string();
    if (activation.empty()) continue;
    const ActivationExport activate = findActivationExport(activation);
    if (activate == nullptr) return fail("internal", "the activation ", activation, " has no ONNX export");
    x = {activate(*writer, arranged(x, x.isChannelsFirst)), x.shape, x.isChannelsFirst};
  }
  return x;
}

Name Walk::arranged(const Batch& x, bool channelsFirst) const {
  Name name = x.isWhole ? writer->cast(x.name, DataType::float32) : x.name;
  if (x.isChannelsFirst == channelsFirst || x.rank() < 3) return name;
  std::vector<int> order{0};
  if (channelsFirst) order.push_back(x.rank() - 1);
  for (int axis = 1; axis < x.rank() - 1; ++axis) order.push_back(channelsFirst ? axis : axis + 1);
  if (!channelsFirst) order.push_back(1);
  return writer->node("Transpose", {name}, {{"perm", order}});
}

Name Walk::reshape(const Name& x, Shape example) const {
  if (example.size() == 1) return writer->node("Flatten", {x});
  example.insert(example.begin(), 0);  // To Reshape, a zero means the size that the axis already has.
  return writer->node("Reshape", {x, writer->integers(example)});
}

Site::Values Site::find(std::string_view role) const {
  const std::vector<Weight>& all = walk->network->weights;
  const auto found = std::ranges::find(all, cat(summary->name, ".", role), &Weight::name);
  if (found == all.end() || found->layer != summary->name) return {};
  return {found->shape, (*walk->weights)[found - all.begin()]};
}

Name Site::store(std::string_view role, const Shape& shape, std::span<const float> values) const {
  return writer->weight(cat(summary->name, ".", role), shape, values);
}

Name Site::weight(std::string_view role) const {
  const auto [shape, values] = find(role);
  return values.empty() ? Name() : store(role, shape, values);
}

Batch Site::gives(Name name, bool isChannelsFirst) const { return {std::move(name), summary->output, isChannelsFirst}; }

}  // namespace hg::onnx
