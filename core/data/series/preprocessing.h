// What a series model keeps, so that it can read later rows as it read those it learned from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/pipeline/format.h"
#include "data/pipeline/transform.h"
#include "data/series/channels.h"
#include "data/series/season.h"
#include "data/split/examples.h"

namespace hg::series {

constexpr int kVersion = 2;

struct WindowCounts {
  int train = 0;
  int validation = 0;
  int test = 0;

  void declare(Fields& f);
};

struct SeriesPlan {
  std::string step;
  int window = 1;
  /// 0 for a classifier.
  int horizon = 0;
  data::SplitKind split = data::SplitKind::time;
  WindowCounts windows;

  void declare(Fields& f);
};

struct Preprocessing {
  /// Always "series".
  int kind = 0;
  int version = kVersion;
  data::TableSchema schema;
  /// What the column of times is called in answers, or none.
  ColumnNames timeName;
  Ordering ordering;
  /// The target, then the inputs.
  std::vector<SeriesField> fields;
  std::vector<Channel> channels;
  /// Of a forecast from where it sets out, in the recording's own scale if the target has one.
  data::TargetTransform change;
  /// Whether the target was never negative.
  bool isNonNegative = false;
  std::optional<Season> season;
  SeriesPlan plan;
  /// Under a split by time, the last instant that training or validation saw.
  std::optional<double> learnedUntil;

  Frame frame() const { return {plan.window, plan.horizon}; }
  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// Reads the stored form of any version, less its baselines. Version 1 becomes a clock in UTC and transforms that
/// neither clip nor bound, which give the answers that it gave. Fails with `invalidFile`, or with `unsupportedVersion`.
Result<Preprocessing> readPreprocessing(const Json& stored);

}  // namespace hg::series
