// The agreement module: what sites settle between them, and the split that needs no look at other examples.
// src/federation/sites and src/data/hold-out.ts are the other side.
#include "abi/abi.h"
#include "data/hold_out.h"
#include "federated/agreement.h"
#include "federated/statistics.h"
#include "federated/units.h"

namespace hg::abi {
namespace {

using namespace agreement;

/// Takes each example's fingerprint, the end of its bytes, and those bytes. Gives the new fingerprints.
Message fingerprint(const Message& request) {
  std::vector<uint64_t> prints = fromBlob<uint64_t>(viewBlob<uint8_t>(request, 0));
  const auto ends = viewBlob<uint32_t>(request, 1);
  const auto bytes = viewBlob<uint8_t>(request, 2);
  for (size_t i = 0, first = 0; i < prints.size(); first = ends[i++]) {
    prints[i] = fingerprinted(prints[i], bytes.subspan(first, ends[i] - first));
  }
  return {Json(), {toBlob(prints)}};
}

SpelledName readName(const Json& json) {
  return {json["key"].string(), json["text"].string(), json["isNumber"].boolean()};
}

std::vector<SpelledName> readNames(const Json& json) {
  std::vector<SpelledName> names;
  for (const Json& item : json.items()) names.push_back(readName(item));
  return names;
}

Json textsOf(const std::vector<SpelledName>& names) {
  Json texts = Json::array();
  for (const SpelledName& name : names) texts.push(name.text);
  return texts;
}

/// Takes {accounts, fewestSummed}, each account as {form, labels, columns}. Gives one with plain texts for names, and
/// {warnings}.
Result<Message> agreeOn(const Json& request) {
  std::vector<SiteAccount> sites;
  for (const Json& json : request["accounts"].items()) {
    SiteAccount site{readName(json["form"]), {}, {}};
    if (json["labels"].isArray()) site.labels = readNames(json["labels"]);
    for (const Json& column : json["columns"].items()) {
      site.columns.push_back({readName(column["name"]), column["type"].string(), readNames(column["levels"])});
    }
    sites.push_back(std::move(site));
  }
  const auto [account, notes] = HG_TRY(agree(std::move(sites), request["fewestSummed"].integer()));
  Json columns = Json::array();
  for (const auto& [name, type, levels] : account.columns) {
    columns.push(Json::object({{"name", name.text}, {"type", type}, {"levels", textsOf(levels)}}));
  }
  Json warnings = Json::array();
  for (const auto& [code, subject, message] : notes) {
    Json warning = Json::object({{"code", code}, {"message", message}});
    if (!subject.empty()) warning.set("subject", subject);
    warnings.push(warning);
  }
  return Message{Json::object({{"form", account.form.text},
                               {"labels", account.labels ? textsOf(*account.labels) : Json()},
                               {"columns", columns},
                               {"warnings", warnings}})};
}

DeclaredRange rangeOf(const Json& range) { return {range.items()[0].number(), range.items()[1].number()}; }

Message measure(const Message& request) {
  std::vector<Moments> moments(1);
  for (const double value : viewBlob<double>(request, 0)) moments[0].add(value);
  return {Json(), {toBlob(moments)}};
}

Message carryAll(const Message& request) {
  std::vector<CarriedMoments> sums;
  for (const Moments& moments : viewBlob<Moments>(request, 0)) sums.push_back(carry(moments));
  return {Json(), {toBlob(sums)}};
}

Message poolAll(const Message& request) {
  std::vector<Moments> pooled;
  for (const CarriedMoments& sums : viewBlob<CarriedMoments>(request, 0)) pooled.push_back(pool(sums));
  return {Json(), {toBlob(pooled)}};
}

/// Takes {ranges, noise} and the bounded sums of each range.
Message poolAllBounded(const Message& request) {
  std::vector<Moments> pooled;
  for (const auto& sums : viewBlob<std::array<double, kBoundedLength>>(request, 0)) {
    const DeclaredRange range = rangeOf(request.json["ranges"].items()[pooled.size()]);
    pooled.push_back(poolBounded(sums, range, request.json["noise"].number()));
  }
  return {Json(), {toBlob(pooled)}};
}

/// Takes {measures} and the values. Gives the vote as [size, spread] or null, and the sketch.
Message sketch(const Message& request) {
  const std::vector<Sketch> sketches{sketchOf(viewBlob<double>(request, 0))};
  const std::optional<Magnitude> vote = voteOf(sketches[0], request.json["measures"].integer());
  return {vote ? Json(std::vector{vote->size, vote->spread}) : Json(), {toBlob(sketches)}};
}

/// Takes {votes}, each as {isLacking, vote}.
Message castBallots(const Json& request) {
  std::vector<Ballot> ballots;
  for (const Json& json : request["votes"].items()) {
    const std::vector<Json>& steps = json["vote"].items();
    const auto vote = steps.empty() ? std::nullopt : std::optional(Magnitude{steps[0].number(), steps[1].number()});
    ballots.push_back(ballotOf(json["isLacking"].boolean(), vote));
  }
  return {Json(), {toBlob(ballots)}};
}

Message tallyAll(const Message& request) {
  Json tallies = Json::array();
  for (const Ballot& sums : viewBlob<Ballot>(request, 0)) {
    const auto [lacking, sizes, spreads] = tallyOf(sums, request.json["sites"].integer());
    tallies.push(Json::object({{"lacking", lacking}, {"sizes", sizes}, {"spreads", spreads}}));
  }
  return Message{tallies};
}

Quantity quantityIn(const Json& json) { return static_cast<Quantity>(json["quantity"].integer()); }

std::vector<int> readSteps(const Json& json) {
  std::vector<int> steps;
  for (const Json& item : json.items()) steps.push_back(std::clamp(item.integer(), -kSteps, kSteps));
  return steps;
}

/// Takes {cases, measures}, each case as {quantity, tally}, and a sketch for each.
Message judgeUnits(const Message& request) {
  std::vector<UnitsCase> cases;
  for (const Json& json : request.json["cases"].items()) {
    const Json& tally = json["tally"];
    cases.push_back({viewBlob<Sketch>(request, cases.size())[0],
                     quantityIn(json),
                     {0, readSteps(tally["sizes"]), readSteps(tally["spreads"])}});
  }
  Json found = Json::array();
  for (const auto& [index, own, usual, isDisputed, isPart] : findOddUnits(cases, request.json["measures"].integer())) {
    found.push(Json::object(
        {{"index", index}, {"own", own}, {"usual", usual}, {"isDisputed", isDisputed}, {"isPart", isPart}}));
  }
  return Message{found};
}

Result<Message> dispatch(std::string_view command, Message& request) {
  const Json& json = request.json;
  if (command == "fingerprint") return fingerprint(request);
  if (command == "holdOut") {
    const auto seed = static_cast<uint64_t>(json["seed"].number());
    return Message{
        Json(), {heldOutBy(viewBlob<uint64_t>(request, 0), json["share"].number(), seed, json["areGroups"].boolean())}};
  }
  if (command == "agree") return agreeOn(json);
  if (command == "measure") return measure(request);
  if (command == "carry") return carryAll(request);
  if (command == "pool") return poolAll(request);
  if (command == "poolBounded") return poolAllBounded(request);
  if (command == "areCarried") {
    return Message{std::ranges::all_of(viewBlob<CarriedMoments>(request, 0),
                                       [](const CarriedMoments& sums) { return isCarried(sums); })};
  }
  if (command == "bound") {
    const auto sums = boundedSums(viewBlob<double>(request, 0), rangeOf(json["range"]));
    return Message{std::vector<double>(sums.begin(), sums.end())};
  }
  if (command == "sketch") return sketch(request);
  if (command == "ballots") return castBallots(json);
  if (command == "areBallots") return Message{std::ranges::all_of(viewBlob<Ballot>(request, 0), isBallot)};
  if (command == "tally") return tallyAll(request);
  if (command == "findOddUnits") return judgeUnits(request);
  if (command == "fitToRange") {
    const RangeFit fit = fitToRange(viewBlob<Sketch>(request, 0)[0], quantityIn(json), rangeOf(json["range"]));
    return Message{std::array{"fits", "outside", "tiny"}[static_cast<size_t>(fit)]};
  }
  return fail("internal", "the agreement module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
