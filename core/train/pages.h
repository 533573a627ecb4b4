// Lays the rows of a data set out on a device, in as many buffers as they need.
#pragma once

#include <string_view>
#include <vector>

#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

constexpr int kMaxPages = 16;

/// A growable buffer, [capacity, columns], that holds `rows` rows of a tensor.
struct Page {
  Source source;
  int firstRow = 0;
  int rows = 0;
};

/// The fewest pages that x and y are spread over.
struct PageCounts {
  int x = 1;
  int y = 1;
};

/// At least `fewest` pages, the last of which may be empty. Fails with `tooLarge`, naming the tensor.
Result<std::vector<Page>> paginate(std::string_view name, int rows, int columns, ElementType type, const Target& target,
                                   int fewest = 1);

/// The given rows, [batch], of a paged tensor: [batch, columns].
Value gatherRows(const std::vector<Page>& pages, Value rows);

}  // namespace hg
