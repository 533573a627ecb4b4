// The three ways to learn from photos: from scratch, with a head on fixed features, and with the top blocks too.
#pragma once

#include <optional>

#include "base/json.h"
#include "base/result.h"
#include "base/schema.h"
#include "data/image/resize.h"
#include "data/photos/architectures.h"

namespace hg::photos {

/// A network and the options of its fit.
struct Training {
  Json spec;
  Json fit;

  void declare(Fields& f) {
    f.add("spec", spec).typeScript("ModelSpec");
    f.add("fit", fit).typeScript("FitOptions");
  }
};

struct Learning {
  /// Null to start from scratch.
  const Backbone* backbone = nullptr;
  int side = 0;
  int classes = 0;
  /// How many photos there are to train on, and in all.
  int trained = 0;
  int photos = 0;
  /// How many of the backbone's top blocks train too.
  int fineTune = 0;
  /// Whether nothing may depend on the photos, as privacy needs.
  bool isDeclared = false;
};

/// Its input is pixels, features, or what the frozen blocks give.
Result<Training> trainingFor(const Learning& learning);

/// The spec of a network in which no example sways another's output: batch norm would spoil privacy and averaging.
Json unmixedSpec(const Backbone* backbone, int side, int classes);

/// What a model keeps when nothing may be fitted to the photos, since they are private or elsewhere.
Json blankPreprocessing(const Backbone* backbone, const image::Rule& rule, int classes);

/// The layers `lower`, frozen, and then `upper`, whose summary has `rows`, so that its `from` and `shares` still mean
/// what they did. In the whole an unnamed layer is numbered anew, so one that is referred to gets a name.
Layers stackLayers(Layers lower, const Json& upper, const Json& rows);

}  // namespace hg::photos
