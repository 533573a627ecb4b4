#include "data/table/files/workbook.h"

#include <algorithm>
#include <utility>

#include "base/shape.h"
#include "data/pipeline/names.h"
#include "data/table/cells.h"

namespace hg::sheet {
namespace {

std::string lowered(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = isLetter(c) ? static_cast<char>(c | 32) : c;
  return out;
}

/// It is `xl/workbook.xml` by custom, but may stand in any folder, with its relations beside it.
const Entry* findWorkbookPart(std::span<const Entry> entries) {
  for (const Entry& relations : entries) {
    const std::string path = lowered(relations.name);
    const size_t at = path.rfind("_rels/workbook");
    if (at == std::string::npos || !path.ends_with(".xml.rels")) continue;
    const std::string wanted = path.substr(0, at) + path.substr(at + 6, path.size() - at - 11);
    const auto part = std::ranges::find_if(entries, [&](const Entry& entry) { return sameWord(entry.name, wanted); });
    return part == entries.end() ? nullptr : &*part;
  }
  return nullptr;
}

}  // namespace

bool Workbook::isIn(std::span<const Entry> entries) { return findWorkbookPart(entries) != nullptr; }

Workbook::Workbook(std::vector<Entry> entries, LayoutOptions options)
    : entries_(std::move(entries)),
      options_(std::move(options)),
      path_(findWorkbookPart(entries_)->name),
      folder_(path_.rfind('/') + 1) {
  for (int i = 0; i < sizeOf(entries_); ++i) byPath_.try_emplace(lowered(entries_[i].name), i);
}

/// A target is a path from the root, or from the workbook's folder.
std::optional<int> Workbook::entryAt(std::string_view target) const {
  std::string path = target.starts_with('/') ? "" : path_.substr(0, folder_);
  if (target.starts_with("../")) path.resize(path.rfind('/', path.size() - 2) + 1);
  path += target.substr(std::min(target.find_first_not_of("./"), target.size()));
  const auto entry = byPath_.find(lowered(path));
  return entry == byPath_.end() ? std::nullopt : std::optional(entry->second);
}

void Workbook::addRelation(const XmlEvent& event) {
  const auto entry = entryAt(event.attribute("Target"));
  if (!entry) return;
  const std::string_view address = event.attribute("Type");
  const std::string_view type = address.substr(address.rfind('/') + 1);
  related_[type == "worksheet" ? cat('#', event.attribute("Id")) : std::string(type)] = *entry;
}

void Workbook::addSetting(const XmlEvent& event) {
  if (event.opens("workbookPr")) shared_.from1904 |= event.flag("date1904");
  if (event.opens("calcPr")) shared_.asksToCompute = event.flag("fullCalcOnLoad");
  if (!event.opens("sheet")) return;
  // A chart has a sheet too.
  const auto entry = related_.find(cat('#', event.attribute("id")));
  const bool isHidden = isAmong(event.attribute("state"), "hidden|veryHidden");
  if (entry != related_.end()) sheets_.push_back({std::string(event.attribute("name")), entry->second, isHidden});
}

void Workbook::addStyle(const XmlEvent& event) {
  if (event.kind != XmlEvent::Kind::open) return;
  if (isAmong(event.name, "numFmts|cellXfs|cellStyleXfs|dxfs")) styleList_ = event.name;
  const std::string id(event.attribute("numFmtId"));
  if (event.name == "numFmt" && styleList_ == "numFmts") {
    customFormats_[id] = static_cast<int>(customFormat(event.attribute("formatCode")));
  } else if (event.name == "xf" && styleList_ == "cellXfs") {
    const auto custom = customFormats_.find(id);
    shared_.formats.push_back(custom == customFormats_.end() ? builtInFormat(event.integer("numFmtId"))
                                                             : static_cast<NumberFormat>(custom->second));
  }
}

Result<> Workbook::add(std::string_view events, std::optional<Grid>& grid) {
  for (const char *at = events.data(), *end = at + events.size(); at != end;) {
    const XmlEvent event = XmlEvent::take(at, end);
    if (sheet_ && grid) {
      HG_TRY(sheet_->add(event, *grid));
    } else if (part_ == Part::strings) {
      text_.add(event);
      if (event.closes("si")) shared_.strings.push_back(text_.take());
    } else if (part_ == Part::styles) {
      addStyle(event);
    } else if (part_ == Part::workbook) {
      addSetting(event);
    } else if (event.opens("Relationship")) {
      addRelation(event);
    }
  }
  return {};
}

/// By default the first visible sheet that is nearly the largest, which passes over covers and notes.
Result<int> Workbook::chooseSheet() const {
  if (options_.hasSheet()) {
    std::vector<std::string> names;
    names.reserve(sheets_.size());
    for (const Sheet& sheet : sheets_) names.push_back(sheet.name);
    return options_.chooseSheet(names, "the workbook");
  }
  for (const bool isHidden : {false, true}) {
    const auto sizeOfSheet = [&](const Sheet& sheet) {
      return sheet.isHidden == isHidden && !sheet.isEmpty ? entries_[sheet.entry].size : -1;
    };
    double largest = 0;
    for (const Sheet& sheet : sheets_) largest = std::max(largest, sizeOfSheet(sheet));
    for (int i = 0; i < sizeOf(sheets_); ++i) {
      if (sizeOfSheet(sheets_[i]) >= 0.8 * largest) return i;
    }
  }
  return fail("invalidFile", "the workbook is empty: no sheet has a cell");
}

/// A sheet is read again if its end changes the meaning of its cells, and an empty one gives way to another.
Result<std::optional<int>> Workbook::nextSheet(std::optional<Grid>& grid) {
  Hindsight known;
  if (sheet_ && (!sheet_->isEmpty() || options_.hasSheet())) {
    known = sheet_->hindsight();
    if (!known.matters() || std::exchange(isSecondReading_, true)) return std::nullopt;
  } else {
    for (Sheet& sheet : sheets_) sheet.isEmpty |= sheet_ && sheet.entry == sheets_[chosen_].entry;
    chosen_ = HG_TRY(chooseSheet());
  }
  LayoutOptions options = options_;
  options.isSheetSpent = true;
  grid.emplace(std::move(options), RowShape::sheet);
  sheet_.emplace(shared_, std::move(known));
  return sheets_[chosen_].entry;
}

Result<std::optional<int>> Workbook::nextPart(std::optional<Grid>& grid) {
  const auto related = [&](const char* type, const char* customary) {
    const auto entry = related_.find(type);
    return entry == related_.end() ? entryAt(customary) : entry->second;
  };
  const std::string name = path_.substr(folder_);
  while (part_ != Part::sheet) {
    part_ = static_cast<Part>(static_cast<int>(part_) + 1);
    const auto entry = part_ == Part::relations  ? entryAt(cat("_rels/", name, ".rels"))
                       : part_ == Part::workbook ? entryAt(name)
                       : part_ == Part::styles   ? related("styles", "styles.xml")
                       : part_ == Part::strings  ? related("sharedStrings", "sharedStrings.xml")
                                                 : std::nullopt;
    if (entry) return entry;
  }
  return nextSheet(grid);
}

Choice Workbook::finish(Grid& grid, std::vector<TableWarning>& warnings) const {
  require(sheet_.has_value(), "a sheet has been read");
  Choice choice{sheets_[chosen_].name};
  std::vector<std::string> others;
  for (const Sheet& sheet : sheets_) {
    choice.names.push_back(sheet.name);
    if (&sheet != &sheets_[chosen_] && !sheet.isHidden && !sheet.isEmpty) others.push_back(sheet.name);
  }
  if (!others.empty() && !options_.hasSheet()) {
    warnings.push_back(warning("otherSheets", cat("read the sheet ", quote(choice.name), " and not ",
                                                  data::listNames(others), "; the option sheet chooses another")));
  }
  sheet_->finish(grid, warnings);
  return choice;
}

}  // namespace hg::sheet
