// A split as the host gets it.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "base/typed_array.h"
#include "data/split/splitter.h"

namespace hg::abi {

struct SplitRows {
  TypedArray<int> train;
  TypedArray<int> validation;
  TypedArray<int> test;

  SplitRows(data::Split split = {})
      : train(std::move(split.train)), validation(std::move(split.validation)), test(std::move(split.test)) {}

  void declare(Fields& f) {
    f.add("train", train);
    f.add("validation", validation);
    f.add("test", test);
  }
};

struct SplitReply {
  SplitRows rows;
  data::SplitReport report;
  /// For each example, for the intervals of scores.
  std::optional<TypedArray<int>> groups;

  SplitReply() = default;
  SplitReply(data::Split split, const data::Splitter& splitter) : rows(std::move(split)), report(splitter.report()) {
    if (const std::span<const int> own = splitter.groups(); !own.empty()) groups = std::vector(own.begin(), own.end());
  }

  void declare(Fields& f) {
    rows.declare(f);
    report.choice.declare(f);
    f.add("warnings", report.warnings);
    f.add("groups", groups);
  }
};

}  // namespace hg::abi
