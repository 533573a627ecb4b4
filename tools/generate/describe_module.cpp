// The describing program. It gives tools/generate.mjs what each subject asks for, and every struct that has a title.
#include <string>

#include "base/describe.h"
#include "subjects/commands.h"
#include "subjects/data.h"
#include "subjects/exchange.h"
#include "subjects/layers.h"
#include "subjects/losses.h"
#include "subjects/training.h"

extern const bool hg::schema::kDescribing = true;

/// JSON, which ends at a zero byte.
extern "C" [[clang::export_name("describe")]] const char* hgDescribe() {
  hg::schema::Describer describer;
  hg::Json subjects = hg::Json::object();
  subjects.set("commands", hg::subjects::commands(describer));
  subjects.set("data", hg::subjects::data(describer));
  subjects.set("exchange", hg::subjects::exchange(describer));
  subjects.set("layers", hg::subjects::layers(describer));
  subjects.set("losses", hg::subjects::losses(describer));
  subjects.set("training", hg::subjects::training(describer));

  static const std::string text = hg::Json::object({{"subjects", subjects}, {"titled", describer.titled()}}).dump();
  return text.c_str();
}
