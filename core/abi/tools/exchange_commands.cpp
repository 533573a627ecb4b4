// The commands for ONNX export and PyTorch import, which a page downloads only when it does either.
#include <algorithm>
#include <array>

#include "abi/abi.h"
#include "abi/modules.h"
#include "formats/onnx/export.h"
#include "formats/pytorch/import.h"

namespace hg::abi {
namespace {

/// The import under way. Each has an instance of the module to itself.
pytorch::Plan& plan() {
  static pytorch::Plan current;
  return current;
}

/// Takes {spec, options, version, metadata, names} and a blob for each weight that `names` lists. Gives the file.
Result<Message> exportOnnx(const Message& request) {
  const Json& json = request.json;
  const ModelGraph network = HG_TRY(parseModelGraph(json["spec"]));
  const onnx::Export settings{HG_TRY(onnx::readInputType(network, json["options"])), json["version"].string(),
                              json["metadata"], json["options"]["input"].isNull()};
  const std::vector<Json>& names = json["names"].items();
  onnx::Weights weights;
  for (const Weight& weight : network.weights) {
    const size_t position = std::ranges::find(names, weight.name, &Json::string) - names.begin();
    require(position < request.blobs.size(), "exportOnnx takes every weight");
    const Bytes& blob = request.blobs[position];
    weights.emplace_back(reinterpret_cast<const float*>(blob.data()), blob.size() / sizeof(float));
    require(std::ssize(weights.back()) == elementCount(weight.shape), "a weight has its shape's size");
  }
  Message reply;
  reply.blobs.push_back(HG_TRY(onnx::exportModel(network, weights, settings)));
  return reply;
}

/// Takes a file's first bytes. Gives how many of them hold its header.
Message headerSize(const Message& request) {
  const std::vector<uint64_t> length = fromBlob<uint64_t>(request.blobs[0]);
  const uint64_t size = std::min<uint64_t>(length.empty() ? 0 : length[0], safetensors::kMaxHeaderBytes);
  return {safetensors::kLengthBytes + size + 1};
}

/// Takes {spec, options, size} and the file's header. Gives {transfers: [{weight, shape, source, offset, bytes}],
/// unused}.
Result<Message> planImport(const Message& request) {
  const Json& json = request.json;
  const ModelGraph network = HG_TRY(parseModelGraph(json["spec"]));
  const auto size = static_cast<int64_t>(json["size"].number());
  plan() = HG_TRY(pytorch::planImport(network, request.blobs[0], size, json["options"]));
  Json transfers = Json::array();
  for (const pytorch::Transfer& transfer : plan().transfers) {
    transfers.push(Json::object({{"weight", transfer.weight},
                                 {"shape", transfer.shape},
                                 {"source", transfer.source.name},
                                 {"offset", transfer.source.offset},
                                 {"bytes", transfer.source.bytes}}));
  }
  return Message{Json::object({{"transfers", transfers}, {"unused", plan().unused}})};
}

/// Takes the {position} of a transfer and its tensor's bytes. Gives the weight's values.
Result<Message> convert(const Message& request) {
  const int position = request.json["position"].integer();
  require(position >= 0 && position < sizeOf(plan().transfers), "convert follows planImport");
  Message reply;
  reply.blobs.push_back(toBlob(HG_TRY(pytorch::convert(plan().transfers[position], request.blobs[0]))));
  return reply;
}

constexpr std::array kCommands{command<exportOnnx>("exportOnnx"), command<headerSize>("headerSize"),
                               command<planImport>("planImport"), command<convert>("convert")};

}  // namespace

Commands exchangeCommands() { return kCommands; }

}  // namespace hg::abi
