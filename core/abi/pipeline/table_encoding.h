// The state in which an instance encodes its Dataset as a table.
#pragma once

#include <optional>

#include "data/table/encoder.h"

namespace hg::abi {

struct TableEncoding {
  /// It outlasts a Dataset, so that a model's rules are read once for many calls.
  table::Preprocessing preprocessing;
  std::optional<table::Encoder> encoder;
  data::Target answers;
};

/// The form of table::Preprocessing::write().
struct StoredPreprocessing {
  Json preprocessing;

  void declare(Fields& f) { f.add("preprocessing", preprocessing).typeScript("object"); }
};

}  // namespace hg::abi
