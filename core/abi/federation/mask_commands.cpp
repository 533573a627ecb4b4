// The commands of secure aggregation. An instance holds one masked vector: a member's input, or the collector's sum.
#include <array>
#include <optional>
#include <vector>

#include "abi/modules.h"
#include "federated/masks.h"

namespace hg::abi {
namespace {

using namespace federated;

struct MaskedVector {
  MaskedShape shape;
  TypedArray<uint64_t, uint8_t> words;
};

Result<> zeroMasked(MaskedVector& vector, const MaskedShape& shape) {
  vector = {shape, HG_TRY(zeroWords(shape))};
  return {};
}

struct Contribution {
  double weight = 0;
  ArrayView<float> update;
  ArrayView<double> sums;
  void declare(Fields& f) {
    f.add("weight", weight).nonFinite();
    f.add("update", update);
    f.add("sums", sums);
  }
};

Result<> encodeMasked(MaskedVector& vector, const Contribution& own) {
  vector.words = HG_TRY(encodeContribution(vector.shape, own.weight, own.update, own.sums));
  return {};
}

void addToMasked(MaskedVector& vector, ArrayView<uint64_t, uint8_t> other) {
  addMasked(vector.shape, vector.words, other);
}

void subtractFromMasked(MaskedVector& vector, ArrayView<uint64_t, uint8_t> other) {
  subtractMasked(vector.shape, vector.words, other);
}

const TypedArray<uint64_t, uint8_t>& maskedBytes(MaskedVector& vector) { return vector.words; }

std::optional<UnmaskedSum> decodeMasked(MaskedVector& vector, int members) {
  return decodeSum(vector.shape, vector.words, members);
}

constexpr std::array kCommands{
    command<zeroMasked>("zeroMasked"),   command<encodeMasked>("encodeMasked"),
    command<addToMasked>("addToMasked"), command<subtractFromMasked>("subtractFromMasked"),
    command<maskedBytes>("maskedBytes"), command<decodeMasked>("decodeMasked"),
};

}  // namespace

Commands maskCommands() { return kCommands; }

}  // namespace hg::abi
