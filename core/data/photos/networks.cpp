#include "data/photos/networks.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "data/arrays/network.h"
#include "data/photos/set.h"

namespace hg::photos {
namespace {

Json specOf(const Shape& input, const Layers& layers) {
  return Json::object({{"input", input}, {"layers", layers}, {"loss", "crossEntropy"}});
}

Json dense(int classes) { return Json::object({{"type", "dense"}, {"name", "head"}, {"units", classes}}); }

/// Adds a linear classifier. The norm gives every backbone's features one scale, so that one rate suits them all.
Layers withHead(Layers layers, int classes) {
  layers.push_back(Json::object({{"type", "layerNorm"}, {"name", "head.norm"}, {"trainable", false}}));
  layers.push_back(dense(classes));
  layers.back().set("initializer", "zeros");
  layers.back().set("l2", 0.003);
  return layers;
}

/// It mirrors nothing, since the classes may be "left" and "right".
Layers jitter(int side) {
  return {Json::object({{"type", "randomShift"}, {"max", (side + 8) / 16}}),
          Json::object({{"type", "randomBrightness"}, {"max", 0.1}})};
}

Layers smallCnn(int side, int classes) {
  Layers layers = jitter(side);
  for (int stage = 0; stage < 4; ++stage) {
    layers.push_back(Json::object({{"type", "conv2d"},
                                   {"filters", std::min(16 << stage, 64)},
                                   {"kernel", 3},
                                   {"stride", stage < 3 ? 2 : 1},
                                   {"padding", 1},
                                   {"bias", false}}));
    layers.push_back(Json::object({{"type", "batchNorm"}, {"activation", "relu"}}));
  }
  layers.push_back(Json::object({{"type", "globalAvgPool"}}));
  layers.push_back(Json::object({{"type", "dropout"}, {"rate", 0.2}}));
  layers.push_back(dense(classes));
  return layers;
}

Json fitOf(double learningRate, int batchSize, int epochs) {
  return Json::object({{"optimizer", Json::object({{"type", "adam"}, {"learningRate", learningRate}})},
                       {"schedule", Json::object({{"type", "cosine"}})},
                       {"batchSize", batchSize},
                       {"epochs", epochs}});
}

/// Few photos leave none to validate on, so a fit has a fixed length: about `steps`, and at least `epochs`.
Json fitFor(int photos, double learningRate, int steps, int epochs) {
  const int batchSize = ceilDiv(photos, ceilDiv(photos, 32));
  return fitOf(learningRate, batchSize, std::max(epochs, ceilDiv(steps, std::max(ceilDiv(photos, batchSize), 2))));
}

Result<Training> fineTuning(const Learning& learning) {
  if (learning.isDeclared) {
    return fail("invalidOption", "fine-tuning starts from a head that is fitted with no noise, so it cannot go with ",
                "declared labels; leave one of them out");
  }
  if (learning.backbone == nullptr)
    return fail("invalidOption", "fine-tuning needs a backbone; read the photos with one");
  if (const int most = blocksOf(*learning.backbone); learning.fineTune > most) {
    return Place{"preparePhotos", "invalidOption"}.mustBe("fineTune", cat("a whole number from 0 to ", most),
                                                          learning.fineTune);
  }
  const Cut parts = cut(*learning.backbone, learning.side, learning.fineTune);
  if (const int64_t room = kMaxKeptBytes / 4 / elementCount(parts.between); learning.photos > room) {
    return fail("tooLarge", "fine-tuning ", learning.fineTune, " blocks has room for ", room, " photos, but there are ",
                learning.photos, "; use fewer blocks or photos");
  }
  return Training{specOf(parts.between, withHead(parts.upper, learning.classes)),
                  fitFor(learning.trained, 1e-4, 60, 5)};
}

/// Goes through layers in the order of their summary's rows.
class Renamer {
 public:
  Renamer(const std::string& input, const Json& rows) : rows_(rows.items()), names_{{"input", input}} {
    for (const Json& row : rows_) {
      referredTo_.insert(row["shares"].string());
      for (const Json& name : row["from"].items()) referredTo_.insert(name.string());
    }
  }

  Layers moved(const Json& layers) {
    Layers all;
    for (const Json& layer : layers.items()) all.push_back(movedLayer(layer));
    return all;
  }

 private:
  Json renamed(const Json& name) const {
    const auto found = names_.find(name.string());
    return found == names_.end() ? name : Json(found->second);
  }

  Json movedLayer(Json layer) {
    const std::string& name = rows_[position_++]["name"].string();
    if (const Json& from = layer["from"]; !from.isNull()) {
      Layers sources = from.isArray() ? from.items() : Layers(1, from);
      for (Json& source : sources) source = renamed(source);
      layer.set("from", sources);
    }
    if (!layer["shares"].isNull()) layer.set("shares", renamed(layer["shares"]));
    if (layer["name"].isNull() && referredTo_.contains(name)) layer.set("name", "top." + name);
    for (const char* nested : {"layers", "shortcut"}) {
      if (layer[nested].isArray()) layer.set(nested, moved(layer[nested]));
    }
    if (layer["branches"].isArray()) {
      std::vector<Layers> branches;
      for (const Json& branch : layer["branches"].items()) branches.push_back(moved(branch));
      layer.set("branches", branches);
    }
    if (layer["name"].isString()) names_[name] = layer["name"].string();
    return layer;
  }

  const std::vector<Json>& rows_;
  size_t position_ = 0;
  std::map<std::string, std::string> names_;
  std::set<std::string> referredTo_;
};

}  // namespace

Result<Training> trainingFor(const Learning& learning) {
  const auto& [backbone, side, classes, trained, photos, fineTune, isDeclared] = learning;
  if (fineTune > 0) return fineTuning(learning);
  // Noise counts for less in a large batch.
  if (isDeclared) return Training{unmixedSpec(backbone, side, classes), fitOf(0.003, 128, 20)};
  if (backbone != nullptr) return Training{unmixedSpec(backbone, side, classes), fitFor(trained, 0.002, 200, 10)};
  return Training{specOf({side, side, 3}, smallCnn(side, classes)), fitFor(trained, 0.003, 400, 20)};
}

Json unmixedSpec(const Backbone* backbone, int side, int classes) {
  if (backbone != nullptr) return specOf({backbone->features}, withHead({}, classes));
  const Shape input{side, side, 3};
  const Result<Json> body = arrays::bodyFor(input, arrays::Network::cnn, false);
  require(body.has_value(), "convolutions suit a photo");
  Layers layers = jitter(side);
  layers.append_range(body->items());
  layers.push_back(dense(classes));
  return specOf(input, layers);
}

Json blankPreprocessing(const Backbone* backbone, const image::Rule& rule, int classes) {
  const Json baselines =
      Json::object({{"task", "classes"}, {"trivial", std::vector(classes, 1.0 / classes)}, {"blank", true}});
  return Json::object({{"kind", "photos"},
                       {"version", 1},
                       {"resize", writeJson(rule)},
                       {"backbone", backbone == nullptr ? Json() : Json(backbone->name)},
                       {"baselines", baselines}});
}

Layers stackLayers(Layers lower, const Json& upper, const Json& rows) {
  for (Json& layer : lower) layer.set("trainable", false);
  lower.append_range(Renamer(lower.back()["name"].string(), rows).moved(upper));
  return lower;
}

}  // namespace hg::photos
