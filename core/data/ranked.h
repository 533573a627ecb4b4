// One sort of examples by a number, for splits and scores alike.
#pragma once

#include <vector>

namespace hg {

struct Ranked {
  double value;
  int example;
};

/// In linear time. Ties keep their order. No value may be NaN.
void sortFalling(std::vector<Ranked>& items);

}  // namespace hg
