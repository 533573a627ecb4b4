// The commands that give the columns of a table their types and values. An instance holds one table at a time.
#include <array>

#include "abi/modules.h"
#include "data/table/files/intake.h"
#include "data/table/reader.h"

namespace hg::abi {
namespace {

sheet::TableOutline closeTable(sheet::TableReader& reader) { return reader.open(stateOf<sheet::Intake>().take()); }

}  // namespace

Commands readingCommands() {
  using sheet::TableReader;
  static constexpr std::array kCommands{
      command<closeTable>("closeTable"),
      command<&TableReader::choose>("chooseColumns"),
      command<&TableReader::survey>("surveyColumn"),
      command<&TableReader::decideTypes>("decideTypes"),
      command<&TableReader::convert>("convertColumn"),
      command<&TableReader::warnings>("tableWarnings"),
  };
  return kCommands;
}

}  // namespace hg::abi
