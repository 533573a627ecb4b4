#include "formats/saved_fit.h"

#include "formats/safetensors.h"

namespace hg {
namespace {

constexpr size_t kMaxBytes = 2 << 20;

struct SavedFit : FitRecord {
  bool isFinished = false;
  Json bookmark = {};

  void declare(Fields& f) {
    identity.declare(f);
    f.add("before", epochsBefore).range(0).required();
    f.add("stream", progress.stream);
    f.add("finished", isFinished);
    f.add("bookmark", bookmark).required();
    f.add("privacy", privacy);
  }
};

struct Bookmark {
  JobProgress* progress;

  void declare(Fields& f) const { progress->declareStored(f); }
};

/// Brings a bookmark that an earlier release wrote up to date.
void migrate(Json& bookmark, const Json& options, const ModelGraph& network) {
  if (!bookmark.isObject()) return;
  // A loss can overflow while the weights stay finite.
  if (bookmark["losses"].isNull()) bookmark.set("losses", "Infinity");
  if (!bookmark["scored"].isNull()) return;
  // It counts whole examples, and its best metrics are without class weights.
  const auto labels = static_cast<double>(elementCount(network.outputs[0].loss.target));
  bookmark.set("correct", bookmark["correct"].number() * labels);
  bookmark.set("scored", bookmark["examples"].number() * labels);
  for (const char* name : {"plateau", "stopping"}) {
    const std::vector<Json>& pair = bookmark[name].items();
    if (options["classWeights"].isArray() && pair.size() == 2) bookmark.set(name, std::vector{Json(), pair[1]});
  }
}

}  // namespace

std::string writeSavedFit(const FitRecord& fit) {
  SavedFit saved{fit, fit.progress.next == Next::done};
  JobProgress& progress = saved.progress;
  if (fit.identity.options["privacy"].isObject()) progress.training.sums = {};
  // A chunk that has had no step is read again.
  if (progress.epochSteps == 0) progress.chunks = 0;
  saved.bookmark = writeJson(Bookmark{&progress});
  return writeJson(saved).dump();
}

Result<FitRecord> readSavedFit(std::string_view text, const ModelGraph& network) {
  const Place place{"the model file is damaged", "invalidFile"};
  if (text.size() > kMaxBytes)
    return fail("tooLarge", "fit takes more than ", kMaxBytes, " bytes as JSON; keep less with the model");
  const Result<Json> json = Json::parse(text, safetensors::kMaxJsonValues);
  SavedFit saved;
  if (!json || !readJson(*json, saved, place) || !saved.identity.options.isObject()) {
    return place.refuse("fit must be what save() wrote");
  }
  migrate(saved.bookmark, saved.identity.options, network);
  Bookmark bookmark{&saved.progress};
  if (const Result<> read = readJson(saved.bookmark, bookmark, {"the saved fit is damaged", place.code}); !read) {
    saved.damage = read.error().message();
    saved.progress = {};
  }
  saved.progress.next = saved.isFinished ? Next::done : Next::run;
  return saved;
}

}  // namespace hg
