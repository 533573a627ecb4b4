// Mends a split so that every class is both learned and scored, where it has examples enough.
#pragma once

#include <span>
#include <vector>

namespace hg::score {

/// `units` are lists of rows that stay together, and `deal` gives each row's part. Part 0 is for training, and gets
/// every class. With `hasTest`, the last part gets every class that training can spare. No part is left empty.
void coverClasses(std::span<const std::vector<int>> units, std::span<const int> classes, std::span<int> deal, int parts,
                  bool hasTest);

}  // namespace hg::score
