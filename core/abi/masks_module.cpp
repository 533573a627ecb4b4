// The masks module: one masked vector, which is a member's input or the collector's running sum.
// src/federation/secure/vector.ts is the other side.
#include "abi/abi.h"
#include "federated/masks.h"

namespace hg::abi {
namespace {

/// 512 MB. The vector, a request and a reply must fit in memory together.
constexpr double kMaxWords = 1 << 26;

struct Masked {
  federated::MaskedShape shape;
  std::vector<uint64_t> words;
};

Masked& masked() {
  static Masked current;
  return current;
}

/// Takes {update, sums}, and makes a vector of zeros.
Result<Message> start(const Json& json) {
  const double update = json["update"].number();
  const double sums = json["sums"].number();
  if (update + (6 * sums) > kMaxWords) {
    return fail("tooLarge", update, " values and ", sums, " sums are more than the 512 MB that a secure sum can hold");
  }
  const federated::MaskedShape shape{static_cast<size_t>(update), static_cast<size_t>(sums)};
  masked() = {shape, std::vector<uint64_t>(maskedWords(shape))};
  return Message{};
}

/// Takes {members}. Gives whether the vector is their sum, and then the weight, the update and the sums.
Message decode(const Json& json) {
  const auto sum = decodeSum(masked().shape, masked().words, json["members"].integer());
  if (!sum) return {false};
  return {true, {toBlob(std::vector{sum->weight}), toBlob(sum->update), toBlob(sum->sums)}};
}

Result<Message> dispatch(std::string_view command, Message& request) {
  auto& [shape, words] = masked();
  if (command == "start") return start(request.json);
  if (command == "decode") return decode(request.json);
  if (command == "bytes") return Message{Json(), {toBlob(words)}};
  if (command == "encode") {
    const double weight = viewBlob<double>(request, 0)[0];
    words = HG_TRY(encodeContribution(shape, weight, viewBlob<float>(request, 1), viewBlob<double>(request, 2)));
  } else if (command == "add") {
    addMasked(shape, words, viewBlob<uint64_t>(request, 0));
  } else if (command == "subtract") {
    subtractMasked(shape, words, viewBlob<uint64_t>(request, 0));
  } else {
    return fail("internal", "the masks module has no command ", command);
  }
  return Message{};
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
