#include "data/score/scorer.h"

#include <utility>

namespace hg::score {
namespace {

template <class T>
void append(std::vector<T>& list, std::span<const T> more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// One row stands for all only while there is one lot.
void appendAnswers(std::vector<double>& all, size_t earlier, const Answers& more, size_t examples) {
  if (earlier == 0) return append(all, more.values);
  while (all.size() < earlier * more.width) all.push_back(double{all[all.size() - more.width]});
  for (size_t example = 0; example < examples; ++example) append(all, more.row(example));
}

}  // namespace

void Lot::declare(Fields& f) {
  f.add("classes", classes);
  f.add("values", values);
  f.add("width", width).range(1);
  f.add("model", model);
  f.add("trivial", trivial);
  f.add("linear", linear);
  f.add("groups", groups);
}

void Comparison::declare(Fields& f) {
  f.add("model", model);
  f.add("trivial", trivial);
  f.add("linear", linear);
}

void Score::declare(Fields& f) {
  f.add("examples", examples);
  f.add("metrics", metrics);
  f.add("ofClasses", ofClasses);
  f.add("ofValues", ofValues);
}

Result<double> Scorer::add(const Lot& lot) {
  const std::span<const int> groups = orEmpty(lot.groups);
  for (const std::span<const double> given : {lot.model, lot.trivial, lot.linear.value_or(lot.trivial)}) {
    HG_TRY(lot.classes ? checkAnswers(*lot.classes, {given, lot.width}, groups)
                       : checkAnswers(orEmpty(lot.values), {given, lot.width}, groups));
  }
  width_ = lot.width;
  const size_t examples = lot.classes ? lot.classes->size() : orEmpty(lot.values).size() / width_;
  append(classes_, orEmpty(lot.classes));
  append(values_, orEmpty(lot.values));
  append(groups_, groups);
  appendAnswers(model_, examples_, {lot.model, width_}, examples);
  appendAnswers(trivial_, examples_, {lot.trivial, width_}, examples);
  if (lot.linear && (examples_ == 0 || !linear_.empty())) {
    appendAnswers(linear_, examples_, {*lot.linear, width_}, examples);
  } else {
    linear_.clear();
  }
  examples_ += examples;
  return lot.classes ? accuracyOf(*lot.classes, {lot.model, width_}) : r2Of(orEmpty(lot.values), {lot.model, width_});
}

data::Steps Scorer::measure() {
  std::vector<ByName<Estimate>> measured;
  for (const std::vector<double>* given : {&model_, &trivial_, &linear_}) {
    if (given->empty()) continue;
    const Answers answers{*given, width_};
    measured.push_back(classes_.empty() ? measureValues(values_, answers, groups_)
                                        : measureClasses(classes_, answers, groups_));
    co_yield {};
  }
  score_.examples = static_cast<int>(examples_);
  for (size_t i = 0; i < measured[0].size(); ++i) {
    Comparison comparison{measured[0][i].second, measured[1][i].second};
    if (measured.size() > 2) comparison.linear = measured[2][i].second;
    score_.metrics.emplace_back(measured[0][i].first, comparison);
  }
  if (classes_.empty()) {
    score_.ofValues = reportValues(values_, {model_, width_});
  } else {
    score_.ofClasses = reportClasses(classes_, {model_, width_});
  }
}

std::optional<Score> Scorer::advance() {
  require(examples_ > 0, "some answers have been added");
  if (work_.advance()) return {};
  return std::move(score_);
}

}  // namespace hg::score
