// The model file: safetensors, with the spec and the state of training in its metadata. See docs/model-file.md.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/safetensors.h"
#include "train/model.h"

namespace hg {

constexpr int kModelFileVersion = 1;

struct SaveOptions {
  bool resumable = false;
  bool optimizer = true;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

struct ModelFile {
  Model model;
  /// One for each of stateSources(model), in that order.
  std::vector<safetensors::Entry> tensors;
  /// Early stopping's copy of the weights, in their order, if the file holds a fit that has one.
  std::vector<safetensors::Entry> best = {};
  /// The metadata that the host wrote and reads: JSON texts under labels, preprocessing, history and privacy.
  Json hostMetadata = {};
  /// The CRC-32 that the values of `tensors` and then `best` must have, if the file has one.
  std::optional<uint32_t> checksum = {};
};

/// The start of the file, which the values of stateSources(model) follow, and then any best weights.
std::vector<uint8_t> writeModelHeader(const Model& model, const Json& hostMetadata = {}, uint32_t checksum = 0,
                                      bool hasBest = false);

/// Takes what safetensors::readHeader() does. Fails with `invalidFile`, `unsupportedVersion` or `tooLarge`.
Result<ModelFile> readModelHeader(std::span<const uint8_t> start, int64_t fileSize);

}  // namespace hg
