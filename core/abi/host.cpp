#include "abi/host.h"

#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>

namespace hg::abi {

class Call {
 public:
  const Command* command;
  std::string_view request;
  Deliver deliver;
};

namespace {

/// The parts of the request in flight. The host makes one call at a time.
struct Allocations {
  std::vector<void*> blocks;
};

bool hasNonFinite(const Json& json) {
  for (const Json& item : json.items()) {
    if (hasNonFinite(item)) return true;
  }
  return !std::isfinite(json.number());
}

/// JSON has no NaN or infinity, so a marker with its name stands for each.
Json markNonFinite(const Json& json) {
  if (!hasNonFinite(json)) return json;
  Json marked = json.isArray() ? Json::array() : Json::object();
  if (json.isNumber()) marked.append(typed_array::kMarker, cat(json.number()));
  for (size_t i = 0; i < json.items().size(); ++i) {
    Json item = markNonFinite(json.items()[i]);
    json.isArray() ? marked.push(std::move(item)) : marked.append(json.keys()[i], std::move(item));
  }
  return marked;
}

void send(const Call& call, std::string_view key, Json value) {
  Json envelope = Json::object();
  envelope.append(key, hasNonFinite(value) ? markNonFinite(value) : std::move(value));
  const std::string text = envelope.dump();
  call.deliver(text.data(), static_cast<uint32_t>(text.size()));
}

Result<> parseRequest(const Call& call, void* request) {
  const Command& command = *call.command;
  const Json json = HG_TRY(Json::parse(call.request));
  const Place place{cat("the core's command ", command.name), "internal"};
  return schema::read(json, request, command.request != nullptr ? *command.request : schema::kTypeOf<detail::None>,
                      place);
}

}  // namespace

bool readRequest(Call& call, void* request) {
  const Result<> outcome = parseRequest(call, request);
  if (!outcome) sendError(call, outcome.error());
  return outcome.has_value();
}

void sendReply(Call& call, const void* reply) {
  send(call, "value", reply != nullptr ? schema::write(reply, *call.command->reply) : Json());
}

void sendError(Call& call, const Error& error) {
  send(call, "error", Json::object({{"code", error.code()}, {"message", error.message()}}));
}

void* allocate(uint32_t size) {
  // An empty array needs an address too.
  void* block = std::malloc(size == 0 ? 1 : size);
  if (block != nullptr) stateOf<Allocations>().blocks.push_back(block);
  return block;
}

void release() {
  std::vector<void*>& blocks = stateOf<Allocations>().blocks;
  for (void* block : blocks) std::free(block);
  blocks.clear();
}

void call(const Module& module, std::string_view name, std::string_view request, Deliver deliver) {
  Call call{nullptr, request, deliver};
  for (const Commands table : module) {
    for (const Command& command : table) {
      if (name != command.name) continue;
      call.command = &command;
      return command.run(call);
    }
  }
  sendError(call, fail("internal", "this module has no command ", name).error());
}

}  // namespace hg::abi
