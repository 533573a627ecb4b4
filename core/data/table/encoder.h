// Applies a table's preprocessing to a Dataset: rows to a network's inputs, and a target column to its answers.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/pipeline/task.h"
#include "data/table/preprocessing.h"

namespace hg::table {

/// The most values in an encoded table.
constexpr int64_t kMaxEncodedValues = 1 << 28;

/// Fails with `tooLarge` if so many rows would not fit in memory once encoded.
Result<> checkEncodedSize(int64_t rows, int64_t width);

/// Writes one number as its rule encodes it, over `input.width()` zeros. `clip` is that of the rule's transform.
void encodeNumber(const Input& input, const data::Clip& clip, double value, float* out);

/// What is done with the answers that a table holds.
enum class Purpose : uint8_t {
  /// Rows of a class that the model lacks are left out, and so are those whose value is wild to the model.
  learn,
  /// Such a class is added to the labels. A value is left out only if it is wild in its own table too, so that a table
  /// which has drifted is scored whole.
  score
};

class Encoder {
 public:
  /// Finds each input's column by its name. One that is absent is missing in every row. Both must outlive the encoder.
  /// Fails with `invalidData` for a column of numbers where there should be labels, or the reverse.
  static Result<Encoder> create(const Preprocessing& preprocessing, const data::Dataset& dataset);

  int width() const { return width_; }
  /// Gives [rows, width], which lasts until the next call.
  std::span<const float> encode(std::span<const int> rows);

  /// The warning `unseenCategory` for each column with levels that the model did not learn.
  void noteUnseenLevels(std::vector<DataWarning>& warnings) const;
  /// A 1 for each of the rows that is far outside what was learnt, and the warning `outsideTraining` for each column.
  std::vector<uint8_t> markOutside(std::span<const int> rows, std::vector<DataWarning>& warnings) const;
  /// The target's column as the model's classes or values, with a warning for any that it cannot use. Fails with
  /// `invalidData` if there is no such column, or no row can be used.
  Result<data::Target> readAnswers(const std::vector<std::string>& labels, Purpose purpose,
                                   std::vector<DataWarning>& warnings) const;

 private:
  /// An input's column, or null. For a category, each code's position among the input's levels, or -1.
  struct Source {
    const data::Column* column = nullptr;
    std::vector<int> positions = {};
  };

  Encoder(const Preprocessing& preprocessing, const data::Dataset& dataset)
      : preprocessing_(&preprocessing), dataset_(&dataset), width_(preprocessing.width()) {}

  const Preprocessing* preprocessing_;
  const data::Dataset* dataset_;
  int width_;
  std::vector<Source> sources_;
  const data::Column* target_ = nullptr;
  std::vector<float> slice_;
};

/// Takes a regression's answers away from the `wild` rows, and names them.
void dropWildAnswers(data::Target& target, const data::Column& column, std::span<const int> wild,
                     std::span<const int> sourceRows, std::vector<DataWarning>& warnings);

}  // namespace hg::table
