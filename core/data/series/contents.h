// What a series' recordings hold, for a person who has yet to choose a target.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/pipeline/dataset.h"

namespace hg::series {

/// The columns that order a series' rows, as its summary names them.
struct OrderingColumns {
  std::vector<std::string> time;
  std::vector<std::string> group;

  void declare(Fields& f);
};

struct Contents {
  struct Class {
    std::string label;
    int count = 0;
    void declare(Fields& f);
  };

  /// The other columns of numbers.
  std::vector<std::string> channels;
  /// The first category that labels whole recordings, and how many have each label.
  std::optional<std::string> labelledBy = {};
  std::optional<std::vector<Class>> classes = {};

  void declare(Fields& f);
};

Result<Contents> contentsOf(const data::Dataset& dataset, const OrderingColumns& ordering);

}  // namespace hg::series
