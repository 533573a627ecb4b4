#include "data/photos/architectures.h"

#include <array>
#include <span>

namespace hg::photos {
namespace {

/// Fine-tuning starts at a block.
struct Block {
  Layers layers;
  int stride = 1;
  int filters = 0;
};

struct Network {
  Block stem;
  std::vector<Block> blocks;
  /// From the last block to the features.
  Layers tail;
};

/// ImageNet's channel means and deviations, which all of these networks were trained with.
constexpr std::string_view kNormalise = R"({"type":"custom","function":{"version":1,"operations":[
  {"op":"constant","values":[0.485,0.456,0.406]},{"op":"sub","inputs":["x","%0"]},
  {"op":"constant","values":[0.229,0.224,0.225]},{"op":"div","inputs":["%1","%2"]}],"result":"%3"},"name":"normalise"})";

struct Convolution {
  int filters = 0;
  int kernel = 1;
  int stride = 1;
  int groups = 1;
  const char* activation = nullptr;
};

/// Adds a convolution and its batch norm. A few photos give poor statistics, so the norm stays frozen in fine-tuning.
void convolve(Layers& layers, const std::string& name, const std::string& normName, const Convolution& c) {
  layers.push_back(Json::object({{"type", "conv2d"},
                                 {"name", name},
                                 {"filters", c.filters},
                                 {"kernel", c.kernel},
                                 {"stride", c.stride},
                                 {"groups", c.groups},
                                 {"padding", c.kernel / 2},
                                 {"bias", false}}));
  layers.push_back(Json::object({{"type", "batchNorm"}, {"name", normName}, {"trainable", false}}));
  if (c.activation != nullptr) layers.back().set("activation", c.activation);
}

Json pointwise(const std::string& name, int filters, const char* activation) {
  return Json::object(
      {{"type", "conv2d"}, {"name", name}, {"filters", filters}, {"kernel", 1}, {"activation", activation}});
}

/// Adds the mean of each channel, as a picture of one pixel.
void pool(Layers& layers) {
  layers.push_back(Json::object({{"type", "globalAvgPool"}}));
  layers.push_back(Json::object({{"type", "reshape"}, {"shape", Shape{1, 1, -1}}}));
}

Block basicBlock(const std::string& name, int filters, int stride) {
  Layers layers;
  Layers shortcut;
  convolve(layers, name + ".conv1", name + ".bn1",
           {.filters = filters, .kernel = 3, .stride = stride, .activation = "relu"});
  convolve(layers, name + ".conv2", name + ".bn2", {.filters = filters, .kernel = 3});
  if (stride > 1)
    convolve(shortcut, name + ".downsample.0", name + ".downsample.1", {.filters = filters, .stride = stride});
  const Json block = Json::object(
      {{"type", "residual"}, {"name", name}, {"activation", "relu"}, {"layers", layers}, {"shortcut", shortcut}});
  return {Layers(1, block), stride, filters};
}

Network resNet18() {
  Network network{.stem = {Layers(1, *Json::parse(kNormalise)), 4, 64}, .blocks = {}, .tail = {}};
  convolve(network.stem.layers, "conv1", "bn1", {.filters = 64, .kernel = 7, .stride = 2, .activation = "relu"});
  network.stem.layers.push_back(
      Json::object({{"type", "maxPool2d"}, {"name", "maxpool"}, {"size", 3}, {"stride", 2}, {"padding", 1}}));
  for (int stage = 1; stage <= 4; ++stage) {
    network.blocks.push_back(basicBlock(cat("layer", stage, ".0"), 32 << stage, stage == 1 ? 1 : 2));
    network.blocks.push_back(basicBlock(cat("layer", stage, ".1"), 32 << stage, 1));
  }
  network.tail.push_back(Json::object({{"type", "globalAvgPool"}, {"name", "features"}}));
  return network;
}

/// A row of the tables in "Searching for MobileNetV3". `squeezed` is 0 for a block with no gate.
struct Bottleneck {
  const char* place;
  int kernel, stride, expanded, squeezed, filters;
  const char* activation;
};

// clang-format off
constexpr auto kSmall = std::to_array<Bottleneck>({
    {"0.0", 3, 2, 16, 8, 16, "relu"},
    {"1.0", 3, 2, 72, 0, 24, "relu"},
    {"1.1", 3, 1, 88, 0, 24, "relu"},
    {"2.0", 5, 2, 96, 24, 40, "hardSwish"},
    {"2.1", 5, 1, 240, 64, 40, "hardSwish"},
    {"2.2", 5, 1, 240, 64, 40, "hardSwish"},
    {"3.0", 5, 1, 120, 32, 48, "hardSwish"},
    {"3.1", 5, 1, 144, 40, 48, "hardSwish"},
    {"4.0", 5, 2, 288, 72, 96, "hardSwish"},
    {"4.1", 5, 1, 576, 144, 96, "hardSwish"},
    {"4.2", 5, 1, 576, 144, 96, "hardSwish"},
});

constexpr auto kLarge = std::to_array<Bottleneck>({
    {"0.0", 3, 1, 16, 0, 16, "relu"},
    {"1.0", 3, 2, 64, 0, 24, "relu"},
    {"1.1", 3, 1, 72, 0, 24, "relu"},
    {"2.0", 5, 2, 72, 24, 40, "relu"},
    {"2.1", 5, 1, 120, 32, 40, "relu"},
    {"2.2", 5, 1, 120, 32, 40, "relu"},
    {"3.0", 3, 2, 240, 0, 80, "hardSwish"},
    {"3.1", 3, 1, 200, 0, 80, "hardSwish"},
    {"3.2", 3, 1, 184, 0, 80, "hardSwish"},
    {"3.3", 3, 1, 184, 0, 80, "hardSwish"},
    {"4.0", 3, 1, 480, 120, 112, "hardSwish"},
    {"4.1", 3, 1, 672, 168, 112, "hardSwish"},
    {"5.0", 5, 2, 672, 168, 160, "hardSwish"},
    {"5.1", 5, 1, 960, 240, 160, "hardSwish"},
    {"5.2", 5, 1, 960, 240, 160, "hardSwish"},
});
// clang-format on

Block bottleneck(const Bottleneck& row, int channels) {
  const auto& [place, kernel, stride, expanded, squeezed, filters, activation] = row;
  const std::string name = cat("blocks.", place);
  const bool expands = expanded != channels;
  Layers layers;
  int norms = 0;
  const auto add = [&](const char* module, const Convolution& convolution) {
    convolve(layers, cat(name, '.', module), cat(name, ".bn", ++norms), convolution);
  };
  if (expands) add("conv_pw", {.filters = expanded, .activation = activation});
  add("conv_dw", {expanded, kernel, stride, expanded, activation});
  if (squeezed > 0) {
    std::vector<Layers> branches(2);
    pool(branches[1]);
    branches[1].push_back(pointwise(name + ".se.conv_reduce", squeezed, "relu"));
    branches[1].push_back(pointwise(name + ".se.conv_expand", expanded, "hardSigmoid"));
    layers.push_back(Json::object({{"type", "parallel"}, {"join", "product"}, {"branches", branches}}));
  }
  add(expands ? "conv_pwl" : "conv_pw", {.filters = filters});
  if (stride > 1 || filters != channels) return {layers, stride, filters};
  return {Layers(1, Json::object({{"type", "residual"}, {"name", name}, {"layers", layers}})), stride, filters};
}

Network mobileNetV3(std::span<const Bottleneck> rows, const char* last, int channels, int features) {
  Network network{.stem = {Layers(1, *Json::parse(kNormalise)), 2, 16}, .blocks = {}, .tail = {}};
  convolve(network.stem.layers, "conv_stem", "bn1",
           {.filters = 16, .kernel = 3, .stride = 2, .activation = "hardSwish"});
  for (const Bottleneck& row : rows) {
    network.blocks.push_back(bottleneck(row, (network.blocks.empty() ? network.stem : network.blocks.back()).filters));
  }
  convolve(network.tail, cat(last, ".conv"), cat(last, ".bn1"), {.filters = channels, .activation = "hardSwish"});
  pool(network.tail);
  network.tail.push_back(pointwise("conv_head", features, "hardSwish"));
  network.tail.push_back(Json::object({{"type", "flatten"}, {"name", "features"}}));
  return network;
}

Network networkOf(const Backbone& backbone) {
  if (backbone.architecture == Architecture::resNet18) return resNet18();
  return backbone.architecture == Architecture::mobileNetLarge
             ? mobileNetV3(kLarge, "blocks.6.0", 960, backbone.features)
             : mobileNetV3(kSmall, "blocks.5.0", 576, backbone.features);
}

}  // namespace

int blocksOf(const Backbone& backbone) { return sizeOf(networkOf(backbone).blocks); }

Cut cut(const Backbone& backbone, int side, int blocks) {
  Network network = networkOf(backbone);
  network.blocks.insert(network.blocks.begin(), network.stem);
  Cut parts;
  for (int i = 0; i < sizeOf(network.blocks); ++i) {
    const Block& block = network.blocks[i];
    const bool isLower = i < sizeOf(network.blocks) - blocks;
    (isLower ? parts.lower : parts.upper).append_range(block.layers);
    if (!isLower) continue;
    side = ceilDiv(side, block.stride);
    parts.between = {side, side, block.filters};
  }
  (blocks == 0 ? parts.lower : parts.upper).append_range(network.tail);
  if (blocks == 0) parts.between = {backbone.features};
  return parts;
}

}  // namespace hg::photos
