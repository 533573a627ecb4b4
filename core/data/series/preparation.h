// Turns a time-stamped table into windows to classify or to forecast from, a slice of work at a time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/typed_array.h"
#include "data/pipeline/task.h"
#include "data/series/encoder.h"
#include "data/series/ridge.h"
#include "data/series/split.h"

namespace hg::series {

/// `PrepareSeriesOptions` in src/data/series/types.ts.
struct PrepareOptions {
  TimelineOptions timeline;
  std::string target;
  std::optional<data::Task> task;
  std::optional<int> window;
  std::optional<int> horizon;
  std::vector<std::string> ignore;
  SplitWishes split;
  std::optional<int> maxWindows;
  /// The reader's own options, which the model's schema keeps.
  data::TableSchema reading;

  void declare(Fields& f);
};

struct PreparedSeries {
  Preprocessing preprocessing;
  data::SplitChoice choice;
  Json spec;
  Json fit;
  /// The forecaster's first linear weights, if they are not the baseline's.
  std::optional<LinearStart> start;
  /// The last steps of each part's windows.
  std::array<TypedArray<int>, 3> ends;
  std::vector<DataWarning> warnings;

  void declare(Fields& f);
};

/// Fills an encoder: start(), and then advance() until all is done. It must not move meanwhile.
class Preparation {
 public:
  Preparation(PrepareOptions options, Encoder& encoder) : options_(std::move(options)), encoder_(&encoder) {}

  /// It may retype the target's column.
  Result<> start(data::Dataset& dataset);
  /// Gives the share of the work that is done.
  Result<double> advance();

  const PreparedSeries& prepared() const { return prepared_; }
  const StepParts& parts() const { return dealt_; }

 private:
  Result<> chooseFields(int target, std::vector<DataWarning> warnings);
  Result<> splitAndFrame();
  int fitSeason();
  Result<> fitField(int index);
  void dropUnusedFields();
  void fitForecast(std::span<const int> ends);
  Result<std::vector<int>> windowsOf(data::Part part);
  data::TableSchema schema() const;
  Result<> finish();
  Training training() const { return {encoder_->series.line, dealt_.parts, frame_, encoder_->columns.data()}; }

  PrepareOptions options_;
  Encoder* encoder_;
  /// Each field's position in the dataset.
  std::vector<int> sources_;
  StepParts dealt_;
  Frame frame_;
  /// See isShort(). Its validation steps are trained on.
  bool isShort_ = false;
  int done_ = 0;
  PreparedSeries prepared_;
  data::Steps linearFit_;
};

}  // namespace hg::series
