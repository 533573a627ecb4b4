// The commands that read a table. An instance holds one table at a time.
#include <array>

#include "abi/modules.h"
#include "data/table/reader.h"

namespace hg::abi {

Commands readingCommands() {
  using sheet::TableReader;
  static constexpr std::array kCommands{
      command<&TableReader::open>("openTable"),        command<&TableReader::add>("addRows"),
      command<&TableReader::close>("closeTable"),      command<&TableReader::choose>("chooseColumns"),
      command<&TableReader::survey>("surveyColumn"),   command<&TableReader::decideTypes>("decideTypes"),
      command<&TableReader::convert>("convertColumn"), command<&TableReader::warnings>("tableWarnings"),
  };
  return kCommands;
}

}  // namespace hg::abi
