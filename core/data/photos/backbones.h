// The pretrained networks that photos can start from, as they are published.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/result.h"

namespace hg::photos {

enum class Architecture : uint8_t { mobileNetLarge, mobileNetSmall, resNet18 };

struct Backbone {
  /// On Hugging Face.
  const char* name;
  Architecture architecture;
  /// The commit of the hub's repository that holds these bytes.
  const char* revision;
  int bytes;
  const char* sha256;
  /// A tensor that the other architectures lack, once those before it in the table are ruled out.
  const char* telltale;
  /// The length of its output.
  int features;
};

inline constexpr std::array kBackbones{
    Backbone{"timm/mobilenetv3_large_100.ra_in1k", Architecture::mobileNetLarge,
             "96f46a1c52932f27492dff66c72378eb99b443a7", 22'058'321,
             "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85", "blocks.6.0.conv.weight", 1280},
    Backbone{"timm/mobilenetv3_small_100.lamb_in1k", Architecture::mobileNetSmall,
             "76b303ec28c466e9df37f4745dfb7aef20ab87ae", 10'241'912,
             "46d2c063b18125884c48937afa4c49e18128869e52e8db96df48bf0a4d7ff697", "blocks.5.0.conv.weight", 1024},
    Backbone{"timm/resnet18.a1_in1k", Architecture::resNet18, "491b427b45c94c7fb0e78b5474cc919aff584bbf", 46'807'446,
             "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612", "layer4.1.conv2.weight", 512},
};

inline constexpr const Backbone& kDefaultBackbone = kBackbones[1];

/// Null for any other name, and for none.
const Backbone* backboneNamed(std::string_view name);

/// The one whose architecture a safetensors file has, from its first bytes. Importing the weights checks every tensor.
Result<const Backbone*> identifyBackbone(std::string_view start);

}  // namespace hg::photos
