// The pretrained networks as lists of layers, each of which is named after timm's module.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/shape.h"
#include "data/photos/backbones.h"

namespace hg::photos {

using Layers = std::vector<Json>;

/// A network up to its classifier, cut below some of its top blocks. The last of the `lower` layers has a name.
struct Cut {
  Layers lower;
  Layers upper;
  /// What the lower layers make of one photo.
  Shape between;
};

int blocksOf(const Backbone& backbone);

/// `side` is the photos'. With no block, all the layers are below.
Cut cut(const Backbone& backbone, int side, int blocks);

}  // namespace hg::photos
