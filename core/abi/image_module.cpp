// The image module: headers, resizing and copies. It keeps nothing between commands, so one instance serves every
// image.
#include <utility>

#include "abi/abi.h"
#include "data/image/bursts.h"
#include "data/image/copies.h"
#include "data/image/header.h"
#include "data/image/resize.h"

namespace hg::abi {
namespace {

/// Takes a file. Gives {format, width, height, orientation, patchOffset} and the patch.
Result<Message> header(const Message& request) {
  require(request.blobs.size() == 1, "header takes a file");
  image::Header found = HG_TRY(image::readHeader(request.blobs[0]));
  Message reply{Json::object({{"format", found.format},
                              {"width", found.width},
                              {"height", found.height},
                              {"orientation", found.orientation},
                              {"patchOffset", found.patchOffset}})};
  reply.blobs.push_back(std::move(found.patch));
  return reply;
}

/// Takes small pictures and their classes. Gives for each the position of the first that it belongs with.
Message relate(const Message& request, decltype(image::findOriginals)* find) {
  return {Json(), {toBlob(find(viewBlob<uint8_t>(request, 0), viewBlob<int>(request, 1)))}};
}

/// Every other command takes {rule, width, height, orientation}.
Result<image::Resizing> resizingOf(const Json& json) {
  const image::Rule rule = HG_TRY(image::readRule(json["rule"]));
  HG_TRY(image::checkSize(json["width"].integer(), json["height"].integer()));
  return image::planResizing(rule, json["width"].integer(), json["height"].integer(), json["orientation"].integer());
}

/// Gives the upright {width, height}, and the {placement}.
Result<Message> plan(const Message& request) {
  const image::Resizing resizing = HG_TRY(resizingOf(request.json));
  const Json placement = Json::object({{"scaleX", resizing.x.scale()},
                                       {"scaleY", resizing.y.scale()},
                                       {"offsetX", resizing.x.offset()},
                                       {"offsetY", resizing.y.offset()}});
  return Message{Json::object({{"width", resizing.x.size}, {"height", resizing.y.size}, {"placement", placement}})};
}

/// Runs one of the two passes on the request's rows.
Result<Message> pass(const Message& request, decltype(image::narrowRows)* run) {
  require(request.blobs.size() == 1, "a pass takes rows");
  const image::Resizing resizing = HG_TRY(resizingOf(request.json));
  Message reply;
  reply.blobs.push_back(run(resizing, request.blobs[0]));
  return reply;
}

Result<Message> dispatch(std::string_view command, Message& request) {
  if (command == "header") return header(request);
  if (command == "findOriginals") return relate(request, image::findOriginals);
  if (command == "findBursts") return relate(request, image::findBursts);
  if (command == "plan") return plan(request);
  if (command == "narrow") return pass(request, image::narrowRows);
  if (command == "finish") return pass(request, image::finishResizing);
  return fail("internal", "the image module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
