// The commands for data of any kind that is declared, and not looked at.
#include <array>
#include <optional>
#include <string>

#include "abi/modules.h"
#include "data/pipeline/declared.h"

namespace hg::abi {
namespace {

/// A table's columns, or else what is known of other data.
struct Declaration {
  std::optional<std::string> target;
  std::optional<Json> columns;
  std::optional<data::DeclaredLabels> labels;
  std::optional<data::DeclaredRange> range;
  std::optional<data::DeclaredRange> targetRange;

  void declare(Fields& f) {
    f.add("target", target);
    f.add("columns", columns);
    f.add("labels", labels);
    f.add("range", range);
    f.add("targetRange", targetRange);
  }
};

struct Unread {
  /// What messages call it.
  std::string place;
  Json declaration;

  void declare(Fields& f) {
    f.add("place", place);
    f.add("declaration", declaration).typeScript("object");
  }
};

/// Checks it, and gives it with its names tidied. A column may lack its range or levels.
Result<Declaration> readDeclaration(const Unread& request) {
  const Place place{request.place, "invalidOption"};
  Declaration read = HG_TRY(readAs<Declaration>(request.declaration, place));
  if (read.target && !data::isName(*read.target)) return place.mustBe("target", "the name of a column", *read.target);
  if (read.columns.has_value() == (read.labels || read.targetRange) || (read.columns && read.range)) {
    return place.refuse("expected either columns, for a table, or labels or targetRange, for other data");
  }
  if (read.columns) read.columns = writeJson(HG_TRY(data::readColumns(*read.columns, place, false)));
  return read;
}

struct Defaults {
  Json fit;

  void declare(Fields& f) { f.add("fit", fit).typeScript("FitOptions"); }
};

Defaults declaredFit(double learningRate) { return {data::declaredFit(learningRate)}; }

constexpr std::array kCommands{command<readDeclaration>("readDeclaration"), command<declaredFit>("declaredFit")};

}  // namespace

Commands declarationCommands() { return kCommands; }

}  // namespace hg::abi
