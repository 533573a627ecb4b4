// JSON: whatever is read must be written as text that reads back the same.
#include "base/json.h"
#include "fuzz/fuzz.h"

namespace hg::fuzz {

Result<> tryInput(Bytes input) {
  const std::string text = HG_TRY(Json::parse(asText(input))).dump();
  const Result<Json> again = Json::parse(text);
  require(again && again->dump() == text, "written JSON reads back the same");
  return {};
}

}  // namespace hg::fuzz
