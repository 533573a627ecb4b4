#include "data/table/levels.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/pipeline/names.h"
#include "data/table/typing.h"

namespace hg::sheet {
namespace {

/// "Yes." is the answer of someone who typed a sentence, and "U.S." is not.
std::string_view withoutFullStop(std::string_view label) {
  for (const std::string_view stop : {".", "\u3002"}) {
    if (label.size() > stop.size() + 1 && label.find(stop) == label.size() - stop.size())
      label.remove_suffix(stop.size());
  }
  return label;
}

}  // namespace

void LevelConverter::convert(size_t block) {
  plan_->column->cells.forEachIn(block, [&](std::string_view marked) {
    const std::string_view cell = withoutMark(marked);
    if (cell.empty()) return codes_.push_back(-1);
    const int code = spellings_.add(cell);
    if (code == sizeOf(counts_)) {
      const bool isVerbatim = plan_->wanted != nullptr && plan_->wanted->format.verbatim.value_or(false);
      const Missing missing = isVerbatim ? Missing::no : plan_->rules.judge(cell);
      if (missing == Missing::yes) missing_.push_back(code);
      if (missing == Missing::maybe) doubtful_.add(sizeOf(codes_), cell);
      if (missing == Missing::maybe && cell.size() > 3) placeholders_.push_back(code);
      counts_.push_back(0);
    }
    ++counts_[code];
    codes_.push_back(code);
  });
}

/// A minus beside a plus is a result, and NA among other pairs of capitals is Namibia or North America.
bool LevelConverter::isRealValue(std::string_view spelling) const {
  if (plan_->wanted != nullptr || std::ranges::contains(plan_->rules.missing, spelling)) return false;
  if (spelling == "-" || spelling == "--") return std::ranges::contains(spellings_.all(), "+");
  const auto isPair = [](std::string_view other) {
    return other.size() == 2 && std::ranges::all_of(other, [](char c) { return c >= 'A' && c <= 'Z'; });
  };
  return spelling == "NA" && spellings_.size() > 3 && std::ranges::all_of(spellings_.all(), isPair);
}

void LevelConverter::mergeCategories(std::vector<int32_t>& recode, bool matchCase, TypedColumn& column,
                                     RawTable& table) const {
  const auto fold = matchCase ? data::tidyLabel : data::foldLabel;
  std::span<const std::string> saved;
  if (plan_->wanted != nullptr && plan_->wanted->levels) saved = *plan_->wanted->levels;
  const data::Finder findSaved(saved, fold);

  // The new levels, in the order that they come: each one's key, and the code of its commonest spelling.
  std::unordered_map<std::string, int> positions;
  std::vector<std::string> keys;
  std::vector<int> commonest;
  std::string example;
  for (int code = 0; code < sizeOf(spellings_); ++code) {
    if (recode[code] < 0) continue;
    const std::string_view bare = matchCase ? spellings_[code] : withoutFullStop(spellings_[code]);
    auto known = saved.empty() ? std::nullopt : findSaved(spellings_[code]);
    if (!known && !saved.empty()) known = findSaved(bare);
    if (known) {
      recode[code] = *known;
      continue;
    }
    const auto [entry, isNew] = positions.try_emplace(fold(bare), sizeOf(keys));
    recode[code] = sizeOf(saved) + entry->second;
    if (isNew) {
      keys.push_back(entry->first);
      commonest.push_back(code);
      continue;
    }
    int& rival = commonest[entry->second];
    if (example.empty() && data::tidyLabel(spellings_[rival]) != data::tidyLabel(spellings_[code])) {
      example = cat(quote(spellings_[rival]), " and ", quote(spellings_[code]));
    }
    const bool isPlainer = counts_[code] == counts_[rival] && spellings_[code].size() < spellings_[rival].size();
    if (counts_[code] > counts_[rival] || isPlainer) rival = code;
  }
  if (!example.empty()) {
    warnOf(table, "mergedCase", *plan_,
           cat(": ", example, " are read as one category; the option matchCase keeps them apart"));
  }

  for (const std::string& level : saved) column.addLevel(level);
  std::vector<int> ranks(keys.size());
  int next = sizeOf(saved);
  for (const int position : data::labelOrder(keys)) {
    column.addLevel(data::tidyLabel(spellings_[commonest[position]]));
    ranks[position] = next++;
  }
  for (int32_t& code : recode) code = code < sizeOf(saved) ? code : ranks[code - saved.size()];
}

void LevelConverter::keepSpellings(std::vector<int32_t>& recode, TypedColumn& column) const {
  for (int code = 0, next = 0; code < sizeOf(spellings_); ++code) {
    if (recode[code] < 0) continue;
    recode[code] = next++;
    column.addLevel(spellings_[code]);
  }
}

TypedColumn LevelConverter::finish(bool matchCase, RawTable& table) {
  const char* cure = " is kept as a category; if it means that the value is missing, list it in the option missing";
  TypedColumn column{{plan_->name()}};
  std::vector<int32_t> recode(spellings_.size());
  std::vector<std::string> kept;
  int present = 0;
  for (const int count : counts_) present += count;
  for (const int code : missing_) {
    if (isRealValue(spellings_[code])) {
      kept.emplace_back(spellings_[code]);
      warnOf(table, "maybeMissing", *plan_, cat(": \"", spellings_[code], "\"", cure));
    } else {
      recode[code] = -1;
      present -= counts_[code];
    }
  }
  if (!kept.empty()) column.format.notMissing = std::move(kept);
  column.type = plan_->type ? *plan_->type : typeOfWords(*plan_, present, spellings_.all());
  if (column.type == Type::category) {
    if (doubtful_ && plan_->wanted == nullptr) warnAt(table, "maybeMissing", *plan_, doubtful_, cure + 1);
    mergeCategories(recode, matchCase, column, table);
  } else {
    for (const int code : placeholders_) recode[code] = column.type == Type::id ? -1 : 0;
    keepSpellings(recode, column);
  }
  for (int32_t& code : codes_) {
    if (code >= 0) code = recode[code];
    if (code < 0) ++column.missing;
  }
  column.codes = std::move(codes_);
  return column;
}

}  // namespace hg::sheet
