// Every module's commands, each with its request and its reply.
#pragma once

#include "abi/modules.h"
#include "base/describe.h"

namespace hg::subjects {

inline Json commandsOf(schema::Describer& d, const abi::Module& module) {
  Json rows = Json::object();
  for (const abi::Commands table : module) {
    for (const abi::Command& command : table) {
      require(rows[command.name].isNull(), "two commands of a module have one name");
      Json row = Json::object();
      if (command.request != nullptr) row.set("request", d.describe(*command.request));
      if (command.reply != nullptr) row.set("reply", d.describe(*command.reply));
      if (command.reply != nullptr && command.reply->form == schema::Form::optional) row.set("mayBeNull", true);
      rows.set(command.name, row);
    }
  }
  return rows;
}

inline Json commands(schema::Describer& d) {
  return Json::object({{"training", commandsOf(d, abi::trainingModule())},
                       {"tools", commandsOf(d, abi::toolsModule())},
                       {"tables", commandsOf(d, abi::tablesModule())},
                       {"data", commandsOf(d, abi::dataModule())},
                       {"pipeline", commandsOf(d, abi::pipelineModule())},
                       {"series", commandsOf(d, abi::seriesModule())},
                       {"images", commandsOf(d, abi::imagesModule())},
                       {"sites", commandsOf(d, abi::sitesModule())},
                       {"report", commandsOf(d, abi::reportModule())},
                       {"federation", commandsOf(d, abi::federationModule())}});
}

}  // namespace hg::subjects
