#include "data/image/jpeg/bits.h"

#include <algorithm>
#include <bit>

namespace hg::image::jpeg {

[[gnu::flatten]] BitReader Unstuffer::read(size_t& at) {
  constexpr uint64_t kEachByte = 0x0101'0101'0101'0101;
  uint8_t* const end = buffer_.get() + BitReader::kSlack + file_.size();
  uint8_t* out = end;
  const uint8_t* in = file_.data() + at;
  for (const uint8_t* last = file_.data() + file_.size(); last - in >= 2;) {
    uint64_t word = ~uint64_t{0};
    if (last - in >= 8) std::memcpy(&word, in, sizeof word);
    const bool mayEscape = ((~word - kEachByte) & word & (kEachByte << 7)) != 0;
    if (!mayEscape) {
      word = std::byteswap(word);
      std::memcpy(out -= sizeof word, &word, sizeof word);
      in += sizeof word;
      continue;
    }
    while (last - in >= 2 && *in != 0xff) *--out = *in++;
    if (last - in < 2 || in[1] != 0) break;
    *--out = 0xff;
    in += 2;
  }
  at = in - file_.data();
  return {out, end};
}

bool HuffmanTable::define(Bytes counts, Bytes symbols) {
  symbols_.assign(symbols.begin(), symbols.end());
  short_ = {};
  for (int length = 1, code = 0, index = 0; length <= 16; ++length, code *= 2) {
    offsets_[length] = index - code;
    ends_[length] = code + counts[length - 1];
    if (ends_[length] > 1 << length) return false;
    for (const int spare = kShortBits - length; code < ends_[length]; ++code, ++index) {
      if (spare >= 0) std::fill_n(&short_[code << spare], 1 << spare, (symbols[index] << 8) | length);
    }
  }
  return true;
}

int HuffmanTable::findLong(uint32_t bits) const {
  for (int length = kShortBits + 1; length <= 16; ++length) {
    const auto code = static_cast<int>(bits >> (16 - length));
    if (code < ends_[length]) return (symbols_[code + offsets_[length]] << 8) | length;
  }
  return -256;
}

void HuffmanTable::findLeaps() {
  for (int pattern = 0; pattern < 1 << kLeapBits; ++pattern) {
    int bits = 0;
    int steps = 0;
    while (bits < kLeapBits && steps < 48) {
      const int entry = short_[((pattern << bits) & ((1 << kLeapBits) - 1)) >> (kLeapBits - kShortBits)];
      const int symbol = entry >> 8;
      if (entry == 0 || bits + (entry & 0xff) > kLeapBits) break;
      // Only the code must lie within the pattern, since the value's bits are not looked at.
      bits += (entry & 0xff) + (symbol & 15);
      steps += (symbol & 15) == 0 && symbol != 0xf0 ? kEnds : (symbol >> 4) + 1;
    }
    leaps_[pattern] = {static_cast<uint8_t>(bits), static_cast<uint8_t>(bits > 0 ? steps : kNone)};
  }
}

}  // namespace hg::image::jpeg
