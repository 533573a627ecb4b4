// Safetensors and the model file. The input is a header's JSON, since a fuzzer would rarely get the lengths right.
#include <algorithm>

#include "formats/model_file.h"
#include "fuzz/fuzz.h"
#include "fuzz/mutate.h"

namespace hg::fuzz {
namespace {

/// The size of the data, going by the header itself.
int64_t declaredBytes(const Json& header) {
  double end = 0;
  for (const Json& entry : header.items()) {
    for (const Json& offset : entry["data_offsets"].items()) end = std::max(end, offset.number());
  }
  return static_cast<int64_t>(std::min(end, 0x1p53));
}

}  // namespace

Result<> tryInput(Bytes input) {
  // As it is, for the length in front.
  if (readModelHeader(input, static_cast<int64_t>(input.size()))) return {};

  std::vector<uint8_t> start(safetensors::kLengthBytes);
  for (unsigned i = 0; i < start.size(); ++i) start[i] = static_cast<uint8_t>(uint64_t{input.size()} >> (8 * i));
  start.insert(start.end(), input.begin(), input.end());
  const int64_t size = sizeOf(start) + declaredBytes(Json::parse(asText(input)).value_or(Json()));
  const ModelFile file = HG_TRY(readModelHeader(start, size));
  int64_t bytes = 0;
  for (const auto* list : {&file.tensors, &file.best}) {
    for (const safetensors::Entry& entry : *list) {
      bytes += 4 * elementCount(entry.shape);
      require(entry.offset >= sizeOf(start) && entry.offset + (4 * elementCount(entry.shape)) <= size,
              "a tensor lies within the file");
    }
  }
  const std::vector<uint8_t> again = writeModelHeader(file.model, file.hostMetadata, 0, !file.best.empty());
  require(readModelHeader(again, sizeOf(again) + bytes).has_value(), "what was loaded can be saved and loaded");
  return {};
}

}  // namespace hg::fuzz

HG_MUTATE_AS_JSON
