// The judgements between a typed table and training: its task, a column that leaks the target, and the defaults.
#pragma once

#include <span>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace hg::table {

constexpr int kMaxClasses = 1024;

/// Checks the options of `prepareTable` and `crossValidate`. Fails with `invalidOption`.
Result<> checkOptions(const Json& options, const std::string& caller);

/// The different values of a numeric target, in rising order. It stops at one more than kMaxClasses.
std::vector<double> distinctValues(std::span<const double> values);
/// Whether they read as classes: two values, or up to ten whole numbers that each come five times on average.
bool looksLikeClasses(std::span<const double> distinct, int rows);

/// Whether one column all but fixes the target: rows that are neighbours in it differ in the target less than a
/// fiftieth as much as any two rows do. A category's values are its codes. NaN is a value of its own.
bool givesAway(std::span<const double> column, bool isCategory, std::span<const double> target, bool isClasses);

/// The share of the rows that are not for testing which early stopping watches. Few rows cannot spare any.
double validationShare(int rows);

struct Sizes {
  int rows;
  int width;
  /// 0 for a regression, whose target is standardised.
  int classes;
  bool hasValidation;
  /// A regression's linear baseline's mean squared error on the training rows.
  double linearError;
};

/// The default {spec, fit}: a linear model, and beside it a network that is held near zero unless the rows call for it.
Json recipe(const Sizes& sizes);
/// The default network where the rows may not be counted. It is small, since private training adds noise to each
/// weight.
Json declaredNetwork(int width, int classes);

}  // namespace hg::table
