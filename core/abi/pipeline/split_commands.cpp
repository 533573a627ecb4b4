// The commands that split examples which the host holds, such as photos and tensors. An instance makes one at a time.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "abi/modules.h"
#include "abi/pipeline/split_reply.h"
#include "data/split/deal.h"
#include "data/split/hash.h"

namespace hg::abi {
namespace {

using data::SplitColumn;

template <class T, class Element>
std::span<const T> viewOf(const std::optional<TypedArray<T, Element>>& array) {
  return array ? std::span<const T>(*array) : std::span<const T>();
}

struct HostColumn {
  std::optional<std::string> name;
  SplitColumn::Role role = SplitColumn::Role::input;
  std::optional<TypedArray<double>> values;
  std::optional<TypedArray<int>> codes;
  std::optional<std::vector<std::string>> levels;
  void declare(Fields& f) {
    f.add("name", name);
    f.add("role", role).oneOf({"input", "target", "ignored", "identifier", "group", "time"}).required();
    f.add("values", values).typeScript("Float64Array");
    f.add("codes", codes).typeScript("Int32Array");
    f.add("levels", levels);
  }
};

/// `data::Examples` and `data::SplitOptions`, with lists of their own, since the search for copies takes many calls.
struct HostExamples {
  int count = 0;
  std::optional<std::string> noun;
  std::optional<TypedArray<int>> classes;
  std::optional<TypedArray<double>> values;
  std::optional<TypedArray<uint8_t>> tags;
  std::optional<std::vector<HostColumn>> columns;
  std::optional<TypedArray<uint64_t>> hashes;
  std::optional<TypedArray<int>> originals;
  std::optional<TypedArray<data::Part, uint8_t>> given;
  void declare(Fields& f) {
    f.add("count", count).required();
    f.add("noun", noun);
    f.add("classes", classes).typeScript("Int32Array");
    f.add("values", values).typeScript("Float64Array");
    f.add("tags", tags).typeScript("Uint8Array").help("[count, tags], with 1 where an example shows a tag.");
    f.add("columns", columns);
    f.add("hashes", hashes).typeScript("BigUint64Array");
    f.add("originals", originals).typeScript("Int32Array");
    f.add("given", given).typeScript("Uint8Array").help("Positions in `PARTS`.");
  }

  data::Examples view() const {
    data::Examples examples{.count = count,
                            .noun = noun.value_or("examples"),
                            .classes = viewOf(classes),
                            .values = viewOf(values),
                            .tags = viewOf(tags),
                            .hashes = viewOf(hashes),
                            .originals = viewOf(originals),
                            .given = viewOf(given)};
    for (size_t i = 0; columns && i < columns->size(); ++i) {
      const HostColumn& own = (*columns)[i];
      examples.columns.push_back({own.name.value_or(""), own.role, viewOf(own.values), viewOf(own.codes)});
      if (own.levels) examples.columns.back().levels = *own.levels;
    }
    return examples;
  }
};

struct SplitRequest {
  HostExamples examples;
  data::SplitOptions options;
  data::Shares shares;
  void declare(Fields& f) {
    f.add("examples", examples);
    f.add("by", options.by).oneOf(data::kSplitKinds);
    f.add("because", options.because).byDefault("");
    f.add("stability", options.stability).oneOf({"none", "stable", "independent"}).byDefault("none");
    f.add("seed", options.seed).byDefault(0);
    f.add("validation", shares.validation).byDefault(0);
    f.add("test", shares.test).byDefault(0);
    f.add("isOptional", shares.isOptional).byDefault(false);
  }
};

class HostSplit {
 public:
  void start(SplitRequest request) {
    request_ = std::move(request);
    splitter_.emplace(request_.examples.view(), request_.options);
  }

  /// Gives the split once it is finished.
  Result<std::optional<SplitReply>> advance() {
    require(splitter_.has_value(), "a split has started");
    if (splitter_->advance()) return std::nullopt;
    data::Split split = HG_TRY(splitter_->split(request_.shares));
    return SplitReply(std::move(split), *splitter_);
  }

 private:
  SplitRequest request_;
  std::optional<data::Splitter> splitter_;
};

/// `SplitPlan` in src/data/split.ts.
struct PlannedRows {
  int rows = 0;
  uint64_t seed = 0;
  std::optional<ArrayView<int>> classes;
  std::optional<ArrayView<int>> groups;
  std::optional<ArrayView<double>> times;
  void declare(Fields& f) {
    f.add("rows", rows);
    f.add("seed", seed).byDefault(0);
    f.add("classes", classes);
    f.add("groups", groups);
    f.add("times", times);
  }

  Result<data::DealPlan> plan() const {
    const data::DealPlan plan{rows, seed, orEmpty(classes), orEmpty(groups), orEmpty(times)};
    if (!plan.times.empty() && !plan.groups.empty()) {
      return fail("invalidOption", "a split goes by group or by time, not by both; leave one out");
    }
    const auto undated = std::ranges::find_if(plan.times, [](double time) { return std::isnan(time); });
    if (undated == plan.times.end()) return plan;
    return fail("invalidData", "example ", undated - plan.times.begin() + 1, " has no time to order it by");
  }
};

struct SplitByShares : PlannedRows {
  double validation = 0;
  double test = 0;
  void declare(Fields& f) {
    PlannedRows::declare(f);
    f.add("validation", validation);
    f.add("test", test);
  }
};

Result<SplitRows> splitRows(const SplitByShares& request) {
  return HG_TRY(data::dealParts(HG_TRY(request.plan()), request.validation, request.test));
}

struct SplitByFolds : PlannedRows {
  int folds = 0;
  void declare(Fields& f) {
    PlannedRows::declare(f);
    f.add("folds", folds);
  }
};

Result<std::vector<SplitRows>> splitFolds(const SplitByFolds& request) {
  std::vector<SplitRows> folds;
  for (data::Split& split : HG_TRY(data::dealFolds(HG_TRY(request.plan()), request.folds))) {
    folds.emplace_back(std::move(split));
  }
  return folds;
}

struct ExampleBytes {
  TypedArray<uint64_t> hashes;
  ArrayView<uint8_t> bytes;
  std::optional<ArrayView<uint32_t>> ends;
  bool isForBudget = false;
  void declare(Fields& f) {
    f.add("hashes", hashes).typeScript("BigUint64Array").help("Each example's hash so far.");
    f.add("bytes", bytes);
    f.add("ends", ends).help("Where each example's bytes end, if their lengths differ.");
    f.add("isForBudget", isForBudget)
        .help("Adds the bytes' `budgetHash`, so that the order of the parts does not count.");
  }
};

TypedArray<uint64_t> hashRows(ExampleBytes request) {
  auto& [hashes, bytes, ends, isForBudget] = request;
  const size_t width = bytes.size() / hashes.size();
  for (size_t i = 0, first = 0; i < hashes.size(); ++i) {
    const std::span<const uint8_t> own = bytes.subspan(first, ends ? (*ends)[i] - first : width);
    if (isForBudget) {
      hashes[i] += data::budgetHash(own);
    } else {
      hashes[i] = ends ? data::hashed(hashes[i], data::hashed(0, own)) : data::hashed(hashes[i], own);
    }
    first += own.size();
  }
  return std::move(hashes);
}

struct Coverage {
  std::vector<std::string> labels;
  ArrayView<int> trained;
  ArrayView<int> scored;
  void declare(Fields& f) {
    f.add("labels", labels);
    f.add("trained", trained).help("The class of each training example.");
    f.add("scored", scored);
  }
};

std::vector<DataWarning> coverageWarnings(const Coverage& request) {
  return data::coverageWarnings(request.labels, request.trained, request.scored);
}

constexpr std::array kCommands{
    command<&HostSplit::start>("startSplit"),
    command<&HostSplit::advance>("advanceSplit"),
    command<splitRows>("splitRows"),
    command<splitFolds>("splitFolds"),
    command<hashRows>("hashRows"),
    command<coverageWarnings>("coverageWarnings"),
};

}  // namespace

Commands splitCommands() { return kCommands; }

}  // namespace hg::abi
