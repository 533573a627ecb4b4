#include "train/data_description.h"

#include <algorithm>
#include <string>

#include "base/suggest.h"

namespace hg {
namespace {

constexpr const char* kCode = "invalidData";

template <class Ports>
std::vector<std::string> namesOf(const Ports& ports) {
  std::vector<std::string> names;
  for (const auto& port : ports) names.push_back(port.name);
  return names;
}

/// A member of the data set, which holds one tensor for each of some ports: the model's inputs, outputs or states.
struct Member {
  const char* name;
  /// What its ports are called in a message.
  const char* noun;
  const Json& json;
  std::vector<std::string> ports;

  const Json& byName() const { return json["byName"]; }
  /// The tensor for a port, or null. A single port needs no name.
  const Json& at(int port) const { return byName().isObject() ? byName()[ports[port]] : json; }

  /// `others` are names to pass over.
  Result<> checkNames(const std::vector<std::string>& others) const {
    if (!byName().isObject()) {
      if (json.isNull() || ports.size() == 1) return {};
      return fail(kCode, name, ": expects a tensor for each ", noun, " by name, as in { ", join(ports, ", "),
                  " }, but got ", json.isObject() ? "one tensor" : json.string());
    }
    if (ports.size() == 1 && ports[0].empty()) {
      return fail(kCode, name, ": expects a tensor, { shape, data }, but got { ", join(byName().keys(), ", "),
                  " }; this model's ", noun, " has no name");
    }
    for (const std::string& key : byName().keys()) {
      if (std::ranges::contains(ports, key) || std::ranges::contains(others, key)) continue;
      return fail(kCode, name, ": the model has no ", noun, " ", quote(key), "; ", suggest(key, ports));
    }
    return {};
  }

  Result<DataTensor> read(TensorUse use, int port) const {
    DataTensor tensor{{{use, port}}, {name}};
    if (byName().isObject()) tensor.path.push_back(ports[port]);
    if (at(port).isNull() && !ports[0].empty()) {
      return fail(kCode, name, ": the ", noun, " ", quote(ports[port]), " is missing; give a tensor under that name");
    }
    tensor.info = HG_TRY(parseTensorInfo(at(port), tensor.place(), kCode));
    return tensor;
  }
};

class Describer {
 public:
  Describer(const ModelGraph& network, const ModelGraph& whole, const Json& data)
      : network_(network), whole_(whole), data_(data) {}

  Result<> addInputs() {
    const Member x{"x", "input", data_["x"], namesOf(network_.inputs)};
    if (!x.byName()["x"].isNull() && !std::ranges::contains(whole_.inputs, "x", &ModelInput::name) &&
        !std::ranges::contains(x.ports, "x")) {
      return fail(kCode, "x: got a whole data set; give its x alone, as in predict(data.x, { lengths })");
    }
    HG_TRY(x.checkNames(namesOf(whole_.inputs)));
    for (int i = 0; i < sizeOf(network_.inputs); ++i) {
      const ModelInput& input = network_.inputs[i];
      DataTensor tensor = HG_TRY(x.read(TensorUse::inputs, i));
      HG_TRY(checkInputs(input, tensor.info, tensor.place()));
      if (i == 0) examples.rows = tensor.info.rows();
      if (tensor.info.rows() != examples.rows) {
        return fail(kCode, tensor.place(), ": has ", tensor.info.rows(), " examples, but x.", x.ports[0], " has ",
                    examples.rows, "; give every input a row for each example");
      }
      // Any integer is a valid input, except as a token id.
      tensor.needsScan = tensor.info.type == ArrayType::float32 || input.vocabulary > 0;
      add(std::move(tensor));
    }
    return {};
  }

  Result<> addLengths() {
    if (data_["lengths"].isNull()) return {};
    const Member lengths{"lengths", "input", data_["lengths"], namesOf(network_.inputs)};
    HG_TRY(lengths.checkNames(namesOf(whole_.inputs)));
    std::vector<bool> isPadded(network_.inputs.size());
    for (int i = 0; i < sizeOf(network_.inputs); ++i) {
      if (lengths.at(i).isNull()) continue;
      isPadded[i] = true;
      HG_TRY(addRows(HG_TRY(lengths.read(TensorUse::lengths, i)), {}, "its number of real steps"));
    }
    examples.lengthPlan = HG_TRY(planLengths(network_, isPadded));
    for (int i = 0; i < sizeOf(network_.outputs); ++i) {
      if (examples.lengthPlan->outputs[i] < 0) continue;
      const ModelOutput& output = network_.outputs[i];
      if (output.loss.targets == TargetKind::label && output.shape.size() == 1) {
        return fail(kCode, "lengths: the padded steps of ", output.name.empty() ? "the output" : quote(output.name),
                    " would count as classes; end in [steps, classes], or pool the steps first");
      }
      add({{{TensorUse::outputLengths, i}}, {}, {{examples.rows}}, false});
    }
    return {};
  }

  Result<> addInitialState() {
    if (data_["initialState"].isNull()) return {};
    const Member state{"initialState", "state", data_["initialState"], namesOf(network_.states)};
    if (state.ports.empty())
      return fail(kCode, "initialState: the model has no gru or lstm layer that carries a state; leave it out");
    HG_TRY(state.checkNames(namesOf(whole_.states)));
    for (int i = 0; i < sizeOf(network_.states); ++i) {
      if (state.at(i).isNull()) continue;
      DataTensor tensor = HG_TRY(state.read(TensorUse::initialState, i));
      tensor.needsScan = tensor.info.type == ArrayType::float32;
      HG_TRY(addRows(std::move(tensor), network_.states[i].shape, "a state, as returnState does"));
    }
    return {};
  }

  Result<> addTargets() {
    std::vector<std::string> names;
    std::vector<int> outputs;
    for (int i = 0; i < sizeOf(network_.outputs); ++i) {
      if (!network_.outputs[i].hasLoss) continue;
      names.push_back(network_.outputs[i].name);
      outputs.push_back(i);
    }
    const Member y{"y", "output with a loss", data_["y"], names};
    const Member weights{"sampleWeights", y.noun, data_["sampleWeights"], names};
    if (names.empty() && !y.json.isNull() && !(y.byName().isObject() && y.byName().keys().empty())) {
      return fail(kCode, "y: no output has a loss that takes targets; leave y out");
    }
    std::vector<std::string> others;
    if (&whole_ != &network_) others = namesOf(whole_.outputs);
    HG_TRY(y.checkNames(others));
    if (weights.byName().isObject()) HG_TRY(weights.checkNames(others));
    const bool sharesWeights = !weights.json.isNull() && !weights.byName().isObject();
    DataTensor shared{{{TensorUse::sampleWeights, kEveryOutput}}, {weights.name}};
    if (sharesWeights) shared.info = HG_TRY(parseTensorInfo(weights.json, weights.name, kCode));

    for (int port = 0; port < sizeOf(outputs); ++port) {
      const int i = outputs[port];
      const ModelOutput& output = network_.outputs[i];
      DataTensor targets = HG_TRY(y.read(TensorUse::targets, port));
      targets.key.index = i;
      HG_TRY(checkTargets(output.loss, targets.info, examples.rows, targets.place()));
      if (examples.find({TensorUse::outputLengths, i}) != nullptr)
        HG_TRY(checkTakesPadding(output.loss, targets.place()));
      add(std::move(targets));
      if (weights.at(port).isNull()) continue;
      DataTensor own = sharesWeights ? shared : HG_TRY(weights.read(TensorUse::sampleWeights, port));
      HG_TRY(checkSampleWeights(output.loss, own.info, examples.rows, own.place()));
      own.key.index = i;
      if (!sharesWeights) add(std::move(own));
    }
    if (sharesWeights && names.empty()) return addRows(std::move(shared), {}, "one weight");
    if (sharesWeights) add(std::move(shared));
    return {};
  }

  Examples examples;

 private:
  /// Adds a tensor that must have a row of that shape for each example.
  Result<> addRows(DataTensor tensor, const Shape& row, const char* cure) {
    if (!holdsRowsOf(tensor.info.shape, row) || tensor.info.rows() != examples.rows) {
      return fail(kCode, tensor.place(), ": expects shape ", withLeading(examples.rows, row), " but got ",
                  tensor.info.shape, "; give each example in x ", cure);
    }
    add(std::move(tensor));
    return {};
  }

  void add(DataTensor tensor) {
    const TensorUse use = tensor.key.use;
    tensor.keepsValues = use < TensorUse::targets;
    const auto later = std::ranges::find_if(examples.tensors, [use](const auto& each) { return each.key.use > use; });
    examples.tensors.insert(later, std::move(tensor));
  }

  const ModelGraph& network_;
  const ModelGraph& whole_;
  const Json& data_;
};

}  // namespace

Result<Examples> describeExamples(const ModelGraph& network, const ModelGraph& whole, const Json& data,
                                  bool hasTargets) {
  Describer describer(network, whole, data);
  HG_TRY(describer.addInputs());
  HG_TRY(describer.addLengths());
  HG_TRY(describer.addInitialState());
  if (hasTargets) HG_TRY(describer.addTargets());
  return std::move(describer.examples);
}

std::vector<int> stepsOfInputs(const ModelGraph& network, const Json& x) {
  const Member member{"x", "input", x, namesOf(network.inputs)};
  std::vector<int> steps;
  for (int i = 0; i < sizeOf(network.inputs); ++i) {
    Shape example = network.inputs[i].shape;
    steps.push_back(example.empty() ? 1 : example[0]);
    const Result<TensorInfo> given = parseTensorInfo(member.at(i), "x", kCode);
    if (!given || example.empty() || given->shape.empty()) continue;
    example[0] = given->shape.size() > 1 ? given->shape[1] : 1;
    if (example[0] > 0 && holdsRowsOf(given->shape, example)) steps.back() = example[0];
  }
  return steps;
}

}  // namespace hg
