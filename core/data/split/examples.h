// What the splitter is told of a data set, whatever its kind, and what it is asked for.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"

namespace hg::data {

enum class SplitKind : uint8_t { random, group, time, runs, given, hash };
inline constexpr std::array kSplitKinds{"random", "group", "time", "runs", "given", "hash"};

/// A view of one column. It has `values`, in which NaN is missing, or else `codes` from 0, in which -1 is.
struct SplitColumn {
  enum class Role : uint8_t {
    /// The model learns from it, so copies are alike in it.
    input,
    /// Its cells count in a row's hash, where no `hashes` are given.
    target,
    /// It may still date the examples.
    ignored,
    /// It names people or things, whose examples stay together if that leaves enough to split. It has codes.
    identifier,
    /// The user's option `group`, which counts whatever it leaves. It has codes.
    group,
    /// The user's option `time`. It has values, and is an input too.
    time
  };

  /// For messages. Without one, a group or a time is spoken of in general words.
  std::string name;
  Role role = Role::input;
  std::span<const double> values;
  std::span<const int> codes;
  /// The text of each code, which hashes and identifiers go by. Without it they go by the code.
  std::span<const std::string> levels;
  bool isDate = false;

  bool isCoded() const { return values.empty(); }
};

/// Every list has an entry for each example, or is empty. All must outlive the `Splitter`.
struct Examples {
  int count = 0;
  /// What messages call them, such as "photos" or "steps".
  std::string noun = "rows";
  /// The examples to split, in rising order, such as the rows that have a target. Empty means all.
  std::span<const int> rows;

  std::string targetName;
  /// The target's classes from 0, with -1 for none; or else its `values`; or neither.
  std::span<const int> classes;
  std::span<const double> values;
  /// The names of the classes, for messages.
  std::span<const std::string> labels;
  /// [count, tags], with 1 where an example shows a tag, such as a joint. Each tag is both trained on and scored.
  std::span<const uint8_t> tags;

  std::vector<SplitColumn> columns;
  /// The hash of each example's whole contents, from a `RowHasher`, where the columns are only a sketch or are absent.
  /// Examples with one hash are copies, unless a few hashes come again and again.
  std::span<const uint64_t> hashes;
  /// The first example that each repeats, or itself, where the kind has its own eye for copies, as pictures do.
  std::span<const int> originals;
  /// The parts that the files came in, such as the folders train and test.
  std::span<const Part> given;
  /// Makes the examples the steps of a series, in order within each recording, and gives each one's recording. A series
  /// has a `time` column, and its `group` column keeps recordings whole only in a split by group.
  std::span<const int> recordings;
};

/// How far one example's part may depend on the others.
enum class Stability : uint8_t {
  /// The parts have the shares asked for, in every class. Another row may change them all.
  none,
  /// Each group is drawn by a hash, so the parts stay when a file is sorted, and nearly so when it grows.
  stable,
  /// Only the example's own contents and one group column decide, as the accounting of privacy assumes.
  independent
};

struct SplitOptions {
  /// `time`, `group` or `runs`, where the user or the kind has chosen. By default the examples decide.
  std::optional<SplitKind> by;
  /// Why the kind chose `by`, such as "the images are frames of one video". Empty if the user did.
  std::string because;
  Stability stability = Stability::none;
  uint64_t seed = 0;
  /// The fewest groups that joining a second identifier may leave: the number of folds, if there are any.
  int leastGroups = 3;
};

/// Shares of all the examples that are split. Either may be 0.
struct Shares {
  double validation = 0;
  double test = 0;
  /// Where the examples are too few for a part, it is left empty, and that is no error.
  bool isOptional = false;
};

/// Positions among all the examples, in rising order. Those of no part are neither trained on nor scored.
struct Split {
  std::vector<int> train;
  std::vector<int> validation;
  std::vector<int> test;
};

}  // namespace hg::data
