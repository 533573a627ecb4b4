#include "data/arrays/idx.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>

namespace hg {
namespace {

/// Bytes per value in the file, or 0 for a code that IDX does not define.
int widthOf(IdxType type) {
  switch (type) {
    case IdxType::uint8:
    case IdxType::int8:
      return 1;
    case IdxType::int16:
      return 2;
    case IdxType::int32:
    case IdxType::float32:
      return 4;
    case IdxType::float64:
      return 8;
  }
  return 0;
}

template <class T>
T bigEndianAt(std::span<const uint8_t> bytes, size_t index) {
  std::array<uint8_t, sizeof(T)> raw{};
  std::memcpy(raw.data(), &bytes[index * sizeof(T)], sizeof(T));
  if constexpr (std::endian::native == std::endian::little) std::ranges::reverse(raw);
  return std::bit_cast<T>(raw);
}

template <class Stored, class Decoded>
std::vector<Decoded> decode(std::span<const uint8_t> body) {
  std::vector<Decoded> values(body.size() / sizeof(Stored));
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 values are numbers, and keep their sign.
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Decoded>(bigEndianAt<Stored>(body, i));
  return values;
}

Result<IdxValues> narrowDoubles(std::span<const uint8_t> body) {
  for (size_t i = 0; i < body.size() / sizeof(double); ++i) {
    const auto value = bigEndianAt<double>(body, i);
    if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) {
      return fail("invalidFile", "IDX value ", i, " is beyond the range of float32, about 3.4e38; rescale the data");
    }
  }
  return decode<double, float>(body);
}

std::string hex(std::span<const uint8_t> bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const uint8_t byte : bytes) text += cat(text.empty() ? "" : " ", kDigits[byte / 16], kDigits[byte % 16]);
  return text;
}

/// Advice for a file that is not IDX, going by what it seems to be instead.
const char* adviceFor(std::span<const uint8_t> start) {
  const std::string_view text(reinterpret_cast<const char*>(start.data()), start.size());
  if (text.starts_with("PK")) return "this is a zip archive, so unpack it first";
  if (text.starts_with("\x1f\x8b")) return "this was gzipped twice, so unpack it once";
  if (text.starts_with("<")) return "this looks like a web page, so download the file again";
  if (text.starts_with("version http")) return "this is a Git LFS pointer, so run git lfs pull";
  return "check that this is the right file";
}

}  // namespace

int64_t IdxHeader::fileSize() const { return offset() + (elementCount(shape) * widthOf(type)); }

Result<IdxHeader> readIdxHeader(std::span<const uint8_t> start) {
  const auto cutShort = [&] {
    return fail("invalidFile", "the IDX file is truncated: it ends after ", start.size(),
                " bytes, inside its header; download or copy it again");
  };
  if (start.empty()) return fail("invalidFile", "the IDX file is empty; download or copy it again");
  if (start.size() < 4) return cutShort();
  if (start[0] != 0 || start[1] != 0) {
    return fail("invalidFile", "expected an IDX file, which starts with the bytes 00 00, but got ", hex(start.first(4)),
                "; ", adviceFor(start));
  }

  IdxHeader header{.type = static_cast<IdxType>(start[2]), .shape = {}};
  const int width = widthOf(header.type);
  if (width == 0) {
    return fail("invalidFile", "expected the IDX type 08, 09, 0b, 0c, 0d or 0e in the third byte but got ",
                hex(start.subspan(2, 1)), "; check that this is the right file");
  }
  const int rank = start[3];
  if (rank < 1 || rank > kMaxIdxRank) {
    return fail("invalidFile", "expected an IDX file of 1 to ", kMaxIdxRank, " dimensions but its header declares ",
                rank, "; check that this is the right file");
  }
  if (sizeOf(start) < 4 + (4 * rank)) return cutShort();

  for (int axis = 0; axis < rank; ++axis) {
    const auto size = bigEndianAt<uint32_t>(start, 1 + axis);
    if (size > kMaxIdxBytes) {
      return fail("tooLarge", "the IDX header declares a size of ", size, " for dimension ", axis + 1,
                  ", past the limit of 1 GiB; check that its sizes are big-endian, or split the file");
    }
    header.shape.push_back(static_cast<int>(size));
  }
  const int widest = header.type == IdxType::uint8 ? 1 : std::max(width, 4);
  if (elementCount(header.shape) > kMaxIdxBytes / widest) {
    return fail("tooLarge", "the IDX header declares the shape ", header.shape,
                ", past the limit of 1 GiB; check that its sizes are big-endian, or split the file");
  }
  return header;
}

Result<> checkIdxSize(const IdxHeader& header, int64_t size) {
  if (size < header.fileSize()) {
    return fail("invalidFile", "the IDX file is truncated: the shape ", header.shape, " needs ", header.fileSize(),
                " bytes but there are ", size, "; download or copy it again");
  }
  if (size > header.fileSize()) {
    return fail("invalidFile", "the IDX file has trailing bytes: the shape ", header.shape, " ends after ",
                header.fileSize(), " bytes but more follow; correct the header, or copy the file again in binary mode");
  }
  return {};
}

Result<IdxValues> readIdxValues(const IdxHeader& header, std::span<const uint8_t> body) {
  HG_TRY(checkIdxSize(header, header.offset() + std::ssize(body)));
  switch (header.type) {
    case IdxType::int8:
      return decode<int8_t, int32_t>(body);
    case IdxType::int16:
      return decode<int16_t, int32_t>(body);
    case IdxType::int32:
      return decode<int32_t, int32_t>(body);
    case IdxType::float32:
      return decode<float, float>(body);
    case IdxType::float64:
      return narrowDoubles(body);
    case IdxType::uint8:
      break;
  }
  return std::vector<uint8_t>(body.begin(), body.end());
}

}  // namespace hg
