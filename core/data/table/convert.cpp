#include "data/table/convert.h"

#include <algorithm>
#include <limits>

#include "base/shape.h"
#include "data/table/dates.h"
#include "data/table/numbers.h"

namespace hg::sheet {

std::optional<double> ValueConverter::number(std::string_view cell) const {
  const bool prefersComma = plan_->conventions.decimal == Convention::second;
  if (!prefersComma) {
    if (const auto plain = parsePlain(cell)) return plain;
  }
  const bool divide = plan_->conventions.percent != Convention::second;
  auto read = parseNumber(cell, prefersComma ? ',' : '.', divide);
  if (!read) read = parseNumber(cell, prefersComma ? '.' : ',', divide);
  return read ? read->value : parsePlain(cell);
}

std::optional<double> ValueConverter::date(std::string_view cell) const {
  const Date read = parseDate(cell, plan_->firstYear);
  if (!read.isValid()) return number(cell).and_then(dateOfNumber);
  const bool isMonthFirst = !read.dayFirst || (read.monthFirst && plan_->conventions.order == Convention::second);
  return isMonthFirst ? read.monthFirst : read.dayFirst;
}

void ValueConverter::convert(size_t block, std::vector<double>& values) {
  const MissingRules& rules = plan_->rules;
  const bool isDate = plan_->type == Type::date;
  const bool hasSentinels = !rules.missing.empty();
  plan_->column->cells.forEachIn(block, [&](std::string_view cell) {
    std::optional<double> value;
    if (!cell.empty() && !(hasSentinels && rules.judge(cell) == Missing::yes)) {
      value = isDate ? date(cell) : number(cell);
      if (!value && rules.judge(cell) == Missing::no) strays_.add(row_, cell);
    }
    values.push_back(value ? *value : std::numeric_limits<double>::quiet_NaN());
    ++row_;
  });
}

Result<bool> ValueConverter::finish(RawTable& table) const {
  if (!strays_) return false;
  const std::string problem =
      cat(placeOf(*plan_, strays_, table), " is not a ", plan_->type == Type::date ? "date" : "number");
  if (!plan_->allowsStrays) {
    return fail("invalidData", problem, ", as the model expects; correct it, or list it in the option missing");
  }
  const std::string others = strays_.count > 1 ? cat(", like ", strays_.count - 1, " more") : "";
  const char* cure = plan_->isSaved ? "" : "; the option types can make the column a category";
  const std::string message = cat(problem, ", and is read as missing", others, cure);
  table.warnings.push_back(warning("strayCells", message, table.rowNumbers[strays_.row], plan_->column->name));
  return true;
}

void LevelConverter::convert(size_t block, std::vector<int32_t>& codes) {
  plan_->column->cells.forEachIn(block, [&](std::string_view marked) {
    const int row = row_++;
    const std::string_view cell = withoutMark(marked);
    if (cell.empty()) return codes.push_back(-1);
    // Among a few levels, a search is quicker than a hash.
    for (size_t code = 0; levels_.size() <= Survey::kFewValues && code < levels_.size(); ++code) {
      if (!isSame(levels_[code], cell)) continue;
      ++counts_[code];
      return codes.push_back(static_cast<int32_t>(code));
    }
    const auto [entry, isNew] = codes_.try_emplace(cell, sizeOf(levels_));
    if (isNew) {
      const Missing missing = plan_->rules.judge(cell);
      if (missing == Missing::yes) missing_.push_back(entry->second);
      if (missing == Missing::maybe) doubtful_.add(row, cell);
      if (missing == Missing::maybe && cell.size() > 3) placeholders_.push_back(entry->second);
      levels_.push_back(cell);
      counts_.push_back(0);
    }
    ++counts_[entry->second];
    codes.push_back(entry->second);
  });
}

/// A minus beside a plus is a result, and NA among other pairs of capitals is Namibia or North America.
bool LevelConverter::isRealValue(std::string_view level) const {
  if (plan_->isSaved || std::ranges::contains(plan_->rules.missing, level)) return false;
  if (level == "-" || level == "--") return codes_.contains("+");
  const auto isPair = [](std::string_view other) {
    return other.size() == 2 && std::ranges::all_of(other, [](char c) { return c >= 'A' && c <= 'Z'; });
  };
  return level == "NA" && levels_.size() > 3 && std::ranges::all_of(levels_, isPair);
}

LevelConverter::Outcome LevelConverter::finish(RawTable& table) const {
  Outcome outcome;
  int present = 0;
  for (const int count : counts_) present += count;
  for (const int code : missing_) {
    if (isRealValue(levels_[code])) {
      outcome.kept.push_back(levels_[code]);
    } else {
      outcome.missing.push_back(code);
      present -= counts_[code];
    }
  }
  outcome.type = plan_->type ? *plan_->type : typeOfWords(*plan_, present, levels_);
  if (outcome.type == Type::id) outcome.missing.append_range(placeholders_);
  const char* cure = " is kept as a category; if it means that the value is missing, list it in the option missing";
  const std::string& name = plan_->column->name;
  for (const std::string_view level : outcome.kept) {
    table.warnings.push_back(warning("maybeMissing", cat("column \"", name, "\": \"", level, "\"", cure), 0, name));
  }
  if (doubtful_ && outcome.type == Type::category && !plan_->isSaved) {
    const std::string message = cat(placeOf(*plan_, doubtful_, table), cure);
    table.warnings.push_back(warning("maybeMissing", message, table.rowNumbers[doubtful_.row], name));
  }
  return outcome;
}

}  // namespace hg::sheet
