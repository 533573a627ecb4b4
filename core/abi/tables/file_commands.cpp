// The commands that take a file to a grid of named columns. An instance holds one table at a time.
#include <array>

#include "abi/modules.h"
#include "data/table/files/intake.h"

namespace hg::abi {
namespace {

Result<std::vector<std::vector<std::string>>> splitCells(sheet::Bytes text) {
  return sheet::splitCells({text.data(), text.size()});
}

}  // namespace

Commands fileCommands() {
  using sheet::Intake;
  static constexpr std::array kCommands{
      command<&Intake::open>("openTable"),          command<&Intake::sniff>("sniffFile"),
      command<&Intake::openText>("openText"),       command<&Intake::addText>("addText"),
      command<&Intake::openRecords>("openRecords"), command<&Intake::addRecords>("addRecords"),
      command<&Intake::openZip>("openZip"),         command<&Intake::nextPart>("nextPart"),
      command<&Intake::addXml>("addXml"),           command<&Intake::closeFile>("closeFile"),
      command<&Intake::close>("joinFiles"),         command<splitCells>("splitCells"),
  };
  return kCommands;
}

}  // namespace hg::abi
