// The data module: the readers of data files, which a page downloads only when it reads one.
#include <variant>

#include "abi/abi.h"
#include "data/arrays/idx.h"

namespace hg::abi {
namespace {

const char* arrayTypeOf(IdxType type) {
  if (type == IdxType::uint8) return "uint8";
  return type == IdxType::float32 || type == IdxType::float64 ? "float32" : "int32";
}

/// Takes a file's first bytes and, if it is known, its {size}. Gives {shape, arrayType, offset, fileSize}.
Result<Message> idxHeader(const Message& request) {
  require(request.blobs.size() == 1, "idxHeader takes the start of a file");
  const IdxHeader header = HG_TRY(readIdxHeader(request.blobs[0]));
  if (const Json& size = request.json["size"]; size.isNumber()) {
    HG_TRY(checkIdxSize(header, static_cast<int64_t>(size.number())));
  }
  return Message{Json::object({{"shape", header.shape},
                               {"arrayType", arrayTypeOf(header.type)},
                               {"offset", header.offset()},
                               {"fileSize", header.fileSize()}})};
}

/// Takes a file's first bytes and the bytes after its header. Gives the decoded values.
Result<Message> idxValues(const Message& request) {
  require(request.blobs.size() == 2, "idxValues takes the start of a file and its body");
  const IdxHeader header = HG_TRY(readIdxHeader(request.blobs[0]));
  const IdxValues values = HG_TRY(readIdxValues(header, request.blobs[1]));
  Message reply;
  reply.blobs.push_back(std::visit([](const auto& items) { return toBlob(items); }, values));
  return reply;
}

Result<Message> dispatch(std::string_view command, Message& request) {
  if (command == "idxHeader") return idxHeader(request);
  if (command == "idxValues") return idxValues(request);
  return fail("internal", "the data module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
