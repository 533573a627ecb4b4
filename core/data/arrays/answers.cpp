#include "data/arrays/answers.h"

#include <algorithm>
#include <cmath>

#include "base/suggest.h"
#include "data/pipeline/names.h"
#include "data/ranked.h"

namespace hg::arrays {
namespace {

/// A float32 as it was most likely typed, with seven digits at most.
std::string textOf(double value) {
  if (value == std::floor(value)) return cat(value + 0.0);
  double unit = 1;
  while (std::abs(value) * unit < 1e6) unit *= 10;
  return cat(std::round(value * unit) / unit);
}

std::string textOf(const AnswerArray& answers, double label) {
  return answers.texts ? (*answers.texts)[static_cast<size_t>(label)] : textOf(label);
}

/// Each example's label, if there is one for each or the rows are one-hot.
std::optional<std::vector<double>> labelsIn(const AnswerArray& answers) {
  const int width = answers.width();
  if (width == 1) return answers.values.copy();
  if (answers.texts || answers.shape.size() > 2) return {};
  std::vector<double> labels;
  for (size_t first = 0; first < answers.values.size(); first += width) {
    const std::span<const double> row = answers.values.subspan(first, width);
    const auto hot = std::ranges::find(row, 1);
    if (hot == row.end() || std::ranges::count(row, 0) != width - 1) return {};
    labels.push_back(static_cast<double>(hot - row.begin()));
  }
  return labels;
}

std::vector<double> distinctOf(std::span<const double> values) {
  std::vector<Ranked> order;
  order.reserve(values.size());
  for (const double value : values) order.push_back({-value, 0});
  sortFalling(order);
  std::vector<double> distinct;
  for (const Ranked& item : order) {
    if (distinct.empty() || distinct.back() != -item.value) distinct.push_back(-item.value);
  }
  return distinct;
}

std::unexpected<Error> misshapen(const AnswerArray& answers, const std::string& wanted) {
  return fail("invalidData", "expected ", wanted, " for each example but the answers are ", answers.shape);
}

}  // namespace

void AnswerArray::declare(Fields& f) {
  f.requireAll();
  f.add("shape", shape);
  f.add("values", values).help("With `texts`, positions among them.");
  f.add("texts", texts);
}

Result<> checkAnswers(const AnswerArray& answers, std::string_view part) {
  for (int i = 0; i < sizeOf(answers.values); ++i) {
    const double value = answers.values[i];
    if (answers.texts ? !(*answers.texts)[static_cast<size_t>(value)].empty() : std::isfinite(value)) continue;
    const char* what = answers.texts ? "empty" : std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
    return fail("invalidData", "the answer of ", part, " example ", i / answers.width(), " is ", what,
                "; remove the examples that have no answer");
  }
  return {};
}

Result<std::optional<std::vector<std::string>>> findClasses(std::span<const AnswerArray> parts,
                                                            std::optional<data::Task> task) {
  const bool hasTexts = std::ranges::any_of(parts, [](const AnswerArray& part) { return part.texts.has_value(); });
  const auto refuse = [&](const char* wanted) {
    return fail("invalidData", "expected ", wanted, " as the answers, whose shape is ", parts[0].shape);
  };
  if (task == data::Task::regression && hasTexts) return refuse("numbers");
  if (task == data::Task::regression) return std::nullopt;

  std::vector<double> numbers;
  std::vector<std::string> labels;
  for (const AnswerArray& part : parts) {
    const std::optional<std::vector<double>> own = labelsIn(part);
    if (!own && !hasTexts && !task) return std::nullopt;
    if (!own) return refuse("one label for each example, or one-hot rows");
    if (part.texts) labels.insert(labels.end(), part.texts->begin(), part.texts->end());
    if (!part.texts) numbers.insert(numbers.end(), own->begin(), own->end());
  }
  const bool mayBeAmounts = !hasTexts && !task && parts[0].width() == 1;
  if (mayBeAmounts && !data::looksLikeClasses(numbers, data::ExampleKind::arrays)) return std::nullopt;
  for (const double number : distinctOf(numbers)) labels.push_back(textOf(number));
  if (hasTexts) std::ranges::sort(labels);
  labels.erase(std::ranges::unique(labels).begin(), labels.end());
  return labels;
}

Result<std::vector<int>> classesOf(const AnswerArray& answers, std::span<const std::string> labels,
                                   bool allowsUnknown) {
  const std::optional<std::vector<double>> own = labelsIn(answers);
  if (!own) return misshapen(answers, "a label");
  const data::Finder finder = data::labelFinder(labels);
  const std::vector<double> distinct = distinctOf(*own);
  std::vector<int> codes;
  codes.reserve(distinct.size());
  for (const double label : distinct) codes.push_back(finder(textOf(answers, label)).value_or(-1));

  std::vector<int> classes;
  classes.reserve(own->size());
  for (const double label : *own) {
    classes.push_back(codes[std::ranges::lower_bound(distinct, label) - distinct.begin()]);
    if (classes.back() >= 0 || allowsUnknown) continue;
    return fail("invalidData", "example ", classes.size() - 1, " has the class ",
                answers.texts ? quote(textOf(answers, label)) : textOf(label), ", which the model does not know");
  }
  return classes;
}

Result<> checkValues(const AnswerArray& answers, int outputs) {
  if (answers.texts || answers.width() != outputs) return misshapen(answers, cat(outputs, " numbers"));
  return {};
}

}  // namespace hg::arrays
