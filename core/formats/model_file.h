// The model file: safetensors, with the spec and the state of training in its metadata. See docs/model-file.md.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/safetensors.h"
#include "train/model.h"

namespace hg {

constexpr int kModelFileVersion = 1;

struct ModelFile {
  Model model;
  /// One for each of stateSources(model), in that order.
  std::vector<safetensors::Entry> tensors;
};

/// The start of the file, which the values of stateSources(model) follow.
std::vector<uint8_t> writeModelHeader(const Model& model);

/// Takes what safetensors::readHeader() does. Fails with `invalidFile`, `unsupportedVersion` or `tooLarge`.
Result<ModelFile> readModelHeader(std::span<const uint8_t> start, int64_t fileSize);

}  // namespace hg
