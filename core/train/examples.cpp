#include "train/examples.h"

#include <algorithm>

namespace hg {
namespace {

/// Checks values of a tensor that are not padding, and writes those of lengths, weights and targets to `floats`.
Result<> checkValues(const ModelGraph& network, const DataTensor& tensor, const TensorPiece& piece,
                     std::span<float> floats) {
  const int index = tensor.key.index;
  switch (tensor.key.use) {
    case TensorUse::lengths:
      return readLengths(piece, network.inputs[index].shape[0], floats);
    case TensorUse::sampleWeights: {
      bool isSigned = true;
      for (int i = 0; i < sizeOf(network.outputs); ++i) {
        const ModelOutput& output = network.outputs[i];
        if (output.hasLoss && output.loss.normalizes && (index == i || index == kEveryOutput)) isSigned = false;
      }
      return readSampleWeights(piece, isSigned, floats);
    }
    case TensorUse::targets:
      return readTargets(piece, network.outputs[index].loss, floats);
    default:
      const int vocabulary = tensor.key.use == TensorUse::inputs ? network.inputs[index].vocabulary : 0;
      if (vocabulary > 0) return checkIds(piece, vocabulary);
      return checkFinite(piece.bytes, piece.first, piece.columns, piece.place, "invalidData");
  }
}

}  // namespace

const DataTensor* Examples::find(TensorKey key) const {
  const auto found = std::ranges::find(tensors, key, &DataTensor::key);
  return found == tensors.end() ? nullptr : &*found;
}

const DataTensor* Examples::sampleWeightsOf(int output) const {
  const DataTensor* own = find({TensorUse::sampleWeights, output});
  return own != nullptr ? own : find({TensorUse::sampleWeights, kEveryOutput});
}

bool Examples::has(TensorUse use) const {
  return std::ranges::any_of(tensors, [use](const DataTensor& tensor) { return tensor.key.use == use; });
}

Result<> Examples::spread(const DataLayout& like, const Target& target) {
  for (DataTensor& tensor : tensors) {
    const TensorUse use = tensor.key.use;
    if (use == TensorUse::outputLengths || use == TensorUse::sampleWeights) continue;
    const bool isPixels = use == TensorUse::inputs && tensor.info.type == ArrayType::uint8;
    tensor.shards =
        HG_TRY(makeShards(tensor.key, {rows, tensor.info.columns()},
                          isPixels ? ElementType::uint8 : ElementType::float32, like, target, tensor.place()));
  }
  return {};
}

DataLayout Examples::layout() const {
  DataLayout layout;
  for (const ShardedTensor& tensor : tensors) {
    if (!tensor.shards.empty()) layout.push_back(tensor);
  }
  return layout;
}

Result<std::vector<float>> Examples::scan(const ModelGraph& network, int position, std::span<const uint8_t> bytes,
                                          int firstRow) {
  DataTensor& tensor = tensors[position];
  const auto [use, index] = tensor.key;
  const int columns = tensor.info.columns();
  const size_t itemSize = bytesOf(tensor.info.type);
  const int count = static_cast<int>(bytes.size() / itemSize / columns);
  const std::string place = tensor.place();
  std::vector<float> floats(use < TensorUse::inputs ? static_cast<size_t>(count) * columns : 0);

  const DataTensor* lengths = nullptr;
  if (use == TensorUse::inputs) lengths = find({TensorUse::lengths, index});
  if (use == TensorUse::targets) lengths = find({TensorUse::outputLengths, index});
  // With no padding, all the rows are one stretch of real values.
  for (int row = 0; row < (lengths != nullptr ? count : 1); ++row) {
    size_t real = bytes.size() / itemSize;
    if (lengths != nullptr) {
      const int steps = (use == TensorUse::inputs ? network.inputs[index].shape : network.outputs[index].shape)[0];
      real = static_cast<size_t>(lengths->values[firstRow + row]) * (columns / steps);
    }
    const size_t start = static_cast<size_t>(row) * columns;
    const TensorPiece piece{bytes.subspan(start * itemSize, real * itemSize), tensor.info.type,
                            int64_t{firstRow + row} * columns, columns, place};
    HG_TRY(checkValues(network, tensor, piece, floats.empty() ? floats : std::span(floats).subspan(start, real)));
  }

  if (tensor.keepsValues) {
    tensor.values.reserve(static_cast<size_t>(rows) * columns);
    tensor.values.insert(tensor.values.end(), floats.begin(), floats.end());
  }
  const bool endsLengths =
      use == TensorUse::lengths && tensors[position + 1].key.use != use && firstRow + count == rows;
  if (endsLengths) HG_TRY(deriveOutputLengths(network));
  return floats;
}

Result<> Examples::deriveOutputLengths(const ModelGraph& network) {
  for (int row = 0; lengthPlan && row < rows; ++row) {
    std::vector<int> lengths(network.inputs.size());
    for (const DataTensor& tensor : tensors) {
      if (tensor.key.use == TensorUse::lengths) lengths[tensor.key.index] = static_cast<int>(tensor.values[row]);
    }
    lengths = HG_TRY(lengthPlan->apply(network, std::move(lengths), row));
    for (DataTensor& tensor : tensors) {
      if (tensor.key.use == TensorUse::outputLengths)
        tensor.values.push_back(static_cast<float>(lengths[tensor.key.index]));
    }
  }
  return {};
}

}  // namespace hg
