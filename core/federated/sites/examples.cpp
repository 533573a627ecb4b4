#include "federated/sites/examples.h"

#include <algorithm>

#include "data/arrays/network.h"
#include "data/pipeline/names.h"
#include "federated/sites/outline.h"
#include "federated/sites/sums.h"

namespace hg::sites {
namespace {

Shape squeezed(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

Result<> checkForm(const ExampleForm& own, bool isBytes, const ExampleForm& agreed) {
  const Shape ours = squeezed(own.shape);
  const Shape theirs = squeezed(agreed.shape);
  if (ours.size() > 1 && theirs.size() > 1 ? ours != theirs : elementCount(ours) != elementCount(theirs)) {
    return fail("invalidData", "the federation's examples are ", agreed.shape, ", but these are ", own.shape);
  }
  if (agreed.pixels && !isBytes) {
    return fail(
        "invalidData",
        "the federation takes pixels from 0 to 255; give the inputs as uint8, or have the task declare their range");
  }
  if (own.pixels && !agreed.pixels) {
    return fail("invalidData",
                "these are pixels as bytes, but the federation takes floats; scale them as the others do");
  }
  return {};
}

/// Fails unless a member has a tensor under just the wanted names, or with none is a plain tensor.
Result<> checkNames(std::span<const GivenTensor> tensors, const char* member, const std::vector<std::string>& wanted) {
  std::vector<std::string> given;
  int count = 0;
  for (const GivenTensor& tensor : tensors) {
    if (tensor.path[0] != member) continue;
    ++count;
    if (tensor.path.size() > 1) given.push_back(tensor.path[1]);
  }
  if (count > 0 && std::ranges::is_permutation(given, wanted)) return {};
  const std::string named =
      cat("{ ", join(wanted, ", "),
          " }, with a tensor under each name; files cannot give those, so pass them to the invitation's prepare");
  return fail("invalidData", "the task needs { x, y }, and its spec takes ", member, " as ",
              wanted.empty() ? "one tensor" : named);
}

Result<> checkTensor(const Json& spec, const GivenTensor& tensor, int examples) {
  const Shape shape = shapeOf(tensor.shape);
  const std::string name = join(tensor.path, ".");
  if (shape.empty() || shape[0] != examples || !tensor.values.isNumber() ||
      elementCount(shape) != tensor.values.integer()) {
    return fail("invalidData", "the task needs { x, y }: tensors with one entry for each example, which ", name,
                " is not");
  }
  if (tensor.path[0] != "x") return {};
  const Shape wanted = shapeOf(tensor.path.size() > 1 ? spec["inputs"][tensor.path[1]] : spec["input"]);
  if (std::ranges::equal(std::span(shape).subspan(1), wanted)) return {};
  return fail("invalidData", "the task's spec takes [n, ", cat(wanted).substr(1), ", but ", name, " is ", shape);
}

}  // namespace

void ClassedExamples::declare(Fields& f) {
  f.requireAll();
  f.add("labels", labels);
  f.add("classes", classes);
  f.add("train", train);
  f.add("test", test);
}

Result<> ClassedExamples::keepKnown(std::vector<DataWarning>& warnings) {
  const auto isUnknown = [&](int row) { return classes[row] < 0; };
  const size_t lost = std::erase_if(train, isUnknown) + std::erase_if(test, isUnknown);
  if (lost == 0) return {};
  const std::string problem = cat(lost, " examples have a class other than ", data::listNames(labels));
  if (train.empty() && test.empty()) return fail("invalidData", "all ", problem, "; name the classes alike");
  warnings.push_back({"unseenClass", cat(problem, ", and are left out")});
  return {};
}

Result<Labels> ClassedExamples::commonLabels(std::string_view subject, std::vector<DataWarning>& warnings) const {
  std::vector<int> holders(labels.size());
  for (const int row : train) ++holders[classes[row]];
  for (const int row : test) ++holders[classes[row]];
  return nameClasses(labels, holders, sizeOf(train) + sizeOf(test), subject, warnings);
}

Result<ExampleForm> formOf(const DataTask& task, const Shape& example, bool isBytes,
                           const std::optional<ExampleForm>& agreed) {
  // A spec takes bytes as `fit` does.
  const bool looksLikePixels =
      HG_TRY(arrays::layoutOf(example, isBytes)).pixels || (example.size() < 3 && !task.spec.isNull());
  const ExampleForm own{example, isBytes && !task.data.range && looksLikePixels};
  const std::optional<Outline> declared = declaredOutline(task);
  const ExampleForm expected =
      agreed.value_or(declared ? *declared->shape : ExampleForm{task.data.shape.value_or(example), own.pixels});
  HG_TRY(checkForm(own, isBytes, expected));
  return ExampleForm{expected.shape, own.pixels};
}

void GivenTensor::declare(Fields& f) {
  f.add("path", path).length(1, 2).required();
  f.add("shape", shape).nullable();
  f.add("values", values).nullable().help("How many it has.");
}

Result<int> countExamples(const DataTask& task, std::span<const GivenTensor> tensors) {
  std::vector<std::string> outputs = task.spec["outputs"].keys();
  std::erase_if(outputs, [&](const std::string& name) { return task.spec["outputs"][name]["loss"].isNull(); });
  HG_TRY(checkNames(tensors, "x", task.spec["inputs"].keys()));
  HG_TRY(checkNames(tensors, "y", outputs));
  const Shape first = shapeOf(tensors[0].shape);
  const int examples = first.empty() ? 0 : first[0];
  for (const GivenTensor& tensor : tensors) HG_TRY(checkTensor(task.spec, tensor, examples));
  return examples;
}

void addChannels(const arrays::ChannelMeasurer& measurer, bool areAnswers, SiteSummary& summary) {
  const std::span<const data::NumberStatistics> channels = measurer.statistics();
  for (int i = 0; i < sizeOf(channels); ++i) {
    const std::string key = channelKey(areAnswers, i, sizeOf(channels));
    summary.measures.push_back({key, key, areAnswers});
    summary.figures.push_back(figuresOf(channels[i], measurer.sampleOf(i)));
  }
}

}  // namespace hg::sites
