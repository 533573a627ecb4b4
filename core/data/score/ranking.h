// How well a class's probability ranks its examples above the rest: the ROC curve and the area under it.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/shape.h"
#include "data/ranked.h"
#include "data/score/estimate.h"
#include "data/score/metrics.h"

namespace hg::score {

class Ranking {
 public:
  Ranking(std::span<const int> actual, const Answers& answers, int label) : actual_(actual), label_(label) {
    order_.reserve(actual.size());
    for (int i = 0; i < sizeOf(actual); ++i) order_.push_back({answers.row(i)[label], i});
    sortFalling(order_);
    for (size_t i = 0; i < order_.size(); ++i) {
      ++(actual[order_[i].example] == label ? all_.inside : all_.outside);
      if (i + 1 == order_.size() || order_[i + 1].value != order_[i].value) steps_.push_back(all_);
    }
  }

  int smallerSide() const { return std::min(all_.inside, all_.outside); }
  bool hasBothSides() const { return smallerSide() > 0; }

  double auc() const {
    if (!hasBothSides()) return kUnknown;
    double area = 0;
    for (size_t i = 1; i < steps_.size(); ++i) {
      area += (steps_[i].inside + steps_[i - 1].inside) / 2.0 * (steps_[i].outside - steps_[i - 1].outside);
    }
    return area / all_.inside / all_.outside;
  }

  /// Adds each example's influence on the area, after DeLong.
  void addInfluences(std::span<double> influences) const {
    const double area = auc();
    for (size_t i = 1; i < steps_.size(); ++i) {
      const Count& from = steps_[i - 1];
      const Count& to = steps_[i];
      const double inside = (1 - ((from.outside + to.outside) / 2.0 / all_.outside) - area) / all_.inside;
      const double outside = (((from.inside + to.inside) / 2.0 / all_.inside) - area) / all_.outside;
      for (int place = from.inside + from.outside; place < to.inside + to.outside; ++place) {
        const int example = order_[place].example;
        influences[example] += actual_[example] == label_ ? inside : outside;
      }
    }
  }

  /// Points of the curve from (0, 0) to (1, 1), at least a fiftieth apart.
  std::vector<std::array<double, 2>> curve() const {
    if (!hasBothSides()) return {};
    std::vector<std::array<double, 2>> points{{0, 0}};
    for (const Count& step : steps_) {
      const double x = static_cast<double>(step.outside) / all_.outside;
      const double y = static_cast<double>(step.inside) / all_.inside;
      if (x + y - points.back()[0] - points.back()[1] >= 0.02 || &step == &steps_.back()) points.push_back({x, y});
    }
    return points;
  }

 private:
  /// The examples in the class and outside it, down to some probability.
  struct Count {
    int inside;
    int outside;
  };

  std::span<const int> actual_;
  int label_;
  std::vector<Ranked> order_;
  Count all_{0, 0};
  std::vector<Count> steps_{{0, 0}};
};

}  // namespace hg::score
