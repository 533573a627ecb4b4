// The commands that give the columns of a table their types and values. An instance holds one table at a time.
#include <array>
#include <utility>

#include "abi/modules.h"
#include "data/table/columns.h"
#include "data/table/files/intake.h"

namespace hg::abi {
namespace {

using sheet::ColumnReader;

Result<sheet::TableOutline> closeTable(ColumnReader& reader, sheet::CellOptions options) {
  return reader.start(stateOf<sheet::Intake>().take(), std::move(options));
}

}  // namespace

Commands readingCommands() {
  static constexpr std::array kCommands{
      command<closeTable>("closeTable"),
      command<&ColumnReader::restart>("reopenTable"),
      command<&ColumnReader::step>("stepColumns"),
      command<&ColumnReader::give>("giveColumn"),
  };
  return kCommands;
}

}  // namespace hg::abi
