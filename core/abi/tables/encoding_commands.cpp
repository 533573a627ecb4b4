// The commands that take a typed table to a network's inputs, and choose that network.
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "abi/modules.h"
#include "base/shape.h"
#include "data/table/encoding.h"
#include "data/table/learning.h"

namespace hg::abi {
namespace {

struct StoredRules {
  Json preprocessing;
  void declare(Fields& f) {
    f.add("preprocessing", preprocessing).typeScript("{ version: number; inputs: readonly object[] }");
  }
};

/// Gives each input's width.
Result<std::vector<int>> useInputs(table::Encoder& encoder, const StoredRules& request) {
  encoder = table::Encoder(HG_TRY(table::readInputs(request.preprocessing)));
  return encoder.widths();
}

struct Rows {
  int rows = 0;
  ArrayView<double> numbers;
  ArrayView<int> positions;
  void declare(Fields& f) {
    f.add("rows", rows);
    f.add("numbers", numbers);
    f.add("positions", positions);
  }
};

ArrayView<float> encodeRows(table::Encoder& encoder, const Rows& request) {
  return encoder.encode(request.rows, request.numbers, request.positions);
}

/// A number's rule, but for its name.
struct NumberRule : table::Input {
  void declare(Fields& f) {
    f.requireAll();
    f.add("type", type).oneOf({"number", "date"});
    f.add("flagsMissing", flagsMissing);
    f.add("fill", fill);
    f.add("mean", mean);
    f.add("scale", scale);
    f.add("periods", periods);
  }
};

struct Numbers {
  ArrayView<double> values;
  bool isDate = false;
  void declare(Fields& f) {
    f.add("values", values);
    f.add("isDate", isDate);
  }
};

std::optional<NumberRule> fitNumbers(const Numbers& request) {
  std::optional<table::Input> input = table::fitNumbers(request.values, request.isDate);
  if (!input) return {};
  return NumberRule{*std::move(input)};
}

struct Spread {
  double mean = 0;
  double deviation = 0;
  bool isDate = false;
  void declare(Fields& f) {
    f.add("mean", mean);
    f.add("deviation", deviation);
    f.add("isDate", isDate);
  }
};

NumberRule givenNumbers(const Spread& request) {
  return {table::givenNumbers(request.mean, request.deviation, request.isDate)};
}

TypedArray<int> rankLevels(ArrayView<int> codes) { return table::rankLevels(codes); }

struct Categories {
  int rows = 0;
  int otherWidth = 0;
  std::vector<int> levelCounts;
  void declare(Fields& f) {
    f.add("rows", rows);
    f.add("otherWidth", otherWidth);
    f.add("levelCounts", levelCounts);
  }
};

Result<int> levelLimit(const Categories& request) {
  return table::levelLimit(request.rows, request.otherWidth, request.levelCounts);
}

struct NumericTarget {
  ArrayView<double> values;
  int rows = 0;
  void declare(Fields& f) {
    f.add("values", values);
    f.add("rows", rows);
  }
};

struct TargetVerdict {
  /// None if there are too many for classes.
  std::optional<std::vector<double>> values;
  bool areClasses = false;
  void declare(Fields& f) {
    f.add("values", values);
    f.add("areClasses", areClasses);
  }
};

TargetVerdict judgeTarget(const NumericTarget& request) {
  const std::vector<double> values = table::distinctValues(request.values);
  return {sizeOf(values) > table::kMaxClasses ? std::nullopt : std::optional(values),
          table::looksLikeClasses(values, request.rows)};
}

struct ColumnAndTarget {
  ArrayView<double> column;
  bool isCategory = false;
  ArrayView<double> target;
  bool isClasses = false;
  void declare(Fields& f) {
    f.add("column", column);
    f.add("isCategory", isCategory);
    f.add("target", target);
    f.add("isClasses", isClasses);
  }
};

bool givesAway(const ColumnAndTarget& request) {
  return table::givesAway(request.column, request.isCategory, request.target, request.isClasses);
}

constexpr std::array kCommands{
    command<useInputs>("useInputs"),
    command<encodeRows>("encodeRows"),
    command<fitNumbers>("fitNumbers"),
    command<givenNumbers>("givenNumbers"),
    command<rankLevels>("rankLevels"),
    command<levelLimit>("levelLimit"),
    command<judgeTarget>("judgeTarget"),
    command<givesAway>("givesAway"),
    command<table::validationShare>("validationShare"),
    command<table::defaultTraining>("defaultTraining"),
    command<table::declaredNetwork>("declaredNetwork"),
};

}  // namespace

Commands encodingCommands() { return kCommands; }

}  // namespace hg::abi
