#include <algorithm>
#include <span>

#include "base/text.h"
#include "report/describe.h"
#include "report/layout.h"

namespace hg::report {
namespace {

constexpr size_t kListedLevels = 4;
constexpr size_t kLevelBytes = 32;
constexpr size_t kListedRecordings = 20;

std::string shortened(const std::string& text) {
  if (text.size() <= kLevelBytes) return text;
  size_t end = kLevelBytes;
  while ((static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return text.substr(0, end) + "…";
}

std::string rangeOf(const Json& figures) {
  return figures["min"].isNull() ? "" : cat(plain(figures["min"]), " to ", plain(figures["max"]));
}

std::string levelsOf(const Json& column) {
  Texts listed;
  for (const Json& level : column["top"].items()) {
    if (listed.size() == kListedLevels) break;
    listed.push_back(cat(shortened(level["value"].string()), " (", plain(level["count"]), ")"));
  }
  const double more = column["distinct"].number() - static_cast<double>(listed.size());
  return join(listed, ", ") + (more > 0 ? cat(" and ", more, " more") : "");
}

std::string valuesOf(const Json& column) {
  if (column["top"].isArray()) return levelsOf(column);
  if (column["distinct"].isNumber()) return count(column["distinct"].number(), "distinct value");
  const bool hasMean = column["mean"].isNumber() && column["min"].isNumber();
  return joinFilled({joinFilled({rangeOf(column), plain(column["unit"])}, " "),
                     hasMean ? cat("mean ", plain(column["mean"]), ", deviation ", plain(column["deviation"])) : ""},
                    ", ");
}

std::string describeColumns(const Json& summary) {
  const std::vector<Json>& all = summary["columns"].items();
  if (!summary["columns"].isArray()) return "";
  Rows rows{{"column", "type", "missing", "values"}};
  for (const Json& column : all) {
    rows.push_back({plain(column["name"]), plain(column["type"]), plain(column["missing"]), valuesOf(column)});
  }
  const bool isWorkbook = summary["source"]["format"].string() == "xlsx";
  const Json& sheet = summary["source"]["sheet"];
  return cat(count(summary["rows"].number(), "row"), " and ", count(static_cast<double>(all.size()), "column"),
             sheet.isNull() ? "" : cat(isWorkbook ? ", in the sheet " : ", from ", sheet.dump()), "\n\n",
             table(rows, 2, 3));
}

std::string describeRecordings(const Json& summary) {
  const std::vector<Json>& all = summary["recordings"].items();
  if (!summary["recordings"].isArray()) return "";
  Rows rows{{"group", "steps", "first", "last"}};
  for (const Json& own : std::span(all).first(std::min(all.size(), kListedRecordings))) {
    rows.push_back({plain(own["group"]), plain(own["steps"]), plain(own["first"]), plain(own["last"])});
  }
  const Json& time = summary["time"];
  return cat(count(summary["steps"].number(), "step"), " of ", plain(summary["step"]),
             summary["calendar"].isString() ? cat(" (", plain(summary["calendar"]), ")") : "",
             time.isBoolean() ? " in the rows' order" : " by " + time.dump(), ", in ",
             count(static_cast<double>(all.size()), "recording"),
             summary["gaps"].number() > 0 ? ", with " + count(summary["gaps"].number(), "gap") : "", "\n",
             columns(rows));
}

std::string describeLabels(const Json& summary) {
  if (!summary["labelledBy"].isString()) return "";
  Rows rows{{plain(summary["labelledBy"]), "recordings"}};
  for (const Json& own : summary["classes"].items()) rows.push_back({plain(own["label"]), plain(own["count"])});
  return columns(rows);
}

/// "64", or "48 to 96".
std::string extentOf(const Json& ends) {
  Texts texts = plainItems(ends);
  if (texts.size() == 2 && texts[0] == texts[1]) texts.pop_back();
  return join(texts, " to ");
}

/// Examples that are files of their own, such as photos. The warnings name those that were left out.
std::string describeExamples(const Json& summary) {
  const bool hasJoints = summary["joints"].isArray();
  const Json& number = summary[hasJoints ? "images" : "examples"];
  if (!number.isNumber()) return "";
  const bool hasSize = summary["width"].isArray();
  const char* noun = hasJoints ? "image" : hasSize ? "photo" : "example";
  Rows rows;
  if (summary["classes"].isArray()) rows.push_back({"class", cat(noun, "s")});
  for (const Json& own : summary["classes"].items()) rows.push_back({plain(own["label"]), plain(own["count"])});
  for (const Json& own : summary["joints"].items()) {
    rows.push_back({plain(own["name"]), "visible in " + plain(own["visible"])});
  }
  const std::string width = extentOf(summary["width"]);
  const std::string height = extentOf(summary["height"]);
  std::string heading = count(number.number(), noun);
  if (hasSize)
    heading +=
        hasJoints ? cat(" of ", width, " by ", height, " pixels") : cat(", ", width, " wide and ", height, " high");
  if (hasJoints) heading += ", with " + count(static_cast<double>(summary["joints"].items().size()), "joint");
  if (summary["annotations"].isString()) heading += " from " + plain(summary["annotations"]);
  if (summary["heldOut"].number() > 0) heading += cat("; ", plain(summary["heldOut"]), " held out");
  Texts lines{heading, columns(rows)};
  for (const Json& warning : summary["warnings"].items()) lines.push_back("Warning: " + plain(warning["message"]));
  return joinFilled(lines, "\n");
}

std::string describeArrays(const Json& summary) {
  if (summary["files"].isArray() && summary["shape"].isArray()) {
    return cat(count(summary["rows"].number(), "example"), " of the shape ", plain(summary["shape"]), ", from ",
               join(plainItems(summary["files"]), " and "));
  }
  if (!summary["arrays"].isArray()) return "";
  Rows rows{{"array", "shape", "read as", "values", "missing"}};
  for (const Json& own : summary["arrays"].items()) {
    rows.push_back({cat(plain(own["part"]), " ", plain(own["role"])), plain(own["shape"]), plain(own["type"]),
                    rangeOf(own), plain(own["missing"])});
  }
  return columns(rows);
}

}  // namespace

std::string describeData(const Json& summary) {
  return joinFilled({describeColumns(summary), describeRecordings(summary), describeLabels(summary),
                     describeExamples(summary), describeArrays(summary)},
                    "\n\n");
}

}  // namespace hg::report
