#include "data/image/jpeg/scan.h"

#include <algorithm>
#include <bit>

namespace hg::image::jpeg {
namespace {

constexpr int kSixteenZeros = 0xf0;

[[gnu::always_inline]] inline bool endsBlock(int symbol) { return (symbol & 15) == 0 && symbol != kSixteenZeros; }

/// The bits from `first` up to `last`, which are both under 64.
[[gnu::always_inline]] inline uint64_t bitsBetween(int first, int last) {
  return (~uint64_t{0} << first) & (~uint64_t{0} >> (63 - last));
}

/// Decodes one component's blocks. Each call gives false if the data is damaged.
class BlockDecoder {
 public:
  BlockDecoder(const Scan& scan, const Scan::Part& part, int stride)
      : dc_(part.dc), ac_(part.ac), first_(scan.first), last_(scan.last), unit_(1 << scan.shift) {
    for (int k = 0; k < 64; ++k) {
      const int row = kZigzag[k] / 8;
      const int column = kZigzag[k] % 8;
      const bool isKept = row < part.component->kept.y && column < part.component->kept.x;
      places_[k] = isKept ? (row * stride) + column : 0;
      if (isKept) lastKept_ = k;
    }
  }

  void restart() { previous_ = emptyBlocks_ = 0; }

  /// F.2.2.1 and G.1.2.1.
  bool readDc(BitReader& reader, int16_t* block) {
    reader.refill();
    const int size = dc_->decode(reader);
    if (size < 0 || size > 15) return false;
    previous_ = static_cast<int16_t>(previous_ + reader.takeSigned(size));
    *block = static_cast<int16_t>(previous_ * unit_);
    return true;
  }

  void refineDc(BitReader& reader, int16_t* block) const {
    reader.refill();
    *block = static_cast<int16_t>(*block | (reader.take(1) * unit_));
  }

  /// F.2.2.2. Past the kept coefficients it only finds the block's end, several symbols at a time.
  bool readSequentialAc(BitReader& reader, int16_t* block) const {
    const HuffmanTable& table = *ac_;
    const int16_t dc = *block;
    int k = 1;
    for (const int lastKept = lastKept_; k <= lastKept; ++k) {
      reader.refill();
      const int symbol = table.decode(reader);
      if (symbol < 0) return false;
      if (endsBlock(symbol)) {
        k = HuffmanTable::kEnds;
        break;
      }
      k += symbol >> 4;
      if (k > 63) return false;
      // One that is not kept goes to the DC's place, which spares a branch that cannot be foreseen.
      block[places_[k]] = static_cast<int16_t>(reader.takeSigned(symbol & 15));
    }
    *block = dc;
    while (k < 64) {
      reader.refill();
      // A block that reaches its last coefficient has no mark at its end, so no leap may go that far.
      const auto [bits, steps] = table.leap(reader);
      if (k + (steps & ~HuffmanTable::kEnds) < 64) [[likely]] {
        reader.skip(bits);
        k += steps;
        continue;
      }
      const int symbol = table.decode(reader);
      if (symbol < 0) return false;
      if (endsBlock(symbol)) break;
      reader.skip(symbol & 15);
      k += (symbol >> 4) + 1;
    }
    return k <= 64 || k >= HuffmanTable::kEnds;
  }

  /// G.1.2.2.
  bool readProgressiveAc(BitReader& reader, int16_t* block, uint64_t& nonzero) {
    for (int k = first_; emptyBlocks_ == 0; ++k) {
      if (k > last_) return true;
      reader.refill();
      const int symbol = ac_->decode(reader);
      if (symbol < 0) return false;
      if (startsEmptyRun(reader, symbol)) break;
      k += symbol >> 4;
      if (k > last_) return false;
      if (symbol == kSixteenZeros) continue;
      nonzero |= uint64_t{1} << k;
      store(block, k, reader.takeSigned(symbol & 15) * unit_);
    }
    --emptyBlocks_;
    return true;
  }

  /// G.1.2.3. A run counts only zeros, and each other coefficient that it passes has a bit of its own.
  bool refineAc(BitReader& reader, int16_t* block, uint64_t& nonzero) {
    uint64_t ahead = bitsBetween(first_, last_);
    while (emptyBlocks_ == 0) {
      if (ahead == 0) return true;
      reader.refill();
      const int symbol = ac_->decode(reader);
      if (symbol < 0) return false;
      if (startsEmptyRun(reader, symbol)) break;
      const int value = symbol == kSixteenZeros ? 0 : ((2 * reader.take(1)) - 1) * unit_;
      uint64_t zeros = ahead & ~nonzero;
      for (int run = symbol >> 4; run > 0; --run) zeros &= zeros - 1;
      if (zeros == 0) return false;
      const int k = std::countr_zero(zeros);
      correct(reader, block, ahead & nonzero & bitsBetween(0, k));
      ahead &= ~bitsBetween(0, k);
      nonzero |= static_cast<uint64_t>(value != 0) << k;
      store(block, k, value);
    }
    correct(reader, block, ahead & nonzero);
    --emptyBlocks_;
    return true;
  }

 private:
  [[gnu::always_inline]] void store(int16_t* block, int k, int value) const {
    if (places_[k] > 0) block[places_[k]] = static_cast<int16_t>(value);
  }

  [[gnu::always_inline]] bool startsEmptyRun(BitReader& reader, int symbol) {
    if (!endsBlock(symbol)) return false;
    emptyBlocks_ = (1 << (symbol >> 4)) + reader.take(symbol >> 4);
    return true;
  }

  /// Reads the next bit of each of these coefficients.
  [[gnu::always_inline]] void correct(BitReader& reader, int16_t* block, uint64_t coefficients) const {
    for (; coefficients != 0 && std::countr_zero(coefficients) <= lastKept_; coefficients &= coefficients - 1) {
      reader.refill();
      const int change = reader.take(1) * unit_;
      const int place = places_[std::countr_zero(coefficients)];
      if (place > 0) block[place] = static_cast<int16_t>(block[place] + (block[place] < 0 ? -change : change));
    }
    for (int left = std::popcount(coefficients); left > 0; left -= 32) {
      reader.refill();
      reader.skip(std::min(left, 32));
    }
  }

  const HuffmanTable* dc_;
  const HuffmanTable* ac_;
  int first_;
  int last_;
  int unit_;
  /// Where each coefficient goes, from the block's corner. Zero for an AC that is not kept.
  std::array<int, 64> places_{};
  int lastKept_ = 0;
  int previous_ = 0;
  /// How many blocks, with this one, have no more new coefficients in this scan.
  int emptyBlocks_ = 0;
};

/// Decodes the units from `first` to `end`, in rows of `across`. In a scan of one component, a unit is one block.
[[gnu::flatten, gnu::noinline]] bool decodeInterval(const Frame& frame, const Scan& scan,
                                                    std::span<BlockDecoder> decoders, BitReader reader, int across,
                                                    int first, int end) {
  const int stride = frame.stride();
  for (int unit = first, x = first % across, y = first / across; unit < end; ++unit) {
    for (size_t i = 0; i < decoders.size(); ++i) {
      BlockDecoder& decoder = decoders[i];
      Component& component = *scan.parts[i].component;
      const Size count = decoders.size() > 1 ? component.sampling : Size{};
      for (int row = y * count.y; row < (y + 1) * count.y; ++row) {
        for (int column = x * count.x; column < (x + 1) * count.x; ++column) {
          int16_t* block = &component.coefficients[(row * component.kept.y * stride) + (column * component.kept.x)];
          bool isWhole = true;
          if (scan.first > 0) {
            uint64_t& nonzero = component.nonzero[unit];
            isWhole = scan.isRefinement ? decoder.refineAc(reader, block, nonzero)
                                        : decoder.readProgressiveAc(reader, block, nonzero);
          } else if (scan.isRefinement) {
            decoder.refineDc(reader, block);
          } else {
            isWhole = decoder.readDc(reader, block) && (scan.last == 0 || decoder.readSequentialAc(reader, block));
          }
          if (!isWhole || reader.hasOverrun()) return false;
        }
      }
    }
    if (++x < across) continue;
    x = 0;
    ++y;
  }
  return true;
}

}  // namespace

bool decodeScan(const Frame& frame, const Scan& scan, Bytes file, Unstuffer& unstuffer, size_t& at) {
  std::vector<BlockDecoder> decoders;
  for (const Scan::Part& part : scan.parts) decoders.emplace_back(scan, part, frame.stride());
  const Component& leader = *scan.parts[0].component;
  const bool isNeeded = scan.first == 0 || leader.kept.x * leader.kept.y > 1;
  const Size units = scan.parts.size() > 1 ? frame.mcus : leader.blocks;
  const int total = units.x * units.y;
  const int interval = scan.restartInterval > 0 ? scan.restartInterval : total;
  for (int first = 0, restarts = 0;; ++restarts) {
    const BitReader reader = unstuffer.read(at);
    const int end = std::min(first + interval, total);
    if (isNeeded && !decodeInterval(frame, scan, decoders, reader, units.x, first, end)) return false;
    if ((first = end) == total) return true;
    while (at < file.size() && file[at] == 0xff) ++at;
    if (at == file.size() || file[at++] != 0xd0 + (restarts % 8)) return false;
    for (BlockDecoder& decoder : decoders) decoder.restart();
  }
}

}  // namespace hg::image::jpeg
