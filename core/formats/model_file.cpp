#include "formats/model_file.h"

#include <algorithm>
#include <string_view>

#include "base/options.h"

namespace hg {
namespace {

constexpr std::string_view kFormat = "homegrad";

template <class... Parts>
std::unexpected<Error> damaged(const Parts&... parts) {
  return fail("invalidFile", "the model file is damaged: ", parts...);
}

/// Metadata holds only strings, so each member is JSON text of its own.
Result<Json> readMember(const Json& metadata, std::string_view key) {
  Result<Json> json = Json::parse(metadata[key].string());
  if (!json) return damaged("its metadata has no valid \"", key, "\"; save it again");
  return json;
}

Result<> checkVersion(const Json& metadata) {
  if (metadata["format"].string() != kFormat) {
    return fail("invalidFile", "the file is safetensors, but not a homegrad model; give the bytes that save() made");
  }
  const Json version = HG_TRY(readMember(metadata, "version"));
  if (!Range::whole(1).holds(version)) return damaged("its version is ", quote(version), "; save it again");
  if (version.number() > kModelFileVersion) {
    return fail("unsupportedVersion", "the model file has version ", version.number(),
                ", but this release reads versions up to ", kModelFileVersion, "; update homegrad");
  }
  return {};
}

Result<Model> readModel(const Json& spec, const Json& training) {
  Model model{HG_TRY(parseNetwork(spec))};
  Options options(training, "training", "invalidFile");
  model.seed = static_cast<uint64_t>(options.number("seed", Range::whole(0)));
  model.step = static_cast<int64_t>(options.number("step", Range::whole(0)));
  model.epochs = static_cast<int64_t>(options.number("epochs", Range::whole(0)));
  if (options.has("optimizer")) model.optimizer = HG_TRY(parseOptimizer(options.raw("optimizer")));
  HG_TRY(options.finish());
  return model;
}

}  // namespace

std::vector<uint8_t> writeModelHeader(const Model& model) {
  Json training = Json::object({{"seed", model.seed}, {"step", model.step}, {"epochs", model.epochs}});
  if (model.optimizer) training.set("optimizer", model.optimizer->spec);
  return safetensors::writeHeader(stateSources(model), Json::object({{"format", kFormat},
                                                                     {"version", cat(kModelFileVersion)},
                                                                     {"spec", model.network.spec.dump()},
                                                                     {"training", training.dump()}}));
}

Result<ModelFile> readModelHeader(std::span<const uint8_t> start, int64_t fileSize) {
  const auto [metadata, entries] = HG_TRY(safetensors::readHeader(start, fileSize));
  HG_TRY(checkVersion(metadata));
  Result<Model> model = readModel(HG_TRY(readMember(metadata, "spec")), HG_TRY(readMember(metadata, "training")));
  if (!model) {
    return fail(model.error().code == "tooLarge" ? "tooLarge" : "invalidFile",
                "the model file is damaged, or comes from a later release: ", model.error().message);
  }

  ModelFile file{*std::move(model), {}};
  for (const Source& source : stateSources(file.model)) {
    const auto entry = std::ranges::find(entries, source.name, &safetensors::Entry::name);
    if (entry == entries.end()) return damaged("tensor ", quote(source.name), " is missing; save it again");
    if (entry->shape != source.shape) {
      return damaged("tensor ", quote(source.name), " has shape ", quote(entry->shape), ", but its spec needs ",
                     source.shape, "; save it again");
    }
    file.tensors.push_back(*entry);
  }
  for (const safetensors::Entry& entry : entries) {
    if (std::ranges::find(file.tensors, entry.name, &safetensors::Entry::name) == file.tensors.end()) {
      return damaged("its spec has no place for tensor ", quote(entry.name), "; save it again");
    }
  }
  return file;
}

}  // namespace hg
