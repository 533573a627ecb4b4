#include "model/layer_builder.h"

#include <algorithm>
#include <utility>

#include "model/forward.h"
#include "model/noise.h"
#include "model/wiring.h"

namespace hg {
namespace {

/// The time to make a matrix orthogonal grows faster than its size. This many take about a second.
constexpr int64_t kMaxOrthogonalSize = 1 << 20;

void accumulate(Value& sum, Value term) { sum = sum ? sum + term : term; }

std::string weightName(const ModelGraph& model, const LayerNode& layer, std::string_view role) {
  return cat(model.layers[layer.owner].name, ".", role);
}

/// Null if there is none of that name.
Value* findNamed(std::vector<NamedValue>& values, const std::string& name) {
  const auto found = std::ranges::find(values, name, &NamedValue::name);
  return found == values.end() ? nullptr : &found->value;
}

}  // namespace

LayerBuilder::LayerBuilder(Forward& forward, int position, std::vector<Flow> flows)
    : node(forward.model->layers[position]),
      place(placeOfLayer(*forward.model, position)),
      inputs(std::move(flows)),
      lengths(inputs[0].lengths),
      forward_(&forward),
      position_(position) {}

bool LayerBuilder::training() const { return forward_->pass.training; }

Value LayerBuilder::realRows() const { return forward_->pass.mask; }

Result<> LayerBuilder::expectSpatial(Value x, int axes) const {
  if (x.rank() == axes + 2) return {};
  return refuse("expects ", axes == 1 ? "[steps, channels]" : "[height, width, channels]", " but got ", exampleShape(x),
                "; give the input that shape, or add a reshape layer before it");
}

Result<> LayerBuilder::reserve(std::string_view what, const Shape& example) const {
  if (forward_->findings == nullptr) return {};
  if (elementCount(example) > kMaxExampleSize) {
    return fail("tooLarge", place.text, ": its ", what, " of shape ", example, " would be past the limit of ",
                kMaxExampleSize, " values for one example; use a smaller layer or smaller examples");
  }
  forward_->findings->widest = std::max(forward_->findings->widest, elementCount(example));
  return {};
}

void LayerBuilder::countFlops(Value x, int64_t each) const {
  // An oversized value is refused once the layer is built, and must not overflow the count before then.
  countFlops(std::min<int64_t>(elementCount(exampleShape(x)), kMaxExampleSize) * each);
}

void LayerBuilder::countFlops(int64_t count) const {
  if (forward_->findings != nullptr) forward_->findings->layers[position_].flops += count;
}

Result<Value> LayerBuilder::declare(std::string_view role, const Shape& shape, Initializer initializer,
                                    bool isTrainable) const {
  const ModelGraph& model = *forward_->model;
  const std::string name = weightName(model, node, role);
  const int found = model.findWeight(node, role);
  if (found < 0 && node.owner == position_ && forward_->purpose == Forward::Purpose::declare) {
    forward_->findings->weights.push_back({name, shape, initializer, node.name, isTrainable});
    forward_->findings->layers[position_].parameters += elementCount(shape);
    forward_->parameters += elementCount(shape);
    if (forward_->parameters > kMaxParameters) {
      return fail("tooLarge", place.text, ": its ", role, " of shape ", shape, " takes the model past the limit of ",
                  kMaxParameters, " parameters; use smaller layers");
    }
  } else if (found < 0 || model.weights[found].shape != shape) {
    return refuse("needs a ", role, " of shape ", shape, ", but ", quote(model.layers[node.owner].name), " has ",
                  found < 0 ? "none" : cat(model.weights[found].shape),
                  "; give layers that share weights the same options, and inputs of the same width");
  }
  return inputs[0].value.graph()->input({name, shape});
}

Result<Value> LayerBuilder::weight(std::string_view role, const Shape& shape, Initializer initializer) const {
  return declare(role, shape, initializer, node.trainable);
}

Result<Value> LayerBuilder::matrix(std::string_view role, const Shape& shape, double fanIn, double fanOut,
                                   std::optional<Initializer> usual) const {
  const auto& [given, l1, l2] = node.matrices;
  const bool rectifies = node.activation != nullptr && node.activation->rectifies;
  const Initializer scaled = rectifies ? Initializer::he(fanIn) : Initializer::glorot(fanIn, fanOut);
  const Initializer initializer = given ? given->forFans(fanIn, fanOut) : usual.value_or(scaled);
  if (initializer.draw == Initializer::Draw::orthogonal && elementCount(shape) > kMaxOrthogonalSize) {
    return fail("tooLarge", place.text, ": an orthogonal ", role, " has at most ", kMaxOrthogonalSize,
                " values, but got ", shape, "; use another initializer");
  }
  const Value w = HG_TRY(weight(role, shape, initializer));
  if (learns() && node.owner == position_) {
    if (l1 > 0) accumulate(forward_->result.penalty, sumAll(abs(w)) * l1);
    if (l2 > 0) accumulate(forward_->result.penalty, sumAll(w * w) * l2);
  }
  return w;
}

Result<Value> LayerBuilder::statistic(std::string_view role, const Shape& shape, Initializer initializer) const {
  const Value stored = HG_TRY(declare(role, shape, initializer, false));
  const Value* updated = findNamed(forward_->result.updates, weightName(*forward_->model, node, role));
  return updated != nullptr ? *updated : stored;
}

void LayerBuilder::update(std::string_view role, Value next) const {
  const std::string name = weightName(*forward_->model, node, role);
  if (Value* updated = findNamed(forward_->result.updates, name)) {
    *updated = next;
  } else {
    forward_->result.updates.push_back({name, next});
  }
}

Value LayerBuilder::initialState(std::string_view role, Value fallback) const {
  const Value* given = findNamed(forward_->pass.initialState, cat(node.name, ".", role));
  return given != nullptr ? *given : fallback;
}

void LayerBuilder::finalState(std::string_view role, Value last) const {
  forward_->result.finalState.push_back({cat(node.name, ".", role), last});
}

Value LayerBuilder::uniform(const Shape& shape) const {
  require(static_cast<bool>(forward_->pass.keys), "a random layer is trained with keys");
  return uniformNoise(forward_->pass.keys, forward_->streams++, shape);
}

void LayerBuilder::addLoss(Value perExample) const {
  accumulate(forward_->result.addedLoss, perExample);
  forward_->lossLayers.push_back(position_);
}

Result<> LayerBuilder::expectIds(Value x, int vocabulary) const {
  if (forward_->findings == nullptr) return {};
  // Only a model's own input can be checked against the vocabulary before it reaches a device.
  for (size_t i = 0; i < forward_->inputs.size(); ++i) {
    if (beforeReshape(x) != forward_->inputs[i].value) continue;
    int& bound = forward_->findings->inputs[i].vocabulary;
    bound = bound > 0 ? std::min(bound, vocabulary) : vocabulary;
    return {};
  }
  return refuse("expects one of the model's inputs as ids, but a layer has changed it; put the embedding first, or ",
                "name the input with from");
}

int LayerBuilder::countOperations(int count) const { return forward_->operations += count; }

void LayerBuilder::changeLengths(LengthChange change) {
  const auto [times, plus, over] = change;
  if (!lengths || (times == 1 && plus == 0 && over == 1)) return;
  forward_->lengthRules.push_back({position_, forward_->numberOf(lengths), change});
  lengths = (lengths * times) + plus;
  // The half keeps a rounded quotient on the right side of a whole number.
  if (over > 1) lengths = floor((lengths + 0.5) * (1.0 / over));
  forward_->lengths.push_back(lengths);
}

Value LayerBuilder::commonLengths(Value a, Value b) const {
  if (a && b && a != b) {
    forward_->lengthRules.push_back({position_, forward_->numberOf(a), {}, forward_->numberOf(b)});
    forward_->lengths.push_back(a);
  }
  return a ? a : b;
}

}  // namespace hg
