// What leaves a participant's device under a task.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "federated/sites/task_data.h"

namespace hg::sites {

/// The parts of a description that a site sends. It sends no other.
struct DescribedParts {
  bool columnNames = false;
  bool categoryNames = false;
  bool classNames = false;
  bool shape = false;

  bool isEmpty() const { return !columnNames && !categoryNames && !classNames && !shape; }
};
/// It is empty if the task says enough.
DescribedParts describedParts(const DataTask& task);

struct Disclosure {
  std::string code;
  std::string message;
  bool summed = false;
  bool noisy = false;
  std::optional<int> fewestRows = {};

  void declare(Fields& f);
};

/// A coordinator is driven when another program runs its rounds.
std::vector<Disclosure> disclose(const DataTask& task, bool isDriven);

}  // namespace hg::sites
