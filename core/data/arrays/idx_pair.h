// Finds the images and the labels among IDX files by their names, and fits them to a network.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "base/shape.h"

namespace hg::idx {

/// As train-images-idx3-ubyte, t10k-labels.idx1-ubyte.gz, emnist-digits-test-images-idx3-ubyte and images.idx are.
bool isIdxName(const std::string& name);

enum class Part : uint8_t { train, test };

struct FileNames {
  std::string images;
  std::optional<std::string> labels = {};
};

/// The pair of one part among a folder's files, or else a `given` file of images and the labels beside it.
Result<FileNames> findPair(std::vector<std::string> names, const std::optional<std::string>& given, Part part);

/// Fails unless there are examples, with a label for each.
Result<> checkPair(const FileNames& names, const Shape& x, const std::optional<Shape>& y);

/// The spec of a built-in network, with an output for each declared class, or else for each up to the largest label.
Result<Json> classifier(bool isConvolutional, const Shape& x, const Shape& y, std::span<const double> labels,
                        std::optional<int> declared);

/// The shape of the examples as a model takes them, if its input is theirs flattened or with other axes of size 1: IDX
/// stores [28, 28] where a spec says [784] or [28, 28, 1]. Any other difference is left for the model to refuse.
Shape shapeFor(const Shape& input, const Shape& x);

}  // namespace hg::idx
