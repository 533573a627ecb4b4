#include "data/keypoints/network.h"

#include <initializer_list>
#include <vector>

#include "base/shape.h"

namespace hg::keypoints {
namespace {

using Layers = std::vector<Json>;

Layers chain(std::initializer_list<Layers> parts) {
  Layers layers;
  for (const Layers& part : parts) layers.append_range(part);
  return layers;
}

Layers conv(int filters, int stride = 1, int kernel = 3) {
  return {Json::object({{"type", "conv2d"},
                        {"filters", filters},
                        {"kernel", kernel},
                        {"stride", stride},
                        {"padding", kernel / 2},
                        {"bias", false}}),
          Json::object({{"type", "batchNorm"}, {"activation", "relu"}})};
}

/// Adds what a coarser level sees, which is how a hand is told from a foot and left from right.
Layers withContext(Layers layers) {
  layers.push_back(Json::object({{"type", "upsample2d"}, {"size", 2}}));
  Layers residual;
  residual.push_back(Json::object({{"type", "residual"}, {"layers", layers}}));
  return residual;
}

/// Each joint's cross-entropy over the cells. The target of a masked joint is all zeros, so it has no gradient.
Json lossOf(int joints) {
  return *Json::parse(cat(R"({"type":"custom","function":{"version":1,"operations":[
    {"op":"reshape","inputs":["output"],"shape":[-1,)",
                          joints, R"(]},
    {"op":"logSoftmax","inputs":["%0"],"axis":0},
    {"op":"reshape","inputs":["target"],"shape":[-1,)",
                          joints, R"(]},
    {"op":"mul","inputs":["%1","%2"]},
    {"op":"sum","inputs":["%3"],"axes":[0]},
    {"op":"mul","inputs":["%4",-1]}],"result":"%5"}})"));
}

}  // namespace

Json heatMapNetwork(Extent input, int joints) {
  const Layers coarsest = withContext(chain({conv(64, 2), conv(64), conv(48, 1, 1)}));
  Layers layers = chain({conv(16, 2), conv(32, 2), withContext(chain({conv(48, 2), coarsest, conv(32)})), conv(32)});
  layers.push_back(
      Json::object({{"type", "conv2d"}, {"name", "heatMaps"}, {"filters", joints}, {"kernel", 1}, {"bias", false}}));
  return Json::object({{"input", Shape{input.height, input.width, 3}}, {"layers", layers}, {"loss", lossOf(joints)}});
}

Json fitFor(int images) {
  // Up to this many images are taken as one scene, which is quickly learned.
  constexpr int kFewImages = 50;
  return Json::object({{"optimizer", Json::object({{"type", "adam"}, {"learningRate", 0.01}})},
                       {"epochs", images <= kFewImages ? 2 : 4},
                       {"batchSize", 8},
                       {"warmupSteps", 30},
                       {"schedule", Json::object({{"type", "cosine"}})}});
}

}  // namespace hg::keypoints
