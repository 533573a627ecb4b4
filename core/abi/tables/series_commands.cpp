// The commands that cut windows from a table with a time. An instance holds one series.
#include <array>

#include "abi/modules.h"
#include "data/series/series.h"

namespace hg::abi {

Commands seriesCommands() {
  using series::Series;
  static constexpr std::array kCommands{
      command<&Series::start>("startSeries"),       command<&Series::addColumn>("addSeriesColumn"),
      command<&Series::splitByRuns>("splitByRuns"), command<&Series::setFrame>("setFrame"),
      command<&Series::fit>("fitChannels"),         command<&Series::setChannels>("setChannels"),
      command<&Series::windows>("chooseWindows"),   command<&Series::cut>("cutWindows"),
      command<&Series::timesAhead>("timesAhead"),   command<&Series::blocks>("windowBlocks"),
  };
  return kCommands;
}

}  // namespace hg::abi
