#include <algorithm>
#include <array>

#include "base/text.h"
#include "report/describe.h"
#include "report/layout.h"

namespace hg::report {
namespace {

constexpr const char* kIndent = "             ";
constexpr std::array<std::pair<std::string_view, const char*>, 4> kStrategies{
    {{"fedAvg", "FedAvg"}, {"fedProx", "FedProx"}, {"fedAdam", "FedAdam"}, {"trimmedMean", "a trimmed mean"}}};

std::string dataOf(const Json& data) {
  if (data["kind"].string() == "photos") return "photos, in a folder for each class";
  if (data["kind"].string() != "table") return "arrays";
  Texts inputs;
  for (const Json& column : data["columns"].items()) {
    if (column["name"].string() != data["target"].string()) inputs.push_back(column["name"].string());
  }
  return cat("a table, to predict \"", data["target"].string(), "\"", inputs.empty() ? "" : " from ",
             join(inputs, ", "));
}

std::string protectionOf(const Json& task) {
  const Json& privacy = task["privacy"];
  const std::string noise =
      cat("differential privacy at epsilon ", privacy["epsilon"].number(), " and delta ", privacy["delta"].number());
  const std::string both =
      joinFilled({task["secure"].boolean() ? "secure aggregation" : "", privacy.isNull() ? "" : noise}, ", and ");
  return both.empty() ? "none" : both;
}

std::string columnOf(const Json& column) {
  return cat(column["name"].string(), " (", joinFilled({column["type"].string(), column["unit"].string()}, " in "),
             ")");
}

std::string categoriesOf(const Json& column) {
  const Texts names = plainItems(column["names"]);
  return cat(column["column"].string(), ": ", names.empty() ? "none" : join(names, ", "));
}

std::string magnitudeOf(const Json& measure) {
  return cat(measure["name"].string(), ": size about ", plain(measure["size"]), ", spread about ",
             plain(measure["spread"]));
}

std::string statisticsOf(const Json& measure) {
  const Json& negative = measure["negative"];
  return cat(measure["name"].string(), ": ", count(measure["count"].number(), "value"), ", mean ",
             plain(measure["mean"]), ", deviation ", plain(measure["deviation"]),
             negative.isNull()    ? ""
             : negative.boolean() ? ", some negative"
                                  : ", none negative");
}

Texts eachOf(const Json& list, std::string (*describe)(const Json&)) {
  Texts texts;
  for (const Json& item : list.items()) texts.push_back(describe(item));
  return texts;
}

/// The very names and figures behind one disclosure.
Texts valuesOf(std::string_view code, const Json& values) {
  if (values.isNull()) return {};
  if (code == "columnNames") return {join(eachOf(values, columnOf), ", ")};
  if (code == "categoryNames") return eachOf(values, categoriesOf);
  if (code == "classNames") return {join(plainItems(values), ", ")};
  if (code == "shape")
    return {cat("[", join(plainItems(values["shape"]), ", "), values["pixels"].boolean() ? "] pixels" : "]")};
  if (code == "rowCount") return {count(values.number(), "row")};
  return eachOf(values, code == "magnitudes" ? magnitudeOf : statisticsOf);
}

}  // namespace

std::string describeTask(const Json& task) {
  const auto strategy =
      std::ranges::find(kStrategies, task["strategy"]["type"].string(), &decltype(kStrategies)::value_type::first);
  const std::string& description = task["description"].string();
  Texts lines{cat("Task:        ", task["title"].string()), description.empty() ? "" : kIndent + description,
              cat("Data:        ", dataOf(task["data"])),
              cat("Training:    ", count(task["rounds"].number(), "round"), " of ",
                  strategy == kStrategies.end() ? "FedAvg" : strategy->second, ", with at least ",
                  count(task["quorum"].number(), "participant")),
              cat("Protection:  ", protectionOf(task))};
  if (!task["secure"].boolean()) {
    lines.emplace_back(
        "Plain:       the coordinator reads each participant's update and figures, apart from the others'");
    lines.push_back(cat(kIndent, "with two participants in a round, each can work out the other's update"));
  }
  return joinFilled(std::move(lines), "\n");
}

std::string describeDisclosure(const Json& consent) {
  Texts lines{"What will leave this machine:"};
  for (const Json& item : consent["disclosure"].items()) {
    const std::string& code = item["code"].string();
    lines.push_back(cat("  - ", item["message"].string()));
    for (const std::string& value : valuesOf(code, consent["preview"][code])) lines.push_back(cat("      ", value));
  }
  return join(lines, "\n");
}

}  // namespace hg::report
