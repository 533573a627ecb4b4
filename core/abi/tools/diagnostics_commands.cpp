// The doctor's commands, which a page downloads only when a fit shows a symptom or the caller asks for an examination.
// Each instance serves one visit; src/engine/diagnostics/run.ts is the other side.
#include <algorithm>
#include <array>
#include <utility>

#include "abi/abi.h"
#include "abi/modules.h"
#include "compile/compile.h"
#include "train/diagnostics/diagnosis.h"
#include "train/diagnostics/gradient_check.h"
#include "train/diagnostics/rates.h"

namespace hg::doctor {
namespace {

using abi::Message;

struct Visit {
  Case subject;
  Target target;
  /// A method of the model, or the code of a symptom.
  std::string reason;
  /// The method's options, or the symptom's evidence.
  Json details;
  Lab lab;

  Result<Json> proceed() {
    lab.rewind();
    if (reason == "examine") return examineOnRequest(subject, lab, details);
    if (reason == "checkGradients") return checkGradients(subject, lab, details);
    if (reason == "findLearningRate") return findLearningRate(subject, lab, details);
    return diagnose(subject, lab, reason, details);
  }

  const Order& order() const {
    require(lab.next() != nullptr, "the host carries out only what was ordered");
    return *lab.next();
  }
};

/// Gives {result}, or the next {order} with a blob for each of its writes.
Result<Message> advance(Visit& visit) {
  if (visit.lab.next() == nullptr) {
    const Result<Json> result = visit.proceed();
    if (result) return Message{Json::object({{"result", *result}})};
    if (result.error().code != Lab::kPending) return std::unexpected(result.error());
  }
  const Order& order = visit.order();
  Message reply;
  Json writes = Json::array();
  for (const auto& [name, values] : order.writes()) {
    writes.push(name);
    reply.blobs.push_back(abi::toBlob(values));
  }
  reply.json = Json::object({{"order", Json::object({{"program", order.program},
                                                     {"writes", writes},
                                                     {"reads", order.reads},
                                                     {"steps", order.steps},
                                                     {"isLive", order.isLive}})}});
  return reply;
}

Result<Message> begin(Visit& visit, const Message& request) {
  visit.subject = HG_TRY(Case::read(request));
  visit.target = HG_TRY(parseTarget(request.json["target"]));
  // Half floats would hide small gradients, and the differences that check them.
  visit.target.halfStorage = false;
  visit.reason = request.json["reason"].string();
  visit.details = request.json["details"];
  return advance(visit);
}

Result<Message> compileOrder(Visit& visit) {
  Graph graph;
  visit.order().build(graph);
  Program program = HG_TRY(compile(graph, visit.target));
  return Message{toJson(program), {std::move(program.module)}};
}

/// Takes a blob for each of the order's reads.
Result<Message> record(Visit& visit, const Message& request) {
  const std::vector<std::string>& names = visit.order().reads;
  require(request.blobs.size() == names.size(), "the host reads all that was ordered");
  Tensors reading;
  for (size_t i = 0; i < names.size(); ++i) reading[names[i]] = abi::fromBlob<float>(request.blobs[i]);
  visit.lab.record(std::move(reading));
  return advance(visit);
}

constexpr std::array kCommands{abi::command<begin>("begin"), abi::command<compileOrder>("compile"),
                               abi::command<record>("record")};

}  // namespace
}  // namespace hg::doctor

hg::abi::Commands hg::abi::diagnosticsCommands() { return doctor::kCommands; }
