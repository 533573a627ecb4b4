#include "data/table/ledger.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "data/table/cells.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

constexpr int kSampleRows = 1000;

/// A debit's mark, and a credit's.
using Marks = std::array<std::string_view, 2>;
constexpr auto kMarks = std::to_array<Marks>({{"D", "C"}, {"S", "H"}, {"Db", "Cr"}, {"DB", "CR"}});

/// The amount before the mark, or nothing. It must have cents, since 12D and 12C are seats.
std::string_view amountBefore(std::string_view cell, std::string_view mark) {
  if (!cell.ends_with(mark)) return {};
  cell = trim(cell.substr(0, cell.size() - mark.size()));
  const size_t end = cell.find_last_of("0123456789");
  if (end == std::string_view::npos || end < 3 || (cell[end - 2] != '.' && cell[end - 2] != ',')) return {};
  const auto number = parseNumber(cell, cell[end - 2]);
  return number && number->value >= 0 ? cell : std::string_view();
}

bool isMarkedWith(const ColumnReading& plan, const Marks& marks, bool needsBoth) {
  std::array<int, 2> counts{};
  for (const std::string_view cell : plan.column->cells.slice(0, kSampleRows)) {
    const auto mark = std::ranges::find_if(marks, [&](auto each) { return !amountBefore(cell, each).empty(); });
    if (mark != marks.end()) {
      ++counts[mark - marks.begin()];
    } else if (plan.rules.judge(cell) == Missing::no && !parseNumber(cell, '.') && !parseNumber(cell, ',')) {
      return false;
    }
  }
  return (needsBoth ? std::ranges::min(counts) : std::ranges::max(counts)) > 0;
}

/// Whether any of the first cells ends as a mark does, which spares nearly all columns a closer look.
bool mayBeMarked(const Cells& cells) {
  return std::ranges::any_of(cells.slice(0, 10), [](std::string_view cell) {
    return cell.size() > 4 && std::string_view("DCSHbrBR").contains(cell.back());
  });
}

}  // namespace

void spellLedgerMarks(const ColumnReading& plan) {
  Cells& cells = plan.column->cells;
  if (plan.type.value_or(Type::number) != Type::number || !mayBeMarked(cells)) return;
  const std::string named = data::unitInName(plan.name()).unit;
  const std::string unit = plan.wanted != nullptr ? plan.wanted->format.unit.value_or(named) : named;
  if (!unit.empty() && data::currencyOf(unit).empty()) return;
  // A column that had no debits in training has none of these marks.
  const auto range = plan.wanted != nullptr ? plan.wanted->format.range : std::nullopt;
  const bool needsBoth = !range || range->front() >= 0;
  const auto marks =
      std::ranges::find_if(kMarks, [&](const Marks& pair) { return isMarkedWith(plan, pair, needsBoth); });
  if (marks == kMarks.end()) return;
  Cells spelled;
  for (size_t block = 0; block < cells.blockCount(); ++block) {
    cells.forEachIn(block, [&](std::string_view cell) {
      const std::string_view debit = amountBefore(cell, marks->front());
      const std::string_view credit = amountBefore(cell, marks->back());
      spelled.add(!debit.empty() ? cat(debit, " DR") : !credit.empty() ? cat(credit, " CR") : std::string(cell));
    });
  }
  cells = std::move(spelled);
}

}  // namespace hg::sheet
