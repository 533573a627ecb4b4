#include "formats/model_file.h"

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>

#include "base/crc.h"
#include "formats/saved_fit.h"

namespace hg {
namespace {

constexpr std::string_view kFormat = "homegrad";
constexpr std::string_view kBestPrefix = "best/";
/// The members of the metadata, in the order that they are summed.
constexpr std::array<std::string_view, 8> kSummed{"format", "version",       "spec",    "training",
                                                  "labels", "preprocessing", "history", "fit"};
constexpr std::array<std::string_view, 3> kHostMembers{"labels", "preprocessing", "history"};
/// A member with a checksum of its own, so that a release that ignores it still reads the file.
constexpr std::string_view kPrivacy = "privacy";
constexpr int kMaxJsonValues = safetensors::kMaxJsonValues;

template <class... Parts>
std::unexpected<Error> damaged(const Parts&... parts) {
  return fail("invalidFile", "the model file is damaged: ", parts...);
}

/// Metadata holds only strings, so each member is JSON text of its own.
Result<Json> readMember(const Json& metadata, std::string_view key) {
  Result<Json> json = Json::parse(metadata[key].string(), kMaxJsonValues);
  if (!json) return damaged("its metadata has no valid \"", key, "\" (", json.error().message(), "); save it again");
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
  const Place place{"training", "invalidFile"};
  Model model{HG_TRY(parseModelGraph(spec)), HG_TRY(readAs<TrainState>(training, place))};
  if (model.state.fit) return place.refuse("unknown option \"fit\"");
  HG_TRY(model.state.config.classWeights.check(model.network, place));
  return model;
}

/// The tensors of a file, in the order that they are written and summed.
std::vector<Source> fileSources(const Model& model, bool hasBest) {
  std::vector<Source> sources = stateSources(model);
  for (size_t i = 0; hasBest && i < model.network.weights.size(); ++i) {
    sources.push_back({cat(kBestPrefix, sources[i].name), sources[i].shape});
  }
  return sources;
}

uint32_t checksumOf(const std::string& text, uint32_t earlier = 0) {
  return crc32({reinterpret_cast<const uint8_t*>(text.data()), text.size()}, earlier);
}

/// It covers values and not the header's bytes, so that another program may write the same content in its own way.
uint32_t checksumOf(const Json& metadata) {
  uint32_t crc = 0;
  for (const std::string_view name : kSummed) crc = checksumOf(metadata[name].string(), crc);
  return crc;
}

/// Checks the metadata's checksum, and gives that of the tensors.
Result<uint32_t> readChecksums(const Json& metadata) {
  const Json sums = HG_TRY(readMember(metadata, "crc32"));
  if (sums["metadata"].number() == checksumOf(metadata) &&
      sums[kPrivacy].number() == checksumOf(metadata[kPrivacy].string()) &&
      Range::whole(0, std::numeric_limits<uint32_t>::max()).holds(sums["tensors"])) {
    return static_cast<uint32_t>(sums["tensors"].number());
  }
  return damaged("its metadata does not match its checksum; get it again, or after an edit remove \"crc32\"");
}

}  // namespace

void SaveOptions::declare(Fields& f) {
  f.title("SaveOptions", "Options of `save`.");
  f.add("resumable", resumable).help("Adds how far the latest `fit` has come, for its `resume`.");
  f.add("optimizer", optimizer)
      .help("False leaves out the optimiser's state. The model predicts the same, and trains on from a new one.");
}

Result<> SaveOptions::check(const Place& place) const {
  if (optimizer || !resumable) return {};
  return place.refuse("a fit cannot be resumed without the optimiser's state; give only one");
}

std::vector<uint8_t> writeModelHeader(const Model& model, const Json& hostMetadata, uint32_t checksum, bool hasBest) {
  TrainState training = model.state;
  training.fit.reset();
  Json metadata = Json::object({{"format", kFormat},
                                {"version", cat(kModelFileVersion)},
                                {"spec", model.network.spec.dump()},
                                {"training", writeJson(training).dump()}});
  for (const std::string& name : hostMetadata.keys()) metadata.set(name, hostMetadata[name]);
  if (model.state.fit) metadata.set("fit", writeSavedFit(*model.state.fit));
  const std::string& privacy = hostMetadata[kPrivacy].string();
  metadata.set("crc32", cat("{\"metadata\":", checksumOf(metadata), ",\"tensors\":", checksum,
                            privacy.empty() ? "" : cat(",\"privacy\":", checksumOf(privacy)), "}"));
  return safetensors::writeHeader(fileSources(model, hasBest), metadata);
}

Result<ModelFile> readModelHeader(std::span<const uint8_t> start, int64_t fileSize) {
  const auto [metadata, entries] = HG_TRY(safetensors::readHeader(start, fileSize));
  HG_TRY(checkVersion(metadata));
  Result<Model> model = readModel(HG_TRY(readMember(metadata, "spec")), HG_TRY(readMember(metadata, "training")));
  if (!model) {
    return fail(model.error().code() == "tooLarge" ? "tooLarge" : "invalidFile",
                "the model file is damaged, or comes from a later release: ", model.error().message());
  }

  ModelFile file{.model = *std::move(model), .hostMetadata = Json::object()};
  const size_t held = stateSources(file.model).size();
  std::vector<int> isPlaced(entries.size());
  for (const Source& source : fileSources(file.model, metadata["fit"].isString() && entries.size() > held)) {
    const auto entry = std::ranges::find(entries, source.name, &safetensors::Entry::name);
    if (entry == entries.end()) return damaged("tensor ", quote(source.name), " is missing; save it again");
    if (entry->shape != source.shape) {
      return damaged("tensor ", quote(source.name), " has shape ", quote(entry->shape), ", but its spec needs ",
                     source.shape, "; save it again");
    }
    isPlaced[entry - entries.begin()] = 1;
    (file.tensors.size() < held ? file.tensors : file.best).push_back(*entry);
  }
  for (size_t i = 0; i < entries.size(); ++i) {
    if (isPlaced[i] == 0)
      return damaged("its spec has no place for tensor ", quote(entries[i].name), "; save it again");
  }
  if (metadata["crc32"].isString()) file.checksum = HG_TRY(readChecksums(metadata));
  for (const std::string_view name : kHostMembers) {
    if (metadata[name].isString()) file.hostMetadata.set(name, metadata[name]);
  }
  if (metadata[kPrivacy].isString()) file.hostMetadata.set(kPrivacy, metadata[kPrivacy]);
  if (metadata["fit"].isString())
    file.model.state.fit = HG_TRY(readSavedFit(metadata["fit"].string(), file.model.network));
  return file;
}

}  // namespace hg
