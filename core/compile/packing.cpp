#include "compile/packing.h"

namespace hg {
namespace {

/// Whether x only shows examples as they were given. Pixels and one-hot columns are mostly zeros.
bool showsData(Value x) {
  while (x.node().op == Op::reshape || x.node().op == Op::pad) x = x.input(0);
  return x.node().op == Op::gather || x.node().op == Op::input;
}

/// Whether a copy of x would be larger than what it shows, as that of overlapping windows is.
bool repeatsElements(Value x) {
  const int64_t count = elementCount(x.shape());
  for (; x.node().op >= Op::reshape && x.node().op <= Op::unfold; x = x.input(0)) {
    const bool widens = x.node().op == Op::unfold || x.node().op == Op::broadcast;
    if (widens && elementCount(x.input(0).shape()) < count) return true;
  }
  return false;
}

/// B itself, or a view of its packed copy.
Labelled packed(const Labelled& a, const Labelled& b, char columns, const std::string& result, const Target& target) {
  std::string kept;
  std::string summed;
  int64_t length = 1;
  for (const char label : b.labels) {
    if (label != columns) (result.contains(label) ? kept : summed) += label;
    if (!result.contains(label)) length *= b.size(label);
  }
  // What a scan captures is packed once for all its steps.
  int64_t rows = b.value.node().body() ? 1 : a.value.node().body().steps;
  for (const char label : result) rows *= b.has(label) ? 1 : a.size(label);
  // A part of a batch is packed within its block, in the cache.
  const bool isAlongRows = b.labels.back() == columns;
  const int leastRows = isAlongRows && !kept.empty() && a.has(kept[0]) ? 16 : 40;
  const bool isSlight = rows * elementCount(b.value.shape()) < target.cacheBytes / 2;
  if (rows < leastRows || isSlight || repeatsElements(b.value)) return b;

  const int width = b.size(columns);
  if (isAlongRows) {
    const bool liesTogether = b.value.node().op != Op::pick && b.labels.ends_with(summed + columns);
    const bool fitsNearestCache = length * width <= target.cacheBytes / 192;
    if (liesTogether && (fitsNearestCache || width <= kPanelColumns)) return b;
    if (summed.size() == 1 && canSkipZeros(length, width) && showsData(a.value)) return b;
  }
  constexpr char kLane = '%';
  const Labelled panels = b.split(columns, kLane, kPanelColumns).as(kept + columns + summed + kLane).stored();
  return panels.as(kept + summed + columns + kLane).merged(columns, 2).range(columns, {}, width);
}

}  // namespace

Labelled packedProduct(const Labelled& left, const Labelled& right, const std::string& result, const Target& target) {
  const char columns = result.empty() ? '\0' : result.back();
  const bool packs = target.backend == Backend::wasm && target.tiling && target.packing;
  if (!packs || left.has(columns) == right.has(columns)) return contract(left, right, result);
  const bool isRight = right.has(columns);
  if ((isRight ? right : left).size(columns) < kPanelColumns / 2) return contract(left, right, result);
  return isRight ? contract(left, packed(left, right, columns, result, target), result)
                 : contract(packed(right, left, columns, result, target), right, result);
}

}  // namespace hg
