// A site's examples of arrays, photos or tensors, which stay with the host: their classes, shapes and channels.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/arrays/channels.h"
#include "federated/sites/summary.h"

namespace hg::sites {

/// Some examples, each with its position among the labels or -1.
struct ClassedExamples {
  Labels labels;
  TypedArray<int> classes;
  TypedArray<int> train;
  TypedArray<int> test;

  void declare(Fields& f);

  /// Leaves out those whose class is not among the labels. Fails with `invalidData` if that is all of them.
  Result<> keepKnown(std::vector<DataWarning>& warnings);
  /// The labels that may be sent.
  Result<Labels> commonLabels(std::string_view subject, std::vector<DataWarning>& warnings) const;
};

/// One example of a site's arrays, in the shape that the sites have `agreed` on, or else that the task declares. It may
/// be flat here, or have other axes of size 1. Fails with `invalidData` if it cannot be taken so.
Result<ExampleForm> formOf(const DataTask& task, const Shape& example, bool isBytes,
                           const std::optional<ExampleForm>& agreed);

/// What stands for one tensor in a site's data.
struct GivenTensor {
  /// Its member, such as `x`, and its name there if it has one.
  std::vector<std::string> path;
  Json shape;
  Json values;

  void declare(Fields& f);
};

/// Gives the number of examples. Fails with `invalidData` unless the task's spec takes just these tensors.
Result<int> countExamples(const DataTask& task, std::span<const GivenTensor> tensors);

/// Adds a measure for each channel.
void addChannels(const arrays::ChannelMeasurer& measurer, bool areAnswers, SiteSummary& summary);

}  // namespace hg::sites
