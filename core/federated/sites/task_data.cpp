#include "federated/sites/task_data.h"

#include <algorithm>
#include "data/photos/backbones.h"

namespace hg::sites {
namespace {

constexpr int kMostAxes = 4;
constexpr int kLargestExample = 1 << 24;

void declareScaled(Fields& f, TaskData& data) {
  f.add("task", data.task)
      .oneOf({"classification", "regression"})
      .help("What the answers are. Default: to suit the answers.");
  f.add("scaling", data.scaling)
      .oneOf({"pooled", "declared"})
      .help(
          "Whether numbers are scaled by the sites' statistics or by their declared ranges. Default: pooled, unless "
          "private.");
}

void declareTable(Fields& f, TaskData& data) {
  f.title("TableData", "Each site has a table.");
  f.add("target", data.target).required().help("The column to predict.");
  f.add("ignore", data.ignore).help("Columns that no site uses or names.");
  f.add("group", data.group)
      .help(
          "A column, such as a patient's number, whose rows are held out together or not at all. It is not an input.");
  f.add("columns", data.columns)
      .typeScript("DeclaredColumn[]")
      .help("The only columns to use, the target among them. Privacy needs them, each with its `range` or `levels`.");
  declareScaled(f, data);
}

void declareLabels(Fields& f, TaskData& data) {
  f.add("labels", data.labels).help("The names of the classes, or how many there are.");
}

void declareArrays(Fields& f, TaskData& data) {
  f.title("ArraysData", "Each site has inputs and answers as tensors, IDX files or NumPy files.");
  f.add("shape", data.shape)
      .help("Of one example. Default: the sites' own, or under privacy the `input` of the task's spec.");
  declareLabels(f, data);
  f.add("range", data.range)
      .help("The least and the most that is plausible for an input. Pixels in a `Uint8Array` need none.");
  f.add("targetRange", data.targetRange).help("The same for the answers of a regression, in place of `labels`.");
  declareScaled(f, data);
}

void declarePhotos(Fields& f, TaskData& data) {
  f.title("PhotosData", "Each site has photos in a folder for each class.");
  declareLabels(f, data);
  f.add("backbone", data.backbone)
      .oneOf(photos::kBackbones)
      .help("A published network that stays frozen, under a head that is trained. Default: a small network on pixels.");
  f.add("size", data.size)
      .range(16, 512)
      .help("The side of the square that the model sees. Default: 224 with a backbone, and otherwise 64.");
  f.add("fit", data.fit).oneOf({"contain", "cover", "stretch"}).help("How a photo is made square. Default: `'cover'`.");
}

std::string lossOf(const Json& spec) {
  return (spec["loss"].isObject() ? spec["loss"]["type"] : spec["loss"]).string();
}

std::optional<bool> saysClasses(const TaskData& data) {
  if (!data.task) return {};
  return data.task == TaskData::Answers::classification;
}

/// Whether the task must say all there is to know.
bool isBlind(const DataTask& task) { return task.isPrivate || !task.isPooled(); }
const char* whyBlind(const DataTask& task) { return task.isPrivate ? "under privacy" : "with scaling 'declared'"; }

Result<> readTable(DataTask& task, const Place& place) {
  const TaskData& data = task.data;
  if (!data.columns) {
    if (!isBlind(task)) return {};
    return place.refuse(whyBlind(task), ", it must declare its columns, each with its range or levels");
  }
  const std::vector<data::DeclaredColumn> columns = HG_TRY(data::readColumns(*data.columns, place, isBlind(task)));
  task.columns = HG_TRY(data::partColumns(columns, data.target, saysClasses(data), task.unusedNames(), place));
  Json checked = Json::array();
  for (int i = 0; i < sizeOf(columns); ++i) {
    Json column = data.columns->items()[i];
    if (columns[i].levels) column.set("levels", columns[i].levels->write());
    checked.push(std::move(column));
  }
  task.checkedData.set("columns", std::move(checked));
  return {};
}

Result<> checkArrays(const DataTask& task, const Place& place) {
  const TaskData& data = task.data;
  const bool isDeclared = data.labels || data.targetRange;
  const bool isContrary = isDeclared && data.task && saysClasses(data) != data.labels.has_value();
  if ((data.labels && data.targetRange) || isContrary) {
    return place.refuse("declare either labels, for classification, or targetRange, for regression");
  }
  if (task.isPrivate && task.isPooled()) return place.refuse("under privacy, arrays take only the scaling 'declared'");
  if (!isBlind(task)) return {};
  if (!isDeclared) return place.refuse(whyBlind(task), ", it must declare labels or targetRange");
  if (!task.shape()) return place.refuse(whyBlind(task), ", it must declare the shape of an example");
  return {};
}

Result<> checkSpecNames(const DataTask& task, const Place& place) {
  if (task.spec["inputs"].isNull() && task.spec["outputs"].isNull()) return {};
  return place.refuse("the kind ", nameOf(task.data.kind),
                      " gives a model one input and one target, but the spec names its inputs or outputs; give it "
                      "input and loss, or use the kind tensors");
}

Result<> checkLoss(const DataTask& task, const Place& place) {
  const std::string loss = lossOf(task.spec);
  const bool areClasses = task.wantsClasses().value_or(false);
  const bool suits = areClasses ? loss == "crossEntropy" : loss == "mse" || loss == "mae" || loss == "huber";
  if (loss.empty() || suits) return {};
  return place.refuse("its answers need the loss ", areClasses ? "crossEntropy" : "mse or mae or huber",
                      ", but the spec has ", loss, "; the kind tensors takes any");
}

}  // namespace

bool isExampleShape(const Shape& shape) {
  return shape.size() <= kMostAxes && std::ranges::all_of(shape, [](int size) { return size >= 1; }) &&
         elementCount(shape) <= kLargestExample;
}

Shape shapeOf(const Json& sizes) {
  Shape shape;
  for (const Json& size : sizes.items()) shape.push_back(size.integer());
  return shape;
}

std::optional<int> DataTask::outputs() const {
  const Json& layers = spec["layers"];
  if (!layers.isArray() || layers.items().empty()) return {};
  const Json& last = layers.items().back();
  if (last["type"].string() != "dense" || !last["units"].isNumber()) return {};
  return last["units"].integer();
}

void TaskData::declare(Fields& f) {
  f.title("TaskData", "The data that a task asks of each site.");
  f.tag("kind", kind, kKinds);
  if (kind == Kind::table) declareTable(f, *this);
  if (kind == Kind::arrays) declareArrays(f, *this);
  if (kind == Kind::photos) declarePhotos(f, *this);
  if (kind == Kind::tensors) {
    f.title("TensorsData",
            "Each site has tensors, by name if need be, that the task's `spec` takes as they are. There is nothing to "
            "agree on.");
  }
  f.add("test", test)
      .range(0, 0.9)
      .help("The share of its examples that each site holds out to score on, which may be 0. Default: 0.2.");
}

Result<> TaskData::check(const Place& place) const {
  if (kind == Kind::table && !data::isName(target)) return place.mustBe("target", "the name of a column", target);
  if (group && !data::isName(*group)) return place.mustBe("group", "the name of a column", *group);
  if (shape && !isExampleShape(*shape))
    return place.mustBe("shape", "the shape of one example, such as [28, 28]", *shape);
  return {};
}

bool DataTask::isPooled() const {
  if (data.kind != Kind::table && data.kind != Kind::arrays) return false;
  return data.scaling ? data.scaling == TaskData::Scaling::pooled : !isPrivate;
}

std::optional<bool> DataTask::wantsClasses() const {
  if (data.kind == Kind::photos) return true;
  if (data.kind == Kind::tensors) return {};
  if (data.task) return saysClasses(data);
  if (columns) return columns->target.isCategory();
  if (data.labels || data.targetRange) return data.labels.has_value();
  if (spec.isNull()) return {};
  return lossOf(spec) == "crossEntropy";
}

std::optional<Labels> DataTask::labels() const {
  if (data.labels) return data.labels->names;
  if (columns && columns->target.levels) return columns->target.levels->names;
  return {};
}

std::optional<Shape> DataTask::shape() const {
  if (data.shape || !spec["input"].isArray()) return data.shape;
  Shape input = shapeOf(spec["input"]);
  return isExampleShape(input) ? std::optional(std::move(input)) : std::nullopt;
}

std::vector<std::string> DataTask::unusedNames() const {
  std::vector<std::string> names = data.ignore;
  names.push_back(data.target);
  if (data.group) names.push_back(*data.group);
  return names;
}

Result<> DataTask::read(const Json& task, std::string_view /*name*/, const Place& /*place*/) {
  const Place place{"the task's data", "invalidOption"};
  checkedData = task["data"];
  HG_TRY(readJson(checkedData.isNull() ? Json::object() : checkedData, data, place));
  spec = task["spec"];
  fit = task["fit"];
  isSecure = task["secure"].boolean();
  isPrivate = !task["privacy"].isNull();

  if (data.kind == Kind::tensors) {
    if (spec.isNull()) return place.refuse("tensors need a spec in the task");
    return {};
  }
  HG_TRY(checkSpecNames(*this, place));
  if (data.kind == Kind::table) HG_TRY(readTable(*this, place));
  if (data.kind == Kind::arrays) HG_TRY(checkArrays(*this, place));
  if (data.kind == Kind::photos && isPrivate && !data.labels)
    return place.refuse("under privacy, it must declare its labels");
  return checkLoss(*this, place);
}

}  // namespace hg::sites
