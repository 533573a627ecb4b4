// PyTorch's safetensors. The input is a header's JSON, which is matched to a network with each kind of module.
#include <algorithm>

#include "formats/pytorch/import.h"
#include "fuzz/fuzz.h"
#include "fuzz/mutate.h"

namespace hg::fuzz {

Result<> tryInput(Bytes input) {
  static const ModelGraph network = *parseModelGraph(*Json::parse(R"({"input": [2, 2], "loss": "mse", "layers": [
      {"type": "gru", "units": 1, "sequence": true, "bias": false}, {"type": "selfAttention", "heads": 1, "bias": false},
      {"type": "conv1d", "filters": 2, "kernel": 1, "bias": false, "name": "conv"}, {"type": "flatten"},
      {"type": "dense", "units": 1}]})"));
  std::vector<uint8_t> start(safetensors::kLengthBytes);
  for (unsigned i = 0; i < start.size(); ++i) start[i] = static_cast<uint8_t>(uint64_t{input.size()} >> (8 * i));
  start.insert(start.end(), input.begin(), input.end());
  const Json header = Json::parse(asText(input)).value_or(Json());
  double end = 0;
  for (const Json& entry : header.items()) {
    for (const Json& offset : entry["data_offsets"].items()) end = std::max(end, offset.number());
  }
  const int64_t size = sizeOf(start) + static_cast<int64_t>(std::min(end, 0x1p53));

  const pytorch::ImportPlan plan = HG_TRY(pytorch::planImport(network, start, size, {.ignoreUnused = true}));
  for (const pytorch::Transfer& transfer : plan.transfers) {
    require(transfer.source.offset + transfer.source.bytes <= size, "a tensor lies within the file");
    HG_TRY(pytorch::convert(transfer, input.first(transfer.source.bytes)));
  }
  return {};
}

}  // namespace hg::fuzz

HG_MUTATE_AS_JSON
