#include "abi/abi.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <utility>

namespace hg::abi {
namespace {

/// The messages in flight. The host calls one function at a time, so a module needs one of these.
struct Exchange {
  std::vector<Bytes> request;
  std::vector<Bytes> reply;
  std::vector<uint32_t> table;
};

Exchange& exchange() {
  static Exchange instance;
  return instance;
}

std::string_view asText(const Bytes& bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

Result<Message> run(Dispatch dispatch, std::vector<Bytes> blobs) {
  require(blobs.size() >= 2, "a request starts with a command and its JSON");
  Message request{HG_TRY(Json::parse(asText(blobs[1])))};
  request.blobs.assign(std::make_move_iterator(blobs.begin() + 2), std::make_move_iterator(blobs.end()));
  return dispatch(asText(blobs[0]), request);
}

}  // namespace

uint8_t* addBlob(uint32_t size) {
  // A vector that cannot allocate traps, so ask malloc first. The volatile keeps the question from being optimised out.
  void* volatile trial = size < (1U << 31U) ? std::malloc(size + 1) : nullptr;
  if (trial == nullptr) return nullptr;
  std::free(trial);
  Bytes& blob = exchange().request.emplace_back();
  blob.reserve(size + 1);  // An empty blob needs an address too.
  // In a build for size, resize() writes one byte at a time.
  static std::array<uint8_t, 4096> zeros;
  while (blob.size() < size)
    blob.insert(blob.end(), zeros.data(), zeros.data() + std::min(zeros.size(), size - blob.size()));
  return blob.data();
}

const uint32_t* call(Dispatch dispatch) {
  auto& [request, reply, table] = exchange();
  Result<Message> result = run(dispatch, std::exchange(request, {}));
  Json envelope = Json::object();
  if (result) {
    envelope.set("value", std::move(result->json));
    reply = std::move(result->blobs);
  } else {
    envelope.set("error", Json::object({{"code", result.error().code}, {"message", result.error().message}}));
    reply.clear();
  }
  const std::string text = envelope.dump();
  reply.emplace(reply.begin(), text.begin(), text.end());
  table = {static_cast<uint32_t>(reply.size())};
  for (const Bytes& blob : reply) {
    table.push_back(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(blob.data())));
    table.push_back(static_cast<uint32_t>(blob.size()));
  }
  return table.data();
}

void release() {
  exchange() = {};
  forgetErrors();
}

}  // namespace hg::abi
