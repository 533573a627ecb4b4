// The commands that deal examples to training and held-out parts, for every kind of data.
#include <array>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "abi/modules.h"
#include "base/random.h"
#include "data/hold_out.h"

namespace hg::abi {
namespace {

struct ExampleBytes {
  ArrayView<uint64_t> prints;
  ArrayView<uint32_t> ends;
  ArrayView<uint8_t> bytes;
  void declare(Fields& f) {
    f.add("prints", prints).help("Each example's fingerprint so far.");
    f.add("ends", ends).help("Where each example's bytes end.");
    f.add("bytes", bytes);
  }
};

TypedArray<uint64_t> fingerprint(const ExampleBytes& request) {
  const auto& [earlier, ends, bytes] = request;
  std::vector<uint64_t> prints = earlier.copy();
  for (size_t i = 0, first = 0; i < prints.size(); first = ends[i++]) {
    prints[i] = fingerprinted(prints[i], bytes.subspan(first, ends[i] - first));
  }
  return prints;
}

struct HoldOut {
  ArrayView<uint64_t> prints;
  double share = 0;
  uint64_t seed = 0;
  bool areGroups = false;
  void declare(Fields& f) {
    f.add("prints", prints);
    f.add("share", share);
    f.add("seed", seed);
    f.add("areGroups", areGroups);
  }
};

TypedArray<uint8_t> holdOut(const HoldOut& request) {
  return heldOutBy(request.prints, request.share, request.seed, request.areGroups);
}

constexpr std::array kCommands{command<fingerprint>("fingerprint"), command<holdOut>("holdOut")};

}  // namespace

Commands splitCommands() { return kCommands; }

}  // namespace hg::abi
