// A table's default network, and how it is trained.
#pragma once

#include "base/schema.h"

namespace hg::table {

/// The share of the rows that are not for testing which early stopping watches. Few rows cannot spare any.
double validationShare(int rows);

struct NetworkSizes {
  int width = 0;
  /// 0 for a regression, whose target is standardised.
  int classes = 0;

  void declare(Fields& f) {
    f.add("width", width);
    f.add("classes", classes).byDefault(0);
  }
};

struct TrainingSizes {
  NetworkSizes network;
  int rows = 0;
  bool hasValidation = false;
  /// A regression's linear baseline's mean squared error on the training rows.
  double linearError = 0;
  /// The model is scored on rows that come after those it learns from.
  bool isByTime = false;

  void declare(Fields& f) {
    network.declare(f);
    f.add("rows", rows);
    f.add("hasValidation", hasValidation);
    f.add("linearError", linearError).byDefault(0);
    f.add("isByTime", isByTime).byDefault(false);
  }
};

struct DefaultNetwork {
  Json spec;

  void declare(Fields& f) { f.add("spec", spec).typeScript("ModelSpec"); }
};

struct DefaultTraining {
  DefaultNetwork network;
  Json fit;

  void declare(Fields& f) {
    network.declare(f);
    f.add("fit", fit).typeScript("FitOptions");
  }
};

/// A linear model, and beside it a network that is held near zero unless the rows call for it.
DefaultTraining defaultTraining(const TrainingSizes& sizes);
/// The default network where the rows may not be counted. It is small, since private training adds noise to each
/// weight.
DefaultNetwork declaredNetwork(const NetworkSizes& sizes);

}  // namespace hg::table
