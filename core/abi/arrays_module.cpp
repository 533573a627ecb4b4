// The arrays module: reads NumPy's files, and scales arrays for a network.
#include <variant>
#include <vector>

#include "abi/abi.h"
#include "data/arrays/npy.h"
#include "data/scaling.h"

namespace hg::abi {
namespace {

const char* arrayTypeOf(const NpyHeader& header) {
  if (header.holdsStrings()) return "string";
  if (header.holdsPixels()) return "uint8";
  return header.holdsFloats() ? "float32" : "int32";
}

/// Takes a file's first bytes and its {size}. Gives {shape, arrayType, offset, width}.
Result<Message> npyHeader(const Message& request) {
  require(request.blobs.size() == 1, "npyHeader takes the start of a file");
  const NpyHeader header = HG_TRY(readNpyHeader(request.blobs[0]));
  HG_TRY(checkNpySize(header, static_cast<int64_t>(request.json["size"].number())));
  return Message{Json::object({{"shape", header.decodedShape()},
                               {"arrayType", arrayTypeOf(header)},
                               {"offset", header.offset},
                               {"width", header.width}})};
}

std::vector<Bytes> blobsOf(const NpyStrings& strings) { return {strings.bytes, toBlob(strings.ends)}; }

template <class T>
std::vector<Bytes> blobsOf(const std::vector<T>& values) {
  return {toBlob(values), Bytes()};
}

/// Takes a file's header, and its items from the {first} on. Gives their values, the ends of any strings and, for
/// Fortran order, each value's place.
Result<Message> npyValues(const Message& request) {
  require(request.blobs.size() == 2, "npyValues takes a header and items");
  const NpyHeader header = HG_TRY(readNpyHeader(request.blobs[0]));
  const int first = request.json["first"].integer();
  const NpyValues values = HG_TRY(readNpyValues(header, request.blobs[1], first));
  Message reply{{}, std::visit([](const auto& items) { return blobsOf(items); }, values)};
  if (header.fortranOrder) {
    reply.blobs.push_back(toBlob(rowMajorPlaces(header, first, sizeOf(request.blobs[1]) / header.width)));
  }
  return reply;
}

/// Takes {plane}, the moments so far and more examples. Gives the moments, and each channel's mean and scale.
Result<Message> measure(const Message& request) {
  auto channels = fromBlob<Moments>(request.blobs[0]);
  addMoments(channels, fromBlob<float>(request.blobs[1]), request.json["plane"].integer());
  std::vector<double> means;
  std::vector<double> scales;
  for (const Moments& channel : channels) {
    means.push_back(channel.mean);
    scales.push_back(channel.scale());
  }
  return Message{{}, {toBlob(channels), toBlob(means), toBlob(scales)}};
}

/// Takes {plane}, the means, the scales and examples. Gives the scaled examples.
Result<Message> scale(const Message& request) {
  const auto means = fromBlob<double>(request.blobs[0]);
  const auto scales = fromBlob<double>(request.blobs[1]);
  const auto values = fromBlob<float>(request.blobs[2]);
  const size_t plane = request.json["plane"].integer();
  if (means.empty() || means.size() != scales.size() || plane == 0 || values.size() % (plane * means.size()) != 0) {
    return fail("invalidFile", "the model's scaling does not suit its input; train the model again");
  }
  return Message{{}, {toBlob(standardize(values, means, scales, plane))}};
}

Result<Message> dispatch(std::string_view command, Message& request) {
  if (command == "npyHeader") return npyHeader(request);
  if (command == "npyValues") return npyValues(request);
  if (command == "measure") return measure(request);
  if (command == "scale") return scale(request);
  return fail("internal", "the arrays module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
