#include "data/table/presence.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "base/shape.h"
#include "base/text.h"
#include "data/pipeline/names.h"

namespace hg::table {
namespace {

/// Slips are looked for among this many pairs of names, so that a wide table stays quick.
constexpr size_t kMostPairs = 1 << 20;

bool isLetter(char c) { return c >= 'a' && c <= 'z'; }

/// Whether one letter was added, dropped, changed, or swapped with the next. Another digit makes another name, and so
/// does another letter in a short one, as in "x" and "y", or "min" and "max".
bool isSlip(std::string_view a, std::string_view b) {
  if (a.size() < b.size()) std::swap(a, b);
  const size_t length = b.size();
  for (; !b.empty() && a.front() == b.front(); b.remove_prefix(1)) a.remove_prefix(1);
  for (; !b.empty() && a.back() == b.back(); b.remove_suffix(1)) a.remove_suffix(1);
  if (!std::ranges::all_of(a, isLetter) || !std::ranges::all_of(b, isLetter)) return false;
  if (a.size() == 1) return length >= (b.empty() ? 2U : 4U);
  return a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
}

std::unexpected<Error> needs(const std::vector<std::string>& absent, const std::vector<std::string>& present,
                             std::string_view cure) {
  return fail("invalidData", "the model needs the column", absent.size() > 1 ? "s " : " ", data::listNames(absent),
              ", but the table has ", present.empty() ? "none" : data::listNames(present), "; ", cure);
}

}  // namespace

void Presence::declare(Fields& f) {
  f.add("wanted", wanted);
  f.add("needsTarget", needsTarget);
  f.add("rows", rows);
  f.add("missing", missing);
  f.add("unread", unread);
  f.add("hasKeys", hasKeys);
}

Result<std::vector<DataWarning>> checkPresence(const Presence& presence) {
  const auto& [wanted, needsTarget, rows, missing, unread, hasKeys] = presence;
  const size_t inputs = wanted.size() - static_cast<size_t>(needsTarget);
  std::vector<std::string> absent;
  std::vector<std::string> present;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (missing[i] >= 0)
      present.push_back(wanted[i]);
    else if (i < inputs)
      absent.push_back(wanted[i]);
  }
  present.insert(present.end(), unread.begin(), unread.end());
  if (!absent.empty() && (!hasKeys || absent.size() == inputs)) {
    return needs(absent, present,
                 hasKeys ? "give each row as an object with those keys" : "leave unknown values empty");
  }
  if (needsTarget && missing.back() < 0) return needs({wanted.back()}, present, "give each row its answer there");

  std::vector<DataWarning> warnings;
  std::vector<std::string> folded(hasKeys ? unread.size() : 0);
  for (size_t key = 0; key < folded.size(); ++key) folded[key] = data::foldName(unread[key]);
  for (size_t i = 0, pairs = 0; i < wanted.size() && pairs < kMostPairs; ++i) {
    if (missing[i] == 0) continue;
    pairs += folded.size();
    const std::string name = data::foldName(wanted[i]);
    const auto slip = std::ranges::find_if(folded, [&](const std::string& key) { return isSlip(key, name); });
    if (slip == folded.end()) continue;
    const std::string doubt =
        cat("the model has no column ", quote(unread[slip - folded.begin()]), "; did you mean ", quote(wanted[i]), "?");
    if (missing[i] < 0) return fail("invalidData", doubt, " If not, give that key as null");
    warnings.push_back({"misspeltKey", cat(doubt, " That is missing in ", data::rowsText(missing[i])), wanted[i]});
  }
  // Objects with no keys at all are read as empty rows.
  const auto isEmpty = [&](int gaps) { return gaps == rows; };
  if (hasKeys && std::ranges::all_of(std::span(missing).first(inputs), isEmpty))
    absent.assign(wanted.data(), wanted.data() + inputs);
  if (!absent.empty()) {
    const std::string others = unread.empty() ? "" : cat("; the model does not use ", data::listNames(unread));
    warnings.push_back(
        {"absentColumn", cat("no row has ", data::listNames(absent), ", which counts as missing", others), absent[0]});
  }
  return warnings;
}

std::vector<DataWarning> noteEmptyRows(const data::Dataset& dataset) {
  std::vector<int> empty;
  for (int row = 0; row < sizeOf(dataset.sourceRows); ++row) {
    const auto lacks = [&](const data::Column& column) { return column.isMissing(row); };
    if (std::ranges::all_of(dataset.columns, lacks)) empty.push_back(dataset.sourceRows[row]);
  }
  if (empty.empty() || empty.size() == dataset.sourceRows.size()) return {};
  const std::string others = empty.size() > 1 ? cat(" and ", empty.size() - 1, " more") : "";
  return {{"emptyRows",
           cat("row ", empty[0], others, ": no value that the model uses, so the answer is only a typical one")}};
}

}  // namespace hg::table
