#include "data/pipeline/declared.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

#include "base/shape.h"
#include "data/pipeline/names.h"

namespace hg::data {
namespace {

/// Its square is far from overflowing.
constexpr double kLargest = 1e36;
constexpr const char* kTwoNumbers = "two numbers, the lesser first";
constexpr const char* kTwoDates = "two dates such as \"2024-12-31\", the earlier first";

std::string listOfNames() { return cat("a list of 2 to ", kMostDeclaredLabels, " names"); }

/// Reads the fields of an ISO 8601 date from the left. A field that is not there makes the time NaN.
class IsoReader {
 public:
  explicit IsoReader(std::string_view text) : rest_(text) {}

  double milliseconds() {
    const double time = (86'400 * day()) + (skip('T') || skip(' ') ? clock() : 0);
    return rest_.empty() ? std::round(1000 * time) : NAN;
  }

 private:
  bool skip(char mark) {
    const bool isNext = rest_.starts_with(mark);
    if (isNext) rest_.remove_prefix(1);
    return isNext;
  }

  bool isAtDigit() const { return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; }

  double field(int digits, int least, int most) {
    int value = 0;
    for (; digits > 0 && isAtDigit(); --digits, rest_.remove_prefix(1)) value = (10 * value) + (rest_[0] - '0');
    return digits == 0 && value >= least && value <= most ? static_cast<double>(value) : NAN;
  }

  double fieldAfter(char mark, int least, int most) { return skip(mark) ? field(2, least, most) : NAN; }

  double day() {
    const double year = field(4, 0, 9999);
    const double month = fieldAfter('-', 1, 12);
    const double day = fieldAfter('-', 1, 31);
    if (std::isnan(year + month + day)) return NAN;
    const std::chrono::sys_days first = std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / 1;
    return first.time_since_epoch().count() + day - 1;
  }

  double hoursAndMinutes() {
    const double hours = field(2, 0, 24);
    return (3600 * hours) + (60 * fieldAfter(':', 0, 59));
  }

  double seconds() {
    double value = field(2, 0, 59);
    if (!skip('.')) return value;
    double place = 1;
    do {
      value += (place /= 10) * field(1, 0, 9);
    } while (isAtDigit());
    return value;
  }

  double clock() {
    double time = hoursAndMinutes();
    if (skip(':')) time += seconds();
    if (skip('+')) return time - hoursAndMinutes();
    if (skip('-')) return time + hoursAndMinutes();
    skip('Z');
    return time;
  }

  std::string_view rest_;
};

double timeOf(const Json& end) { return IsoReader(end.string()).milliseconds(); }
double numberOf(const Json& end) { return end.isNumber() && std::abs(end.number()) < kLargest ? end.number() : NAN; }

std::optional<DeclaredRange> pairOf(const Json& json, double (*read)(const Json&)) {
  if (!json.isArray() || json.items().size() != 2) return {};
  const DeclaredRange range{read(json.items()[0]), read(json.items()[1])};
  return range.least < range.most ? std::optional(range) : std::nullopt;
}

bool isLabelList(const Json& json) {
  const auto isLabel = [](const Json& item) { return item.isNumber() || item.isBoolean() || isName(item.string()); };
  const int count = sizeOf(json.items());
  return json.isArray() && count >= 2 && count <= kMostDeclaredLabels && std::ranges::all_of(json.items(), isLabel);
}

Result<DeclaredColumn> readColumn(const Json& json, Place place, bool isComplete) {
  if (!isName(json["name"].string()))
    return place.refuse("expected an object with a name, a type, and a range or levels");
  place.text += cat(" (", quote(json["name"].string()), ")");
  if (!std::ranges::contains(kDeclaredTypes, json["type"].string())) {
    return place.refuse("its type must be number or date or category but is ", quote(json["type"]),
                        "; leave out ids and free text");
  }
  DeclaredColumn column = HG_TRY(readAs<DeclaredColumn>(json, place));
  if (!isComplete || column.isWhole()) return column;
  if (column.isCategory()) return place.refuse("it needs its levels: ", listOfNames());
  return place.refuse("it needs its range: ", column.type == DeclaredType::date ? kTwoDates : kTwoNumbers);
}

}  // namespace

bool isName(std::string_view text) {
  int letters = 0;
  // A byte that starts a sequence of four stands for a surrogate pair.
  for (const unsigned char byte : text) letters += byte >= 0xF0 ? 2 : static_cast<int>((byte & 0xC0U) != 0x80);
  return letters <= kLongestName && !tidyLabel(text).empty();
}

Result<> checkDistinct(std::span<const std::string> names, std::string (*fold)(std::string_view), const Place& place) {
  std::map<std::string, int> seen;
  for (int i = 0; i < sizeOf(names); ++i) {
    const int first = seen.emplace(fold(names[i]), i).first->second;
    if (first != i) return place.refuse(quote(names[first]), " and ", quote(names[i]), " are the same name; keep one");
  }
  return {};
}

Result<> DeclaredRange::read(const Json& json, std::string_view name, const Place& place) {
  const std::optional<DeclaredRange> range = pairOf(json, numberOf);
  if (!range) return place.mustBe(name, kTwoNumbers, json);
  *this = *range;
  return {};
}

Json DeclaredRange::write() const { return std::vector{least, most}; }

Result<> DeclaredDates::read(const Json& json, std::string_view name, const Place& place) {
  const std::optional<DeclaredRange> range = pairOf(json, timeOf);
  if (!range) return place.mustBe(name, kTwoDates, json);
  *this = {*range, json};
  return {};
}

Result<> DeclaredLevels::read(const Json& json, std::string_view name, const Place& place) {
  if (!isLabelList(json)) return place.mustBe(name, listOfNames(), json);
  names.clear();
  for (const Json& item : json.items()) names.push_back(tidyLabel(item.isString() ? item.string() : item.dump()));
  return checkDistinct(names, foldLabel, place);
}

Result<> DeclaredLabels::read(const Json& json, std::string_view name, const Place& place) {
  if (isLabelList(json)) return DeclaredLevels::read(json, name, place);
  if (!Range::whole(2, kMostDeclaredLabels).holds(json)) {
    return place.mustBe(name, cat(listOfNames(), ", or a count of classes"), json);
  }
  names.clear();
  for (int label = 0; label < json.integer(); ++label) names.push_back(cat(label));
  return {};
}

void DeclaredColumn::declare(Fields& f) {
  f.tag("type", type, kDeclaredTypes);
  f.add("name", name).required();
  if (type == DeclaredType::number) f.add("range", numbers);
  if (type == DeclaredType::date) f.add("range", dates);
  if (type == DeclaredType::category) f.add("levels", levels);
}

Result<> DeclaredColumn::check(const Place& place) const {
  if (!isName(name)) return place.mustBe("name", "the name of a column", name);
  return {};
}

Result<std::vector<DeclaredColumn>> readColumns(const Json& json, const Place& place, bool isComplete) {
  if (!json.isArray() || json.items().size() < 2 || json.items().size() > kMostDeclaredColumns) {
    return place.refuse("columns must be a list of 2 to ", kMostDeclaredColumns, " columns, the target among them");
  }
  std::vector<DeclaredColumn> columns;
  std::vector<std::string> names;
  for (const Json& item : json.items()) {
    const Place own{cat(place.text, ": column ", columns.size() + 1), place.code};
    names.push_back(columns.emplace_back(HG_TRY(readColumn(item, own, isComplete))).name);
  }
  HG_TRY(checkDistinct(names, foldName, place));
  return columns;
}

Result<DeclaredParts> partColumns(std::span<const DeclaredColumn> columns, std::string_view target,
                                  std::optional<bool> areClasses, std::span<const std::string> unused,
                                  const Place& place) {
  const std::string targetKey = foldName(target);
  std::vector<std::string> unusedKeys;
  for (const std::string& name : unused) unusedKeys.push_back(foldName(name));
  DeclaredParts parts;
  for (const DeclaredColumn& column : columns) {
    const std::string key = foldName(column.name);
    if (key == targetKey) {
      parts.target = column;
    } else if (!std::ranges::contains(unusedKeys, key)) {
      parts.inputs.push_back(column);
    }
  }
  if (parts.target.name.empty())
    return place.refuse("the target ", quote(target), " must be among the declared columns");
  const DeclaredType needed =
      areClasses.value_or(parts.target.isCategory()) ? DeclaredType::category : DeclaredType::number;
  if (parts.target.type != needed) {
    return place.refuse("the target ", quote(target), " is declared a ", nameOf(parts.target.type), "; make it a ",
                        nameOf(needed));
  }
  if (parts.inputs.empty()) return place.refuse("no declared column is left to predict ", quote(target), " from");
  return parts;
}

Json declaredFit(double learningRate) {
  return Json::object({{"optimizer", Json::object({{"type", "adam"}, {"learningRate", learningRate}})},
                       {"schedule", Json::object({{"type", "cosine"}})},
                       {"batchSize", 128},
                       {"epochs", 20}});
}

}  // namespace hg::data
