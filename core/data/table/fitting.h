// Fits a column's rule to its training rows.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/table/preprocessing.h"
#include "data/warning.h"

namespace hg::table {

/// The training rows that are enough for a number's mean and scale.
constexpr int kScalingSample = 100'000;

/// Gives nothing if the rows are all alike. A category has all its levels, the most frequent first. `sample` is an even
/// sample of `training`.
std::optional<Input> fitInput(const data::Column& column, std::span<const int> training, std::span<const int> sample);

/// The warning `wildCells`, if any of the rows, held out or not, is wild by the training rows.
void noteWildCells(const Input& input, const data::Column& column, std::span<const int> rows,
                   std::span<const int> sourceRows, std::vector<DataWarning>& warnings);

/// Gives up the rarer levels of categories until `rows` rows fit in memory once encoded, and the summaries if the rules
/// would not fit in a model file. Fails with `tooLarge`.
Result<> limitInputs(std::vector<Input>& inputs, int rows, std::vector<DataWarning>& warnings);

}  // namespace hg::table
