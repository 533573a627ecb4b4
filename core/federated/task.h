// The task of a federation. Written out, it has all its defaults and its members in a fixed order.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/schema.h"
#include "federated/strategy.h"

namespace hg::federated {

/// The options of `fit` that a task may set.
struct LocalTraining {
  std::optional<int> epochs;
  std::optional<int> batchSize;
  std::optional<Json> optimizer;
  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

struct TaskPrivacy {
  double epsilon = 0;
  double delta = 0;
  double clipNorm = 1;
  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// `data`, `spec` and the optimiser are passed on as they are, for their own readers.
struct Task {
  std::string title;
  std::optional<std::string> description;
  Json data;
  std::optional<Json> spec;
  uint64_t seed = 0;
  int rounds = 1;
  LocalTraining fit;
  ServerStrategy strategy;
  std::optional<int> perRound;
  int quorum = 0;
  double deadline = 60;
  int maxExamples = 1'000'000;
  bool secure = true;
  std::optional<TaskPrivacy> privacy;
  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// Fails with `invalidOption`.
Result<Task> checkTask(const Json& task);

}  // namespace hg::federated
