#include "train/resume.h"

namespace hg {
namespace {

/// Whether two values are equal, whatever the order of their keys.
bool isSame(const Json& a, const Json& b) {
  if (a.kind() != b.kind() || a.items().size() != b.items().size()) return false;
  for (size_t i = 0; i < a.items().size(); ++i) {
    if (!isSame(a.items()[i], a.isObject() ? b[a.keys()[i]] : b.items()[i])) return false;
  }
  return a.number() == b.number() && a.boolean() == b.boolean() && a.string() == b.string();
}

std::string describe(const Json& option) { return option.isNull() ? "the default" : option.dump(); }

std::unexpected<Error> refuseToDrop(const char* code, std::string_view difference) {
  return fail(code, "fit: the unfinished fit had ", difference, "; give it the same, or start a new fit");
}

}  // namespace

void ResumeRequest::declare(Fields& f) {
  identity.declare(f);
  f.add("hasOtherChunks", hasOtherChunks);
  f.add("hasFittedEncoding", hasFittedEncoding);
}

Result<bool> resumesLatestFit(TrainState& state, const ResumeRequest& request) {
  if (!state.fit) return false;
  if (!state.fit->damage.empty()) return fail("invalidFile", state.fit->damage, "; set resume to false");
  if (state.fit->progress.steps == 0) return false;
  const bool isFinished = state.fit->progress.next == Next::done;
  FitIdentity& was = state.fit->identity;
  const FitIdentity& is = request.identity;

  const bool hasSameValues = !request.hasOtherChunks && (!was.fingerprint || was.fingerprint == is.fingerprint);
  if (!hasSameValues || !isSame(was.options["data"], is.options["data"])) {
    if (!isFinished) return refuseToDrop("invalidData", "other examples");
    if (!request.hasFittedEncoding) return false;
    return fail("invalidData", "fit: this model's scaling and labels were fitted to other examples; ",
                "train a new model on these, or if they are encoded as the first were, set resume to false");
  }
  was.fingerprint = is.fingerprint;

  for (const auto* names : {&was.options.keys(), &is.options.keys()}) {
    for (const std::string& name : *names) {
      if (isSame(was.options[name], is.options[name])) continue;
      if (isFinished) return false;
      return refuseToDrop("invalidOption",
                          cat(name, ": ", describe(was.options[name]), ", not ", describe(is.options[name])));
    }
  }
  return true;
}

}  // namespace hg
