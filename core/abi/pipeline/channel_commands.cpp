// The commands that measure the channels of arrays, and scale them. The examples pass through in slices.
#include <array>
#include <optional>
#include <vector>

#include "abi/modules.h"
#include "data/arrays/network.h"
#include "data/arrays/preprocessing.h"

namespace hg::abi {
namespace {

using namespace arrays;

struct Example {
  Shape shape;
  bool isBytes = false;
  void declare(Fields& f) {
    f.add("shape", shape);
    f.add("isBytes", isBytes);
  }
};

struct Layout : InputLayout {
  int channels = 0;
  void declare(Fields& f) {
    f.add("input", input);
    f.add("plane", plane);
    f.add("pixels", pixels);
    f.add("channels", channels);
  }
};

Result<Layout> arrayLayout(const Example& example) {
  const InputLayout layout = HG_TRY(layoutOf(example.shape, example.isBytes));
  return Layout{layout, layout.channels()};
}

struct Sample {
  ArrayView<float> values;
  int channels = 1;
  int plane = 1;
  void declare(Fields& f) {
    f.add("values", values);
    f.add("channels", channels).range(1);
    f.add("plane", plane).range(1);
  }
};

void startChannels(ChannelMeasurer& measurer, const Sample& sample) {
  measurer = ChannelMeasurer(sample.values, sample.channels, sample.plane);
}

void measureChannels(ChannelMeasurer& measurer, ArrayView<float> slice) { measurer.add(slice); }

struct Role {
  bool isTarget = false;
  void declare(Fields& f) { f.add("isTarget", isTarget); }
};

Scaling fitChannels(const ChannelMeasurer& measurer, const Role& role) { return measurer.fitted(role.isTarget); }

struct StoredPreprocessing {
  Json preprocessing;
  bool hasLabels = false;
  void declare(Fields& f) {
    f.add("preprocessing", preprocessing);
    f.add("hasLabels", hasLabels);
  }
};

Result<> checkArraysPreprocessing(const StoredPreprocessing& request) {
  HG_TRY(readPreprocessing(request.preprocessing, request.hasLabels));
  return {};
}

void useScaling(ChannelScaler& scaler, Scaling scaling) { scaler = ChannelScaler(std::move(scaling)); }

struct Slice {
  ArrayView<float> values;
  int examples = 1;
  void declare(Fields& f) {
    f.add("values", values);
    f.add("examples", examples).range(1);
  }
};

struct ScaledSlice {
  TypedArray<float> values;
  TypedArray<Distance, uint8_t> distances;
  void declare(Fields& f) {
    f.add("values", values);
    f.add("distances", distances)
        .help("For each example, 1 if it is far outside what was learnt, and 2 if it is wild.");
  }
};

Result<ScaledSlice> scaleChannels(const ChannelScaler& scaler, const Slice& slice) {
  auto [values, distances] = HG_TRY(scaler.scale(slice.values, slice.examples));
  return ScaledSlice{std::move(values), std::move(distances)};
}

struct Outputs {
  Scaling scaling;
  ArrayView<float> outputs;
  void declare(Fields& f) {
    f.add("scaling", scaling);
    f.add("outputs", outputs);
  }
};

TypedArray<double> invertChannels(const Outputs& request) { return request.scaling.invert(request.outputs); }

struct FarExamples {
  ArrayView<Distance, uint8_t> distances;
  ArrayView<int> rows;
  Role role;
  void declare(Fields& f) {
    f.add("distances", distances);
    f.add("rows", rows);
    role.declare(f);
  }
};

std::vector<DataWarning> farExampleWarnings(const FarExamples& request) {
  return farWarnings(request.distances, request.rows, request.role.isTarget);
}

constexpr std::array kCommands{
    command<arrayLayout>("arrayLayout"),
    command<startChannels>("startChannels"),
    command<measureChannels>("measureChannels"),
    command<fitChannels>("fitChannels"),
    command<checkArraysPreprocessing>("checkArraysPreprocessing"),
    command<useScaling>("useScaling"),
    command<scaleChannels>("scaleChannels"),
    command<invertChannels>("invertChannels"),
    command<farExampleWarnings>("farExampleWarnings"),
};

}  // namespace

Commands channelCommands() { return kCommands; }

}  // namespace hg::abi
