#include "data/image/header.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/crc.h"
#include "data/image/paths.h"

namespace hg::image {
namespace {

using namespace std::string_view_literals;
using Bytes = std::span<const uint8_t>;

bool holds(Bytes file, size_t at, size_t size) { return at <= file.size() && size <= file.size() - at; }

bool says(Bytes file, size_t at, std::string_view text) {
  return holds(file, at, text.size()) &&
         std::string_view(reinterpret_cast<const char*>(file.data()) + at, text.size()) == text;
}

/// An unsigned number of up to four bytes, or zero past the end.
uint32_t number(Bytes file, size_t at, size_t size, bool isBigEndian) {
  uint32_t value = 0;
  if (!holds(file, at, size)) return value;
  for (size_t i = 0; i < size; ++i) value = (value << 8) | file[at + (isBigEndian ? i : size - 1 - i)];
  return value;
}

uint32_t big(Bytes file, size_t at, size_t size) { return number(file, at, size, true); }
uint32_t little(Bytes file, size_t at, size_t size) { return number(file, at, size, false); }

std::unexpected<Error> cutShort(const char* format) {
  return fail("invalidFile", "the ", format, " file is cut short or damaged; copy or download it again");
}

Result<> setSize(Header& header, uint32_t width, uint32_t height) {
  HG_TRY(checkSize(width, height));
  header.width = static_cast<int>(width);
  header.height = static_cast<int>(height);
  return {};
}

/// Notes the first orientation that turns the image, from the EXIF block of `size` bytes at `start`.
void readExif(Header& header, Bytes file, size_t start, size_t size) {
  constexpr uint32_t kOrientationTag = 0x112;
  constexpr size_t kEntryBytes = 12;
  const size_t prefix = size >= 6 && says(file, start, "Exif\0\0"sv) ? 6 : 0;
  const Bytes tiff = file.subspan(start + prefix, size - prefix);
  const bool isBigEndian = says(tiff, 0, "MM");
  if (header.orientation != 1 || (!isBigEndian && !says(tiff, 0, "II"))) return;
  const size_t directory = number(tiff, 4, 4, isBigEndian);
  for (size_t i = 0; i < number(tiff, directory, 2, isBigEndian); ++i) {
    const size_t entry = directory + 2 + (i * kEntryBytes);
    if (!holds(tiff, entry, kEntryBytes)) return;
    const uint32_t value = number(tiff, entry + 8, 2, isBigEndian);
    if (number(tiff, entry, 2, isBigEndian) != kOrientationTag || value < 2 || value > 8) continue;
    header.orientation = static_cast<int>(value);
    header.patchOffset = start + prefix + entry + 8 + (isBigEndian ? 1 : 0);
    header.patch = {1};
    return;
  }
}

/// Widens the patch to the end of the PNG chunk that holds it, since the chunk's checksum changes too.
void patchChunk(Header& header, Bytes file, size_t chunk, size_t size) {
  const Bytes checked = file.subspan(chunk + 4, size + 4);
  header.patch.assign(checked.begin(), checked.end());
  header.patch[header.patchOffset - (chunk + 4)] = 1;
  header.patchOffset = chunk + 4;
  const uint32_t checksum = crc32(header.patch);
  for (int shift = 24; shift >= 0; shift -= 8) header.patch.push_back(static_cast<uint8_t>(checksum >> shift));
}

Result<Header> readPng(Bytes file) {
  Header header{.format = "png"};
  if (!says(file, 12, "IHDR") || !holds(file, 16, 8)) return cutShort("PNG");
  HG_TRY(setSize(header, big(file, 16, 4), big(file, 20, 4)));
  header.isDeep = big(file, 24, 1) == 16;
  for (size_t at = 8; holds(file, at, 12) && holds(file, at + 12, big(file, at, 4));) {
    const size_t size = big(file, at, 4);
    if (says(file, at + 4, "IEND")) return header;
    if (says(file, at + 4, "eXIf") && header.orientation == 1) {
      readExif(header, file, at + 8, size);
      if (header.orientation != 1) patchChunk(header, file, at, size);
    }
    at += 12 + size;
  }
  return cutShort("PNG");
}

Result<Header> readJpeg(Bytes file) {
  constexpr uint8_t kEndOfImage = 0xd9;
  Header header{.format = "jpeg"};
  for (size_t at = 2; holds(file, at, 2);) {
    const uint8_t marker = file[at + 1];
    // Coded pixels, with their escapes and restart markers, and any padding lie between the segments.
    if (file[at] != 0xff || marker < 0xc0 || marker == 0xff || (marker >= 0xd0 && marker < kEndOfImage)) {
      const void* next = std::memchr(&file[at + 1], 0xff, file.size() - at - 1);
      at = next ? static_cast<const uint8_t*>(next) - file.data() : file.size();
      continue;
    }
    if (marker == kEndOfImage && header.width > 0) return header;
    const size_t size = big(file, at + 2, 2);
    if (size < 2 || !holds(file, at + 2, size)) break;
    const bool isFrame = marker <= 0xcf && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
    if (isFrame && header.width == 0) HG_TRY(setSize(header, big(file, at + 7, 2), big(file, at + 5, 2)));
    if (marker == 0xe1 && says(file, at + 4, "Exif")) readExif(header, file, at + 4, size - 2);
    at += 2 + size;
  }
  return cutShort("JPEG");
}

Result<Header> readWebp(Bytes file) {
  constexpr uint32_t kSideMask = 0x3fff;
  Header header{.format = "webp"};
  if (!holds(file, 8, little(file, 4, 4))) return cutShort("WebP");
  if (says(file, 12, "VP8X")) {
    HG_TRY(setSize(header, little(file, 24, 3) + 1, little(file, 27, 3) + 1));
  } else if (says(file, 12, "VP8L")) {
    HG_TRY(setSize(header, (little(file, 21, 4) & kSideMask) + 1, ((little(file, 21, 4) >> 14) & kSideMask) + 1));
  } else {
    HG_TRY(setSize(header, little(file, 26, 2) & kSideMask, little(file, 28, 2) & kSideMask));
  }
  for (size_t at = 12; holds(file, at, 8) && holds(file, at + 8, little(file, at + 4, 4));) {
    const size_t size = little(file, at + 4, 4);
    if (says(file, at, "EXIF")) readExif(header, file, at + 8, size);
    at += 8 + size + (size % 2);
  }
  return header;
}

/// A format that no browser decodes, by the bytes at an offset.
struct Signature {
  size_t at;
  std::string_view bytes;
  const char* name;
};

constexpr std::array kUndecodable{
    Signature{128, "DICM", "DICOM"},       Signature{8, "CR\x02", "Camera RAW"},
    Signature{4, "ftypcrx", "Camera RAW"}, Signature{0, "IIRO", "Camera RAW"},
    Signature{0, "IIU\0"sv, "Camera RAW"}, Signature{0, "FUJIFILM", "Camera RAW"},
    Signature{4, "jP  ", "JPEG 2000"},     Signature{4, "JXL ", "JPEG XL"},
    Signature{0, "\xff\x0a", "JPEG XL"},   Signature{0, "8BPS", "Photoshop's PSD"},
    Signature{0, "II+\0"sv, "BigTIFF"},    Signature{0, "%PDF", "PDF"},
};

}  // namespace

Result<> checkSize(int64_t width, int64_t height) {
  if (width < 1 || height < 1) return fail("invalidFile", "the image has no pixels");
  if (std::max(width, height) <= kMaxSide && width * height <= int64_t{kMaxMegapixels} << 20) return {};
  return fail("tooLarge", "the image is ", width, " by ", height, ", past the limit of ", kMaxMegapixels,
              " megapixels or ", kMaxSide, " a side; scale it down");
}

Result<Header> readHeader(Bytes file) {
  if (file.empty()) return fail("invalidFile", "the file is empty; copy or download it again");
  if (says(file, 0, "\x89PNG\r\n\x1a\n")) return readPng(file);
  if (says(file, 0, "\xff\xd8\xff")) return readJpeg(file);
  if (says(file, 0, "RIFF") && says(file, 8, "WEBP")) return readWebp(file);
  for (const auto& [at, bytes, name] : kUndecodable) {
    if (says(file, at, bytes)) return fail("invalidFile", cannotDecode(name));
  }
  if (says(file, 4, "ftypavi")) return Header{.format = "avif"};
  if (says(file, 4, "ftyphe") || says(file, 4, "ftypmif1")) return Header{.format = "heic"};
  if (says(file, 0, "GIF8")) return Header{.format = "gif"};
  if (says(file, 0, "BM")) return Header{.format = "bmp"};
  if (says(file, 0, "II*\0"sv) || says(file, 0, "MM\0*"sv)) return Header{.format = "tiff"};
  return fail("invalidFile", "the file is not a PNG, JPEG or WebP image");
}

}  // namespace hg::image
