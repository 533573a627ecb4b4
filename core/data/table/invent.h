// Makes up rows like those that a table's model was trained on, for it to rehearse.
#pragma once

#include <vector>

#include "data/table/preprocessing.h"

namespace hg::table {

/// Gives [rows, width], encoded. Each column is drawn by itself from what its rule says of the training rows. A rule
/// that says nothing gives a bell curve, or every level alike.
std::vector<float> inventRows(const Preprocessing& preprocessing, int rows);

}  // namespace hg::table
