// The coded data of a JPEG scan, as bits and as Huffman symbols. Sections are those of ITU-T T.81.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace hg::image::jpeg {

using Bytes = std::span<const uint8_t>;

/// Reads the bytes that `Unstuffer` has laid out. It is a small value, so that a loop can keep a copy in registers.
class BitReader {
 public:
  /// Enough bytes for any block. A reader may run so far past its end before `hasOverrun` is asked.
  static constexpr size_t kSlack = 512;

  BitReader() = default;
  BitReader(const uint8_t* lowest, const uint8_t* end) : next_(end), lowest_(lowest) {}

  /// At least 56 bits may then be taken.
  [[gnu::always_inline]] void refill() {
    uint64_t word = 0;
    std::memcpy(&word, next_ - sizeof word, sizeof word);
    bits_ |= word >> count_;
    next_ -= (63 - count_) >> 3;
    count_ |= 56;
  }
  /// `count` is from 1 to 32.
  [[gnu::always_inline]] uint32_t peek(int count) const { return static_cast<uint32_t>(bits_ >> (64 - count)); }
  [[gnu::always_inline]] void skip(int count) {
    bits_ <<= count;
    count_ -= count;
  }
  /// `count` is from 0 to 32.
  [[gnu::always_inline]] int take(int count) {
    const auto value = static_cast<int>((bits_ >> 1) >> (63 - count));
    skip(count);
    return value;
  }
  /// A coefficient or a difference of so many bits (F.2.2.1).
  [[gnu::always_inline]] int takeSigned(int count) {
    const auto isPositive = static_cast<int>(static_cast<int64_t>(bits_) >> 63);
    return take(count) + (~isPositive & (1 - (1 << count)));
  }
  [[gnu::always_inline]] bool hasOverrun() const { return next_ + (count_ >> 3) < lowest_; }

 private:
  uint64_t bits_ = 0;
  int count_ = 0;
  const uint8_t* next_ = nullptr;
  const uint8_t* lowest_ = nullptr;
};

/// Copies coded data without its escapes. It writes backwards, so that a little-endian load has the first bit on top.
class Unstuffer {
 public:
  explicit Unstuffer(Bytes file) : file_(file), buffer_(std::make_unique<uint8_t[]>(BitReader::kSlack + file.size())) {}

  /// Reads from `at` to the next marker, and leaves `at` there. It ends the use of any earlier reader.
  BitReader read(size_t& at);

 private:
  Bytes file_;
  std::unique_ptr<uint8_t[]> buffer_;
};

/// A symbol has a run of zeros in its high four bits, and in its low four the size of the value after them.
class HuffmanTable {
 public:
  /// The whole AC coefficients, with their values, that some bits hold.
  struct Leap {
    uint8_t bits = 0;
    /// The coefficients that are passed. It is kEnds more if the block then ends, and kNone if there is no leap.
    uint8_t steps = 0;
  };
  static constexpr int kLeapBits = 12;
  static constexpr int kEnds = 128;
  static constexpr int kNone = 127;

  /// Takes the counts of codes of 1 to 16 bits, and their symbols (annex C). Gives whether they make a code.
  bool define(Bytes counts, Bytes symbols);
  bool isDefined() const { return !symbols_.empty(); }
  /// Prepares `leap`.
  void findLeaps();

  /// Takes at most 16 bits. Gives -1 if they are no code.
  [[gnu::always_inline]] int decode(BitReader& reader) const {
    int entry = short_[reader.peek(kShortBits)];
    if (entry == 0) [[unlikely]] {
      entry = findLong(reader.peek(16));
    }
    reader.skip(entry & 0xff);
    return entry >> 8;
  }
  [[gnu::always_inline]] Leap leap(const BitReader& reader) const { return leaps_[reader.peek(kLeapBits)]; }

 private:
  static constexpr int kShortBits = 10;

  /// The entry for the code at the top of 16 bits.
  int findLong(uint32_t bits) const;

  /// An entry is a symbol times 256, plus the length of its code.
  std::array<uint16_t, 1 << kShortBits> short_{};
  std::array<Leap, 1 << kLeapBits> leaps_{};
  /// By length: the code after the last one, and what is added to a code to find its symbol.
  std::array<int, 17> ends_{};
  std::array<int, 17> offsets_{};
  std::vector<uint8_t> symbols_;
};

}  // namespace hg::image::jpeg
