#include "train/pages.h"

#include <algorithm>

#include "compile/layout.h"
#include "graph/ops.h"

namespace hg {

Result<std::vector<Page>> paginate(std::string_view name, int rows, int columns, ElementType type, const Target& target,
                                   int fewest) {
  const int capacity = growableCapacity(columns, type, target);
  const int64_t most = int64_t{capacity} * kMaxPages;
  if (capacity == 0 || rows > most) {
    return fail("tooLarge", name, ": this back end holds at most ", most, " examples of ", columns, " values, but got ",
                rows, "; pass them in parts, or use another back end");
  }
  std::vector<Page> pages;
  for (int page = 0; page < std::max(fewest, ceilDiv(rows, capacity)); ++page) {
    const int first = page * capacity;
    pages.push_back({{cat(name, page), {capacity, columns}, type, true}, first, std::clamp(rows - first, 0, capacity)});
  }
  return pages;
}

Value gatherRows(const std::vector<Page>& pages, Value rows) {
  Graph& graph = *rows.graph;
  Value batch;
  for (const Page& page : pages) {
    const Value rowsOfPage = gather(graph.input(page.source), batch ? rows - page.firstRow : rows);
    batch = batch ? select(less(reshape(rows, {rows.size(0), 1}), page.firstRow), batch, rowsOfPage) : rowsOfPage;
  }
  return batch;
}

}  // namespace hg
