// The encode module: from a typed table to a network's inputs. src/data/table/encode.ts is the other side.
#include <cstring>

#include "abi/abi.h"
#include "base/shape.h"
#include "data/table/encoding.h"
#include "data/table/learning.h"

namespace hg::abi {
namespace {

/// The rules that `encode` follows. Each user has an instance of the module to itself.
std::vector<table::Input>& inputs() {
  static std::vector<table::Input> current;
  return current;
}

/// Takes a model's preprocessing. Gives each input's width.
Result<Message> useInputs(const Json& preprocessing) {
  inputs() = HG_TRY(table::readInputs(preprocessing));
  Json widths = Json::array();
  for (const table::Input& input : inputs()) widths.push(input.width());
  return Message{widths};
}

/// Takes {rows} and each input's column: numbers, or positions among its levels. Gives the encoded rows.
Message encode(const Message& request) {
  const size_t rows = request.json["rows"].integer();
  size_t width = 0;
  for (const table::Input& input : inputs()) width += input.width();
  // Compiled for size, a new vector would be zeroed a byte at a time.
  static std::vector<float> slice;
  slice.resize(rows * width);
  std::memset(slice.data(), 0, slice.size() * sizeof(float));
  float* out = slice.data();
  for (size_t i = 0; i < inputs().size(); ++i) {
    const table::Input& input = inputs()[i];
    if (input.isCategory()) {
      encodeLevels(input, viewBlob<int>(request, i).first(rows), out, width);
    } else {
      encodeNumbers(input, viewBlob<double>(request, i).first(rows), out, width);
    }
    out += input.width();
  }
  Message reply;
  reply.blobs.push_back(toBlob(slice));
  return reply;
}

/// Takes {isDate} and the training rows' values. Gives a rule without its name, or null.
Message fitNumbers(const Message& request) {
  const std::optional<table::Input> input =
      table::fitNumbers(viewBlob<double>(request, 0), request.json["isDate"].boolean());
  return {input ? input->json() : Json()};
}

/// Takes {rows} and a numeric target. Gives {values, areClasses}, with no values if there are too many for classes.
Message judgeTarget(const Message& request) {
  const std::vector<double> values = table::distinctValues(viewBlob<double>(request, 0));
  return {Json::object({{"values", sizeOf(values) > table::kMaxClasses ? Json() : Json(values)},
                        {"areClasses", table::looksLikeClasses(values, request.json["rows"].integer())}})};
}

Result<Message> dispatch(std::string_view command, Message& request) {
  const Json& json = request.json;
  if (command == "useInputs") return useInputs(json);
  if (command == "encode") return encode(request);
  if (command == "fitNumbers") return fitNumbers(request);
  if (command == "givenNumbers") {
    return Message{
        table::givenNumbers(json["mean"].number(), json["deviation"].number(), json["isDate"].boolean()).json()};
  }
  if (command == "declaredNetwork") {
    return Message{table::declaredNetwork(json["width"].integer(), json["classes"].integer())};
  }
  if (command == "judgeTarget") return judgeTarget(request);
  if (command == "rankLevels") return Message{Json(), {toBlob(table::rankLevels(viewBlob<int>(request, 0)))}};
  if (command == "validationShare") return Message{table::validationShare(json["rows"].integer())};
  if (command == "checkOptions") {
    HG_TRY(table::checkOptions(json["options"], json["caller"].string()));
    return Message{};
  }
  if (command == "levelLimit") {
    return Message{
        HG_TRY(table::levelLimit(json["rows"].integer(), json["width"].integer(), viewBlob<int>(request, 0)))};
  }
  if (command == "givesAway") {
    return Message{table::givesAway(viewBlob<double>(request, 0), json["isCategory"].boolean(),
                                    viewBlob<double>(request, 1), json["isClasses"].boolean())};
  }
  if (command == "recipe") {
    return Message{table::recipe({json["rows"].integer(), json["width"].integer(), json["classes"].integer(),
                                  json["hasValidation"].boolean(), json["linearError"].number()})};
  }
  return fail("internal", "the encode module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
